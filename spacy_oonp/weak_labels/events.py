"""Find where the events of a weak record may be told: where their participants and values are named."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..ontology.records import ObjectRecord, Record
from ..ontology.schema import Schema
from ..text.search import Place

LEAST_SUPPORT = 0.5  # a sentence is a place of an event if it has this share of the support of its best sentence

Clue = frozenset[Place]  # all places of one participant or value


def kind_of(obj: ObjectRecord, schema: Schema) -> str:
    """An event's first category, or else its class."""
    specs, own = schema.objects[obj.type].properties, obj.properties or {}
    return next(filter(None, (own[name].value for name in specs if specs[name].values and name in own)), obj.type)


def with_kinds(record: Record, schema: Schema) -> Record:
    """Label a record's own event spans as those that a search finds are, so that one tagger learns from both."""
    if not record.event_spans:
        return record
    kinds = {obj.event: kind_of(obj, schema) for obj in record.objects or () if obj.type in schema.objects}
    spans = [span.model_copy(update={"label": kinds.get(span.index)}) for span in record.event_spans]
    return record.model_copy(update={"event_spans": spans})


def support(clues: Sequence[set[Clue]], units: Sequence[Place]) -> np.ndarray:
    """[events, units]: how many of each event's clues a unit has. One counts less if many events or units have it."""
    starts = [start for start, _ in units]
    users = Counter(clue for own in clues for clue in own)
    table = np.zeros((len(clues), len(units)))
    for row, own in enumerate(clues):
        for clue in sorted(own, key=sorted):
            found = ((bisect_right(starts, start) - 1, start) for start, _ in clue)
            holders = sorted({unit for unit, start in found if unit >= 0 and start < units[unit][1]})
            table[row, holders] += 1 / users[clue] / np.sqrt(len(holders) or 1)
    return table


def places_of_events(clues: Sequence[set[Clue]], sentences: Sequence[Place]) -> list[list[Place]]:
    """The sentences that may tell of each event. One with no clue may be told anywhere, so it gets the whole text."""
    return [
        [sentences[unit] for unit in np.flatnonzero(row >= LEAST_SUPPORT * row.max()).tolist()]
        if row.any()
        else [(sentences[0][0], sentences[-1][1])]
        for row in support(clues, sentences)
    ]
