"""Find where the events of a weak record may be told: where their participants and values are named."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..evaluation.assignment import best_pairs
from ..ontology.records import ObjectRecord, Record
from ..ontology.schema import Schema
from ..text.search import Place
from ..validation import find_name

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


def may_tell(label: str | None, type: str, schema: Schema) -> bool:
    """Whether a span with this label may be an event of this class. One that names no class may be any."""
    named = [
        name for name, spec in schema.objects.items() if spec.event and find_name(label or "", [name, *spec.mentions])
    ]
    return type in named or not named


def support(clues: Sequence[set[Clue]], units: Sequence[Sequence[Place]]) -> np.ndarray:
    """[events, units]: how many of each event's clues a unit has. One counts less if many events or units have it."""
    numbers, starts, ends = np.array([(n, *place) for n, unit in enumerate(units) for place in unit]).reshape(-1, 3).T
    users = Counter(clue for own in clues for clue in own)
    table = np.zeros((len(clues), len(units)))
    for row, own in enumerate(clues):
        for clue in sorted(own, key=sorted):
            holders = list({n for start, _ in clue for n in numbers[(starts <= start) & (start < ends)]})
            table[row, holders] += 1 / users[clue] / np.sqrt(len(holders) or 1)
    return table


def sure_pairs(table: np.ndarray, contents: Sequence[object]) -> Iterator[tuple[int, int]]:
    """The best pairs of events and units, but none that is a guess. Events with equal `contents` may change places."""
    pairs = best_pairs(table)
    holders = {column: row for row, column in pairs}
    for row, column in pairs:
        losses = table[row, column] - table[row]  # if it went to another unit, and any event there came here
        for other_column, other in holders.items():
            is_alike = contents[other] == contents[row]
            losses[other_column] += np.inf if is_alike else table[other, other_column] - table[other, column]
        if not np.isclose(losses, 0).any():
            yield row, column


def places_of_events(clues: Sequence[set[Clue]], sentences: Sequence[Place]) -> list[list[Place]]:
    """The sentences that may tell of each event. One with no clue may be told anywhere, so it gets the whole text."""
    return [
        [sentences[unit] for unit in np.flatnonzero(row >= LEAST_SUPPORT * row.max()).tolist()]
        if row.any()
        else [(sentences[0][0], sentences[-1][1])]
        for row in support(clues, [[sentence] for sentence in sentences])
    ]
