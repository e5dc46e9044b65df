"""Carry histories through an annotation tool, which shows only each property's value at the end."""

from typing import Any

from ...ontology.records import HistoryEntry, Record
from ...ontology.schema import PropertySpec, Schema
from ...text.keys import same_value
from ...validation import find_name
from ..annotations.report import Report

Data = dict[str, Any]


def carry_histories(record: Record) -> list[Data]:
    """What an export stores under `histories`. Mentions go by their spans, since a person may add or delete some."""
    spans = [(mention.start, mention.end, mention.label) for mention in record.mentions or ()]

    def carried(entry: HistoryEntry) -> Data:
        return entry.model_dump(include={"since", "until", "aliases"}, exclude_none=True) | {
            "value": record.value_of(entry),
            "mention": None if entry.mention is None else spans[entry.mention],
            "evidence": None if entry.evidence is None else [spans[index] for index in entry.evidence],
        }

    return [
        {"object": obj.id, "property": name, "entries": list(map(carried, prop.history))}
        for obj in record.objects or ()
        for name, prop in (obj.properties or {}).items()
        if prop.history is not None
    ]


def restore_histories(data: Data, histories: list[Data], schema: Schema, report: Report, where: str) -> None:
    """Give each property its history back, unless the person has changed the value in which it ends.

    The corrected value then stays without a history, since nothing says when it began to hold.
    """
    if not histories:
        return
    record = Record.from_dict(data, where)
    objects = {obj["id"]: (obj, checked) for obj, checked in zip(data["objects"], record.objects or ())}
    for history in histories:
        entries, detail = history["entries"], f"{history['object']}.{history['property']}"
        if history["object"] not in objects:
            if entries:
                report.drop("histories of an object that was deleted, or that had no span", where, detail)
            continue
        obj, checked = objects[history["object"]]
        specs = schema.objects[obj["type"]].properties
        if not (name := find_name(history["property"], specs)) or not specs[name].changes:
            report.drop("histories that the schema does not allow", where, detail)
            continue
        own = (checked.properties or {}).get(name)
        returned = next(iter(record.values_of(own)), None) if own else None
        last = next((entry for entry in entries if entry["until"] is None), None)
        if not _is_unchanged(returned, last, specs[name], record):
            if entries:
                report.drop("histories whose value at the end was corrected, of which that value stays", where, detail)
            continue
        restored = [_restored(entry, obj, specs[name], record) for entry in entries]
        if own and own.entries and own.entries[0].mention is not None:
            restored[-1]["mention"] = own.entries[0].mention  # the person may have moved it
        if any(old["mention"] and new["mention"] is None for old, new in zip(entries, restored)):
            report.note("earlier values whose span was deleted or redrawn, kept without one", where, detail)
        obj.setdefault("properties", {})[name] = {"history": restored}


def _is_unchanged(returned: str | None, last: Data | None, spec: PropertySpec, record: Record) -> bool:
    if last is None or last["value"] is None:
        return returned is None
    if returned is not None or spec.values or last["mention"]:
        return same_value(returned, last["value"])
    # The tool could not show a text that no span spells, so nobody has removed it.
    spans = (span for span in record.mentions or () if find_name(span.label, spec.labels or [span.label]))
    return not any(same_value(record.text[span.start : span.end], last["value"]) for span in spans)


def _restored(entry: Data, obj: Data, spec: PropertySpec, record: Record) -> Data:
    positions = {(span.start, span.end, span.label): i for i, span in enumerate(record.mentions or ())}
    mention = entry["mention"] and positions.get(tuple(entry["mention"]))
    if not spec.values and not spec.labels and mention not in obj.get("mentions", ()):
        mention = None  # it has become another object's
    evidence = entry["evidence"] and [positions[span] for span in map(tuple, entry["evidence"]) if span in positions]
    return entry | {"mention": mention, "evidence": evidence}
