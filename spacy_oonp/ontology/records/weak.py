"""Reduce an annotated record to what a database would hold about it."""

from itertools import pairwise
from typing import Any

from ..schema import Schema
from .properties import HistoryEntry, Property
from .record import LinkRecord, ObjectRecord, Record

Triple = tuple[str, str, str]  # a link's source, type and target


def weaken(record: Record, schema: Schema | None = None) -> Record:
    """The record's weak form: values and final links, with no spans. A history keeps its values and times.

    The ids and the order of objects and links follow from those values and links alone. The document's `mentions`,
    `event_spans` and `meta` stay, but no object is `given`. With a schema, a property that an annotated object lacks
    becomes null, or an empty list. `snapshots` stay only if there are histories to compare there, and no link has
    lost its times.
    """
    objects = {obj.id: obj for obj in record.objects or ()}
    values = {id: _values(record, obj, schema) for id, obj in objects.items()}
    links = {(link.source, link.type, link.target) for link in record.links or () if link.until is None}
    ranks = _rank_apart({id: (obj.type, _sort_key(values[id])) for id, obj in objects.items()}, links)

    weak = record.model_copy(update={"actions": None, "oonp_derived": None}, deep=True)
    if not record.has_histories or any(link.since is not None or link.until is not None for link in record.links or ()):
        weak.snapshots = None
    if record.objects is not None:
        weak.objects = [
            ObjectRecord(
                id=f"o{ranks[id] + 1}",
                type=objects[id].type,
                properties=values[id] or None,
            )
            for id in sorted(objects, key=ranks.__getitem__)
        ]
    if record.links is not None:
        weak.links = [
            LinkRecord(type=type, source=f"o{source + 1}", target=f"o{target + 1}")
            for source, type, target in sorted((ranks[source], type, ranks[target]) for source, type, target in links)
        ]
    return weak


def _values(record: Record, obj: ObjectRecord, schema: Schema | None) -> dict[str, Property]:
    values = {}
    if schema and obj.type in schema.objects and not obj.is_unplaced:
        for name, spec in schema.objects[obj.type].properties.items():
            values[name] = Property(values=[] if spec.many else None, history=[] if spec.changes else None)
    values |= {name: _without_spans(record, prop) for name, prop in (obj.properties or {}).items()}
    return dict(sorted(values.items()))


def _without_spans(record: Record, prop: Property) -> Property:
    if prop.values is not None:
        return Property(values=[Property(value=value) for value in dict.fromkeys(record.values_of(prop))])
    history = prop.history and [
        HistoryEntry(value=record.value_of(entry), since=entry.since, until=entry.until) for entry in prop.history
    ]
    return Property(value=record.value_of(prop), history=history)


def _sort_key(values: dict[str, Property]) -> tuple[str, str]:
    """The values at the end, and then the histories."""
    final = {
        name: prop.value if prop.values is None else sorted(str(one.value) for one in prop.values)
        for name, prop in values.items()
    }
    periods = [(name, one.value, one.since, one.until) for name, prop in values.items() for one in prop.history or ()]
    return repr(final), repr(periods)


def _rank_apart(keys: dict[str, Any], links: set[Triple]) -> dict[str, int]:
    """A different rank for each object: by its key, then by its neighbours' ranks.

    A plain sort would leave events, which have no values, in the order of the text.
    """
    ranks = _ranks(keys)
    while (count := len(set(ranks.values()))) < len(ranks):
        around: dict[str, list[tuple[str, str, int]]] = {id: [] for id in ranks}
        for source, type, target in links:
            around[source].append(("to", type, ranks[target]))
            around[target].append(("from", type, ranks[source]))
        ranks = _ranks({id: (rank, tuple(sorted(around[id]))) for id, rank in ranks.items()})
        if len(set(ranks.values())) == count:
            # Nothing tells the tied objects apart, so any of them may go first. That may settle other ties.
            order = sorted(ranks, key=ranks.__getitem__)
            first = next(a for a, b in pairwise(order) if ranks[a] == ranks[b])
            ranks = _ranks({id: (rank, id != first) for id, rank in ranks.items()})
    return ranks


def _ranks(keys: dict[str, Any]) -> dict[str, int]:
    positions = {key: position for position, key in enumerate(sorted(set(keys.values())))}
    return {id: positions[key] for id, key in keys.items()}
