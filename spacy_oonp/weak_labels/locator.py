"""Turn a weak record into a located one: an annotated record that marks what a search for its values has found."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..ontology.records import HistoryEntry, Record, Value
from ..ontology.records.conformance import conform
from ..ontology.schema import Schema
from ..progress import progress
from ..reading.document import Document
from ..reading.supervision.located import LOCATED, UNFOUND
from .placement import Marked, Placement, gap
from .short_forms import ShortForms

_LINK_KEYS = ("type", "source", "target", "since", "until")
# Planning locates the training records, and spaCy then reads them again, with only a config passed in between.
_KEPT: dict[int, list[Record]] = {}


def needs_locating(record: Record) -> bool:
    """Whether a record says what its text holds, which may be nothing, but does not say where."""
    return (
        record.mentions is None
        and record.objects is not None
        and (record.is_weak or all(obj.document for obj in record.objects))
    )


def locate_records(
    records: Sequence[Record], schema: Schema, *, are_given: bool = False, keep: bool = False
) -> list[Record]:
    """Locate the records that need it, and keep the others. Objects that `are_given` stay, found or not.

    With `keep`, the next call gets the same result without a search, if it is for equal records and an equal schema.
    """
    if not any(record.objects and needs_locating(record) for record in records):
        return list(records)
    weak = [conform(record, schema) for record in records if needs_locating(record)]
    key = hash((schema.model_dump_json(), are_given, *(hash(repr(record.to_dict())) for record in weak)))
    if (located := _KEPT.get(key)) is None:
        short_forms = ShortForms(records)
        located = [
            _write(Placement(record, schema).with_short_forms(short_forms), are_given=are_given)
            for record in progress(weak, "Locating values")
        ]
    _KEPT.clear()
    if keep:
        _KEPT[key] = located
    remaining = iter(located)
    return [next(remaining) if needs_locating(record) else record for record in records]


def locate_in(record: Record, document: Document) -> Record:
    """Locate a record that is still weak among the spans that the reader has."""
    if not record.is_weak:
        return record
    return _write(Placement(record, document.action_space.schema, document), are_given=bool(document.given))


def _write(placed: Placement, *, are_given: bool) -> Record:
    owners, marks = placed.owners, sorted(placed.marks())
    numbers = {mark: number for number, mark in enumerate(marks)}
    given = placed.entities if are_given else []
    kept = placed.namesakes | {id: id for id in (*owners.values(), *placed.indices, *placed.documents, *given)}
    objects = []
    for id in (id for id in placed.objects if kept.get(id) == id):
        own = [mark for mark in marks if owners.get(mark) == id]
        place: dict[str, Any] = {"mentions": [numbers[mark] for mark in own]}
        if are_given:
            place["given"] = True
        if id not in placed.entities:
            place = {"event": placed.indices[id]} if id in placed.indices else {"document": True}
        properties = _properties(placed, id, own, numbers, are_given)
        objects.append({"id": id, "type": placed.objects[id].type, "properties": properties, **place})
    links = dict.fromkeys(
        (link.type, kept[link.source], kept[link.target], link.since, link.until)
        for link in placed.record.links or ()
        if {link.source, link.target} <= kept.keys()
    )
    return Record.from_dict(
        {
            "id": placed.record.id,
            "text": placed.record.text,
            "meta": placed.record.meta,
            "mentions": [{"start": start, "end": end, "label": label} for start, end, label in marks],
            "event_spans": placed.event_spans,
            "objects": objects,
            "links": [dict(zip(_LINK_KEYS, link)) for link in links if link[1] != link[2]],
            "snapshots": placed.record.snapshots,
            LOCATED: sorted({obj.type for id, obj in placed.objects.items() if id not in kept}),
            UNFOUND: sorted(set(_unfound_labels(placed))),
        }
    )


def _unfound_labels(placed: Placement) -> Iterator[str]:
    """Those of the values that a search has missed, and of the document's fields that the record does not give."""
    for id, obj in placed.objects.items():
        for name, spec in placed.schema.objects[obj.type].properties.items():
            is_given = (id, name) in placed.places
            if not all(placed.places[id, name]) if is_given else id in placed.documents:
                yield from spec.labels


def _properties(
    placed: Placement, id: str, own: list[Marked], numbers: dict[Marked, int], are_given: bool
) -> dict[str, Any]:
    """A text that was not found is left out, and so is unknown. One of many stays, with no mention."""
    properties: dict[str, Any] = {}
    for name, prop in (placed.objects[id].properties or {}).items():
        entries: list[dict[str, Any]] = [{"value": each.value, "aliases": each.aliases} for each in prop.all_values]
        for position, found in enumerate(placed.places.get((id, name), ())):
            if found := [mark for mark in found if mark in own or name in placed.values[id]]:
                entries[position] = _copied(placed, id, found, numbers, prop.all_values[position], are_given)
        is_given = are_given and not placed.schema.objects[placed.objects[id].type].event
        if prop.history is not None:
            named = iter(entries[len(prop.entries) :])
            history = [
                ({} if each.value is None and each.mention is None else next(named))
                | {"since": each.since, "until": each.until}
                for each in prop.history
            ]
            properties[name] = {"history": history}
        elif prop.values is not None:
            properties[name] = {"values": entries}
        elif not entries or "mention" in entries[0] or (id, name) not in placed.places or is_given:
            properties[name] = next(iter(entries), {"value": None})
    return properties


def _copied(
    placed: Placement, id: str, found: list[Marked], numbers: dict[Marked, int], value: Value, are_given: bool
) -> dict[str, Any]:
    """A value from the place nearest to its object or its time, or else the first. Its other strings count too."""
    homes = [mark[:2] for mark in placed.mentions.get(id, ()) if mark not in found]
    homes += [(span["start"], span["end"]) for span in placed.event_spans if span["index"] == placed.indices.get(id)]
    if isinstance(value, HistoryEntry):
        homes = [(value.since, value.since)]
    is_name = not set(found).isdisjoint(placed.mentions.get(id, ()))
    best = found[0] if is_name else min(found, key=lambda mark: min((gap(mark[:2], h) for h in homes), default=0))
    strings = {placed.texts.get(mark) or placed.layout.between(*mark[:2]) for mark in found}
    if are_given:  # so that the reader is given the same names in training as later
        strings.update(value.spellings)
    aliases = sorted(strings - {placed.record.text[best[0] : best[1]]})
    return {"mention": numbers[best]} | ({"aliases": aliases} if aliases else {})
