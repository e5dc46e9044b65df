"""Cut a record down to some stretches of its text."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ...ontology.records import ObjectRecord, Property, Record
from ...text.search import Place
from .editing import editable

_GAP = "\n\n"  # stands for what is left out between two stretches


def restrict(record: Record, stretches: Sequence[Place]) -> Record:
    """What the stretches name, and the links among that. They must be in order and apart."""
    record = Record.from_dict(editable(record))
    offsets = accumulate((end - start + len(_GAP) for start, end in stretches), initial=0)
    moves = [(start, end, offset - start) for (start, end), offset in zip(stretches, offsets)]
    mentions: dict[int, dict[str, Any]] = {
        i: {"start": mention.start + shift, "end": mention.end + shift, "label": mention.label}
        for i, mention in enumerate(record.mentions or ())
        for start, end, shift in moves
        if start <= mention.start and mention.end <= end
    }
    events = [
        span.model_dump() | {"start": max(span.start, start) + shift, "end": min(span.end, end) + shift}
        for span in record.events()
        for start, end, shift in moves
        if start < span.end and span.start < end
    ]
    numbers, indices = {i: number for number, i in enumerate(mentions)}, {event["index"] for event in events}
    objects = []
    for obj in record.objects or ():
        own = sorted((i for i in obj.mentions or () if i in mentions), key=lambda i: mentions[i]["start"])
        if own or obj.event in indices or obj.document or obj.given:
            properties = {name: _moved(obj, prop, own, numbers) for name, prop in (obj.properties or {}).items()}
            if obj.given:  # what is given stays whole, wherever the text says it
                properties |= {
                    name: {"value": record.value_of(prop), "aliases": prop.aliases}
                    for name, prop in (obj.properties or {}).items()
                    if prop.values is None and prop.mention not in numbers
                }
            objects.append(
                obj.model_dump(include={"id", "type", "event", "document", "given"})
                | {"mentions": [numbers[i] for i in own] or None}
                | {"properties": {name: prop for name, prop in properties.items() if prop is not None}}
            )
    kept = {obj["id"] for obj in objects}
    return Record.from_dict(
        {
            **(record.model_extra or {}),
            "id": record.id,
            "meta": record.meta,
            "text": _GAP.join(record.text[start:end] for start, end in stretches),
            "mentions": list(mentions.values()),
            "event_spans": events,
            "objects": objects,
            "links": [
                {"type": link.type, "source": link.source, "target": link.target}
                for link in record.links or ()
                if {link.source, link.target} <= kept
            ],
        }
    )


def _moved(obj: ObjectRecord, prop: Property, own: list[int], numbers: dict[int, int]) -> dict[str, Any] | None:
    """A name from outside gives way to the first one inside. Any other text from outside is left out."""
    if prop.values is not None:
        return {"values": [moved for entry in prop.values if (moved := _moved(obj, entry, own, numbers))]}
    if prop.mention in numbers:
        return {"mention": numbers[prop.mention], "value": prop.value, "aliases": prop.aliases}
    if prop.mention is None or prop.value is not None:
        return {"value": prop.value}
    return {"mention": numbers[own[0]]} if own and prop.mention in (obj.mentions or ()) else None
