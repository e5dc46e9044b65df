"""Draw from any number of texts those that a language model is to label, and those to choose corrections from."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator

from ..errors import RecordError
from ..ontology.records import Record
from ..text.keys import words_key
from .project import HELD_OUT

FURTHER_TEXTS = 1000  # that are parsed for review, besides the training texts


def sample_texts(documents: Iterable[Record], size: int) -> dict[str, list[Record]]:
    """The texts for "train", "dev" and "review". The same texts always give the same sample, and each comes once."""

    def different() -> Iterator[tuple[bytes, Record]]:
        seen = set()
        for record in documents:
            if (key := words_key(record.text)) and (digest := hashlib.sha256(key.encode()).digest()[:8]) not in seen:
                seen.add(digest)
                yield digest, Record.from_dict({"id": record.id, "text": record.text, "meta": record.meta})

    drawn = [record for _, record in heapq.nsmallest(size + FURTHER_TEXTS, different(), key=lambda pair: pair[0])]
    if len(drawn) < 2:
        raise RecordError(f"--texts has {len(drawn)} different texts, too few to learn from. Check the path.")
    if len({str(record.id) for record in drawn}) < len(drawn):
        raise RecordError("--texts: two different texts have one id. Give each its own.")
    held_out = max(1, round(HELD_OUT * min(size, len(drawn))))
    return {"train": drawn[held_out:size], "dev": drawn[:held_out], "review": drawn[held_out:]}
