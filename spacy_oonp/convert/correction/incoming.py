"""Read a tool's document under a schema. This undoes `export.correction.outgoing`, and works for any export."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ...ontology.records import Record
from ...ontology.records.conformance import violations
from ...ontology.records.provenance import PIPELINE, as_corrected, with_labeller
from ...ontology.schema import PropertySpec
from ...validation import find_name
from ..annotations.annotated import AnnotatedText, Event
from ..annotations.report import Report
from .documents import join_document_spans, restore_documents
from .histories import restore_histories
from .names import CLASS, NO_OBJECT, Names, unescape

Data = dict[str, Any]


def interpret(document: AnnotatedText, names: Names) -> None:
    """Before assembly: say which spans are events, and which relations mean identity or give a property."""
    triggers = {event.trigger for event in document.events}
    for span in document.spans:
        span.label = unescape(span.label)
        is_event = find_name(span.label, names.events) and not find_name(span.label, names.mention_labels)
        if is_event and span.id not in triggers:
            document.events.append(Event(span.id, span.where, span.label, span.id))
    for event in document.events:
        label = unescape(event.label)
        event.label = names.events[name][0] if (name := find_name(label, names.events)) else label
    for attribute in document.attributes:
        attribute.name, attribute.value = unescape(attribute.name), unescape(attribute.value)
    labels = {span.id: span.label for span in document.spans}
    for relation in document.relations:
        relation.label = unescape(relation.label)
        relation.is_identity |= find_name(relation.label, [names.same_as]) is not None
        relation.is_property |= gives_text(relation.label, labels.get(relation.target, ""), names)
    join_document_spans(document, names)


def gives_text(label: str, target_label: str, names: Names) -> bool:
    """Whether a relation gives a text property. Where a link has the same name, the target's label decides."""
    if (name := find_name(label, names.texts)) is None:
        return False
    return not find_name(name, names.schema.links) or find_name(target_label, names.texts[name].labels) is not None


def restore(record: Record, document: AnnotatedText, names: Names, report: Report) -> Record:
    """After assembly: give objects their classes and names, drop what the schema forbids, and add what was carried."""
    data, where = record.to_dict(), document.where
    _mend_line_breaks(data)
    data["objects"] = [obj for obj in data["objects"] if _classify(obj, data, names, report, where)]
    if names.documents:
        restore_documents(data, document, names, report)
    triggers = {event.trigger for event in document.events if event.label not in names.documents}
    written = {
        span.fragments[0][0]: find_name(span.label, names.events) for span in document.spans if span.id in triggers
    }
    for span in data.get("event_spans", ()):
        type, label = names.events.get(written.get(span["start"]) or "", (None, span["label"]))
        label = label if type == span["label"] else span["label"]
        span["label"] = label if len(names.events) - len(names.documents) > 1 else None
    indices = {obj.get("event") for obj in data["objects"]}
    if "event_spans" in data:
        data["event_spans"] = [span for span in data["event_spans"] if span["index"] in indices]
    if "links" in data:
        data["links"] = _allowed_links(data, names, report, where)
    if document.carried:
        _add_fields(data, document.carried, is_corrected=document.is_corrected)
        _add_ids(data, document.carried)
        _add_gaps(data, document.carried["fragments"])
        _remove_false_names(data, document.carried["objects"], names)
        _add_periods(data, document.carried["periods"], report, where)
        restore_histories(data, document.carried["histories"], names.schema, report, where)
    restored = Record.from_dict(data, where)
    for fault in violations(restored, names.schema):
        report.warnings.append(f"{where}: {fault}")
    return restored


def _mend_line_breaks(data: Data) -> None:
    """brat holds a span that crosses a line break as fragments."""

    def is_break(end: int, start: int) -> bool:
        between = data["text"][end:start]
        return between.isspace() and len(f".{between}.".splitlines()) > 1

    for mention in data["mentions"]:
        parts = mention.get("fragments", ())
        if all(is_break(a["end"], b["start"]) for a, b in pairwise(parts)):
            mention.pop("fragments", None)
    spans: list[Data] = []
    for span in data.get("event_spans", ()):
        if spans and spans[-1]["index"] == span["index"] and is_break(spans[-1]["end"], span["start"]):
            spans[-1]["end"] = span["end"]
        else:
            spans.append(span)
    data |= {"event_spans": spans} if "event_spans" in data else {}


def _classify(obj: Data, data: Data, names: Names, report: Report, where: str) -> bool:
    """Give an object its class and properties. False if it is no object, in which case only its mentions stay."""
    schema, properties = names.schema, obj.pop("properties", {})
    chosen = properties.pop(CLASS, {}).get("value")
    if chosen == NO_OBJECT:
        return False
    type = find_name(chosen or obj["type"], schema.objects) if chosen or "event" in obj else None
    if (type := type or next(iter(names.classes_of(obj["type"])), None)) is None:
        if not find_name(obj["type"], names.mention_labels):
            report.note("spans whose label the schema lacks, kept as mentions of no object", where, obj["type"])
        return False
    obj["type"], specs = type, schema.objects[type].properties
    kept = {name: {"mention": obj["mentions"][0]}} if (name := names.first_text(type)) else {}
    given: dict[str, list[Data]] = defaultdict(list)
    for written, prop in _entries(properties, specs, names):
        name = find_name(written, specs)
        if name and specs[name].values and (value := find_name(prop.get("value") or "", specs[name].values)):
            given[name].append({"value": value})
        elif name and not specs[name].values and _can_copy(prop, specs[name].labels, obj, data):
            given[name].append(prop)
        else:
            report.drop("properties that the schema does not allow", where, f"{type}.{written}")
    for name, entries in given.items():
        kept[name] = {"values": entries} if specs[name].many else entries[0]
        if len(entries) > 1 and not specs[name].many:
            report.drop("second values of one property", where, f"{type}.{name}")
    obj |= {"properties": kept} if kept else {}
    return True


