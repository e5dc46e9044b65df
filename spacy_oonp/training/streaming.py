"""Go through a file of any number of records in a new order each time, and hold none of them in memory."""

import json
import os
import random
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ..ontology.records import Record
from ..ontology.records.files import read_records

SAMPLE_SIZE = 500  # records that stand for a stream, in planning and as a source of words to swap in


def sample_of(path: str | Path) -> list[Record]:
    return list(islice(read_records(path), SAMPLE_SIZE))


class RecordStream:
    """The records of a file that `oonp distill` wrote, if there is one, shuffled together with `others`.

    spaCy sizes the networks on the first examples of a stream, so the first records show every label between them.
    """

    def __init__(self, path: str | Path | None, others: Sequence[Record] = ()) -> None:
        self._path, self._others = Path(path or os.devnull), others
        # A place is the offset of a line in the file, or else a position in `others`, counted from their end.
        self._first, self._rest = array("q"), array("q")
        seen: set[str] = set()
        for place, record in self._scan():
            labels = {span.get("label") for key in ("mentions", "event_spans") for span in record.get(key) or ()}
            (self._rest if labels <= seen else self._first).append(place)
            seen |= labels

    def _scan(self) -> Iterator[tuple[int, dict[str, Any]]]:
        yield from ((i - len(self._others), record.to_dict()) for i, record in enumerate(self._others))
        with self._path.open("rb") as file:
            offset = 0
            for line in file:
                yield offset, json.loads(line)
                offset += len(line)

    def __len__(self) -> int:
        return len(self._first) + len(self._rest)

    def __iter__(self) -> Iterator[Record]:
        with self._path.open("rb") as file:
            for place in self._first + array("q", random.sample(self._rest, len(self._rest))):
                if place < 0:
                    yield self._others[place]
                else:
                    file.seek(place)
                    # Without `meta`, they are learnt as they stand, and not doubted as a language model's would be.
                    yield Record.from_dict(json.loads(file.readline()) | {"meta": None})
