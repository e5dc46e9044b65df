"""Reduce an annotated record to what a database would hold about it."""

from itertools import pairwise
from typing import Any

from ..schema import Schema
from .properties import Property
from .record import LinkRecord, ObjectRecord, Record

Values = dict[str, str | list[str] | None]
Triple = tuple[str, str, str]  # a link's source, type and target


def weaken(record: Record, schema: Schema | None = None) -> Record:
    """The record's weak form: values and final links, with nothing that points into the text.

    The ids and the order of objects and links follow from those values and links alone. The document's `mentions`,
    `event_spans` and `meta` stay. With a schema, a property that an annotated object lacks becomes null, or
    an empty list.
    """
    objects = {obj.id: obj for obj in record.objects or ()}
    values = {id: _values(record, obj, schema) for id, obj in objects.items()}
    links = {(link.source, link.type, link.target) for link in record.links or () if link.until is None}
    ranks = _rank_apart({id: (obj.type, _sort_key(values[id])) for id, obj in objects.items()}, links)

    weak = record.model_copy(update={"snapshots": None, "actions": None}, deep=True)
    if record.objects is not None:
        weak.objects = [
            ObjectRecord(
                id=f"o{ranks[id] + 1}",
                type=objects[id].type,
                properties={name: _property(value) for name, value in values[id].items()} or None,
            )
            for id in sorted(objects, key=ranks.__getitem__)
        ]
    if record.links is not None:
        weak.links = [
            LinkRecord(type=type, source=f"o{source + 1}", target=f"o{target + 1}")
            for source, type, target in sorted((ranks[source], type, ranks[target]) for source, type, target in links)
        ]
    return weak


def _values(record: Record, obj: ObjectRecord, schema: Schema | None) -> Values:
    values: Values = {}
    if schema and obj.type in schema.objects and not obj.is_weak:
        values = {name: [] if spec.many else None for name, spec in schema.objects[obj.type].properties.items()}
    for name, prop in (obj.properties or {}).items():
        values[name] = record.value_of(prop) if prop.values is None else list(dict.fromkeys(record.values_of(prop)))
    return dict(sorted(values.items()))


def _sort_key(values: Values) -> str:
    return repr({name: sorted(value) if isinstance(value, list) else value for name, value in values.items()})


def _property(value: str | list[str] | None) -> Property:
    return Property(values=[Property(value=one) for one in value]) if isinstance(value, list) else Property(value=value)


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