def _entries(properties: Data, specs: dict[str, PropertySpec], names: Names) -> Iterator[tuple[str, Data]]:
    """Each value that a tool gave an object, with the name of its property."""
    for written, prop in properties.items():
        if flag := find_name(written, names.flags):
            yield names.flags[flag][0], {"value": names.flags[flag][1]}
            continue
        spec = specs.get(find_name(written, specs) or "")
        for entry in prop.get("values", [prop]):
            value = entry.get("value") or ""
            if spec and spec.many and spec.values and not find_name(value, spec.values):
                # Several choices in one of Label Studio's controls arrive joined by a plus sign.
                yield from ((written, {"value": one}) for one in value.split("+"))
            else:
                yield written, entry


def _can_copy(prop: Data, labels: list[str], obj: Data, data: Data) -> bool:
    if (index := prop.get("mention")) is None:
        return True
    return bool(find_name(data["mentions"][index]["label"], labels)) if labels else index in obj.get("mentions", ())


def _allowed_links(data: Data, names: Names, report: Report, where: str) -> list[Data]:
    types, links = {obj["id"]: obj["type"] for obj in data["objects"]}, []
    counts: Counter[tuple[str, str]] = Counter()
    for link in data["links"]:
        name = find_name(link["type"], names.schema.links) or link["type"]
        spec, ends = names.schema.links.get(name), [types.get(link[end], "no object") for end in ("source", "target")]
        counts[name, link["source"]] += (fits := bool(spec and ends[0] in spec.source and ends[1] in spec.target))
        if not spec or not fits:
            report.drop("links that the schema does not allow", where, f"{name} from {ends[0]} to {ends[1]}")
        elif spec.max_targets and counts[name, link["source"]] > spec.max_targets:
            report.drop("links beyond max_targets", where, name)
        else:
            links.append(link | {"type": name})
    return links


def _add_fields(data: Data, carried: Data, *, is_corrected: bool) -> None:
    """Restore the record's own fields, and say in `meta` who has labelled it."""
    own, added = dict(carried["record"]), data.pop("meta", None)
    if is_corrected and "meta" in own:
        own["meta"] = as_corrected(own["meta"])
    elif not is_corrected and carried["is_predicted"]:
        own["meta"] = with_labeller(own.get("meta"), PIPELINE)
    if added:
        meta = own.get("meta", {})
        own["meta"] = (meta if isinstance(meta, dict) else {"meta": meta}) | added
    data |= own


def _add_ids(data: Data, carried: Data) -> None:
    kb_ids = {(start, end): id for start, end, id in carried["kb_ids"]}
    for mention in data["mentions"]:
        mention["kb_id"] = mention.get("kb_id") or kb_ids.get((mention["start"], mention["end"]))
    ids = _old_ids(data, carried["objects"])
    known = {obj["id"]: {key: obj[key] for key in ("kb_id", "kb_score", "given")} for obj in carried["objects"]}
    for obj in data["objects"]:
        obj |= {"id": ids[obj["id"]]} | known.get(ids[obj["id"]], {})
    data["links"] = [link | {end: ids[link[end]] for end in ("source", "target")} for link in data.get("links", ())]


def _add_gaps(data: Data, fragments: list[list[tuple[int, int]]]) -> None:
    by_extent = {(parts[0][0], parts[-1][1]): parts for parts in fragments}
    for mention in data["mentions"]:
        if parts := by_extent.get((mention["start"], mention["end"])):
            mention["fragments"] = parts


def _remove_false_names(data: Data, old: list[Data], names: Names) -> None:
    """An object that left without a name gets none from its first mention, unless the person has changed that."""
    firsts = {obj["id"]: obj["places"][0] for obj in old if obj["is_unnamed"]}
    for obj in data["objects"]:
        properties, name = obj.get("properties", {}), names.first_text(obj["type"])
        if (index := properties.get(name, {}).get("mention")) is not None:
            mention = data["mentions"][index]
            if [mention["start"], mention["end"]] == firsts.get(obj["id"]):
                del properties[name]


def _add_periods(data: Data, periods: list[Data], report: Report, where: str) -> None:
    """Restore the links that have ended, and the times at which the others began."""
    ids = {obj["id"] for obj in data["objects"]}
    for period in periods:
        if period["until"] is None:
            for link in data["links"]:
                if link.get("until") is None and all(link[key] == period[key] for key in ("type", "source", "target")):
                    link["since"] = period["since"]
        elif {period["source"], period["target"]} <= ids:
            data["links"].append(period)
        else:
            report.drop("ended links whose object was deleted", where, period["type"])


def _old_ids(data: Data, old: list[Data]) -> dict[str, str]:
    """An object takes the id of the first exported one with its class and any of its places, or else a new id.

    A document object needs only its class.
    """
    free, ids = list(old), {}
    taken = {obj["id"] for obj in old}
    for obj in data["objects"]:
        spans = [data["mentions"][i] for i in obj.get("mentions", ())]
        spans += [span for span in data.get("event_spans", ()) if span["index"] == obj.get("event")]
        alike = (other for other in free if other["type"] == obj["type"])
        places = [[span["start"], span["end"]] for span in spans]
        fitting = (other for other in alike if obj.get("document") or any(at in other["places"] for at in places))
        if match := next(fitting, None):
            free.remove(match)
            ids[obj["id"]] = match["id"]
        else:
            ids[obj["id"]] = next(id for n in range(1, len(taken) + 2) if (id := f"n{n}") not in taken)
            taken.add(ids[obj["id"]])
    return ids
