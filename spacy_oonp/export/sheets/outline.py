"""As much of a schema as a sheet needs, from the records alone. Everything keeps the order that it has in them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...convert.event_tables.layout import NAME
from ...extras import import_extra
from ...ontology.records import ObjectRecord, Property, Record
from ...ontology.schema import Schema

_OWN, _OTHER = "own", "other"  # labels that only tell a class's name from its other properties


def outline_schema(records: Sequence[Record]) -> Schema:
    classes: dict[str, list[ObjectRecord]] = defaultdict(list)
    ends: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for record in records:
        types = {obj.id: obj.type for obj in record.objects or ()}
        for obj in record.objects or ():
            classes[obj.type].append(obj)
        for link in record.links or ():
            ends[link.type][0].add(types[link.source])
            ends[link.type][1].add(types[link.target])
    sources = {type for own, _ in ends.values() for type in own}
    objects = {}
    for type, members in classes.items():
        properties = _properties(members)
        if any(obj.document for obj in members):
            kind: dict[str, Any] = {"document": True}
        elif any(obj.event is not None for obj in members):
            kind = {"event": True}
        elif any(obj.mentions for obj in members):
            kind = {"mentions": [_OWN]}
        # The objects are weak, so only their use shows what they are.
        elif properties and _is_once_in_each(type, records) and (len(classes) == 1 or type not in sources):
            kind = {"document": True}
        elif NAME in properties or (properties and type in sources):
            kind = {"mentions": [_OWN]}
        else:
            kind = {"event": True}
        if "mentions" in kind and (name := _name(members, list(properties))):
            properties[name]["from"] = []
        objects[type] = kind | {"properties": properties}
    links = {type: {"source": sorted(source), "target": sorted(target)} for type, (source, target) in ends.items()}
    return Schema.from_dict({"objects": objects, "links": links})


def _is_once_in_each(type: str, records: Sequence[Record]) -> bool:
    labelled = (record.objects for record in records if record.objects is not None)
    return all(sum(obj.type == type for obj in objects) == 1 for objects in labelled)


def _name(members: Sequence[ObjectRecord], names: Sequence[str]) -> str | None:
    """The property that is copied from the objects' own mentions. For weak or given objects, the first fixed one."""
    if NAME in names:
        return NAME
    for obj in members:
        for name, prop in (obj.properties or {}).items():
            if ((obj.is_weak or obj.given) and prop.history is None) or prop.mention in (obj.mentions or ()):
                return name
    return None


def _properties(members: Sequence[ObjectRecord]) -> dict[str, dict[str, Any]]:
    found: dict[str, list[Property]] = defaultdict(list)
    for obj in members:
        for name, prop in (obj.properties or {}).items():
            found[name].append(prop)
    return {
        name: {
            "type": "text",
            "from": [_OTHER],
            "many": any(prop.values is not None for prop in props),
            "parse": _kind([entry for prop in props for entry in prop.entries]),
        }
        for name, props in found.items()
    }


def _kind(entries: Sequence[Property]) -> str | None:
    if any(entry.date for entry in entries):
        return "date"
    if units := {entry.unit for entry in entries if entry.unit}:
        return "money" if all(re.fullmatch("[A-Z]{3}", unit) and _is_currency(unit) for unit in units) else "quantity"
    return "number" if any(entry.number is not None for entry in entries) else None


def _is_currency(code: str) -> bool:
    return bool(import_extra("babel.numbers", extra="values").is_currency(code))
