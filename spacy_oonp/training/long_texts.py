"""Train on a very long text in parts, so that the memory of an update is bounded."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from math import ceil

import numpy as np

from ..ontology.records import Record
from ..reading.boundaries import BOUNDARY_PATTERN, find_ends
from ..reading.supervision.parts import WHOLE_LENGTH, whole_length
from ..schedule import PART_WORDS
from ..text.scripts import count_words
from ..text.search import Place
from .augment.stretches import restrict

BLOCK_WORDS = 250  # parts are put together from blocks of about this size


def count_parts(record: Record) -> int:
    return max(ceil(count_words(record.text) / PART_WORDS), 1) if _can_be_cut(record) else 1


def in_parts(records: Iterable[Record]) -> Iterator[Record]:
    """Every word is in some part. This is not for a schema with links that change, which depend on what came before.

    A document's fields are chosen among all of its text, so each of its parts also has its beginning, its end, and the
    block that each value comes from.
    """
    for record in records:
        if (count := count_parts(record)) <= 1:
            yield record
            continue
        blocks = _blocks(record.text)
        shared = _blocks_of_fields(record, blocks)
        for own in np.array_split([i for i in range(len(blocks)) if i not in shared], count):
            if chosen := sorted({*shared, *own.tolist()}):
                part = restrict(record, _joined([blocks[i] for i in chosen]))
                yield part.model_copy(update={WHOLE_LENGTH: len(record.text)})


def _can_be_cut(record: Record) -> bool:
    """What a part holds is known only if everything has a place. A part is never cut again."""
    return record.mentions is not None and not record.is_weak and whole_length(record) == len(record.text)


def _blocks(text: str) -> list[Place]:
    """Each ends with a sentence, if one ends within another block's length."""
    size = ceil(len(text) * BLOCK_WORDS / count_words(text))
    ends, _ = find_ends(text, range(len(text)), BOUNDARY_PATTERN)
    cuts = [0]
    while (least := cuts[-1] + size) < len(text):
        cuts.append(min(ends[bisect_left(ends, least)], least + size))
    return [(start, end) for start, end in zip(cuts, [*cuts[1:], len(text)]) if start < end]


def _blocks_of_fields(record: Record, blocks: list[Place]) -> set[int]:
    documents = [obj for obj in record.objects or () if obj.document]
    entries = (entry for obj in documents for prop in (obj.properties or {}).values() for entry in prop.entries)
    sources = [(record.mentions or [])[entry.mention] for entry in entries if entry.mention is not None]
    holding = {i for i, (start, end) in enumerate(blocks) for span in sources if start < span.end and span.start < end}
    return {0, len(blocks) - 1, *holding} if documents else set()


def _joined(blocks: list[Place]) -> list[Place]:
    stretches = blocks[:1]
    for start, end in blocks[1:]:
        stretches += [(stretches.pop()[0] if stretches[-1][1] == start else start, end)]
    return stretches
