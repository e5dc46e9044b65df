"""Make the object of each document class from what came back. The tools hold it as they hold an event."""

from itertools import pairwise
from typing import Any

from ...text.keys import name_key, value_key
from ...validation import find_name
from ..annotations.annotated import AnnotatedText, Relation
from ..annotations.report import Report
from .names import Names

Data = dict[str, Any]


def join_document_spans(document: AnnotatedText, names: Names) -> None:
    """All spans with a document class's label are one object. So a person may draw one beside a distant value."""
    for type in names.documents:
        for first, second in pairwise(event for event in document.events if event.label == type):
            document.relations.append(Relation(second.where, names.same_as, second.id, first.id, is_identity=True))


def restore_documents(data: Data, document: AnnotatedText, names: Names, report: Report) -> None:
    """Put one object of each document class first, and number the real events again without them."""
    documents = []
    for number, type in enumerate(names.documents, 1):
        obj = next((obj for obj in data["objects"] if obj["type"] == type and "event" in obj), None)
        if obj:
            data["objects"].remove(obj)
            del obj["event"]
        else:
            fields = _without_span(data, type, document, names, report)
            obj = {"id": f"d{number}", "type": type, "properties": fields}
        documents.append(obj | {"document": True})
    data["objects"] = documents + data["objects"]
    events = [obj for obj in data["objects"] if "event" in obj]
    numbers = {obj["event"]: number for number, obj in enumerate(events, 1)}
    for obj in events:
        obj["event"] = numbers[obj["event"]]
    spans = [span for span in data.pop("event_spans", ()) if span["index"] in numbers]
    if spans or any(spec.event for spec in names.schema.objects.values()):
        data["event_spans"] = [span | {"index": numbers[span["index"]]} for span in spans]


def _without_span(data: Data, type: str, document: AnnotatedText, names: Names, report: Report) -> Data:
    """The fields of a document in which no span stands for the document itself."""
    if document.carried:
        if any(obj["type"] == type and obj["places"] for obj in document.carried["objects"]):
            report.drop("fields of a document whose own span was deleted", document.where, type)
        return {}
    # It was annotated from nothing, so its labels and its choices for the whole text are all that it says.
    fields: Data = {}
    for name, spec in names.schema.objects[type].properties.items():
        entries = _chosen(name, spec.values, document, report) if spec.values else _labelled(data, spec.labels)
        if not entries:
            continue
        if _shares_labels(spec.labels, names):
            report.drop("fields whose label serves something else too", document.where, f"{type}.{name}")
        elif len(entries) > 1 and not spec.many:
            report.drop("fields with several values, where the schema allows one", document.where, f"{type}.{name}")
        else:
            fields[name] = {"values": entries}
            report.note("fields taken from labels or choices alone", document.where, f"{type}.{name}")
    return fields


def _chosen(name: str, values: list[str], document: AnnotatedText, report: Report) -> list[Data]:
    entries = []
    for note in document.notes:
        if note.subject == "document" and find_name(str(note.content.get("type")), [name]):
            for answer in map(str, note.content.get("value") or ()):
                if value := find_name(answer, values):
                    entries.append({"value": value})
                else:
                    report.drop("properties that the schema does not allow", document.where, f"{name}: {answer}")
    return entries


def _labelled(data: Data, labels: list[str]) -> list[Data]:
    """The first mention of each different text that has one of these labels."""
    firsts: dict[str, int] = {}
    for index, mention in enumerate(data["mentions"]):
        if find_name(mention["label"], labels):
            firsts.setdefault(value_key(data["text"][mention["start"] : mention["end"]]), index)
    return [{"mention": index} for index in firsts.values()]


def _shares_labels(labels: list[str], names: Names) -> bool:
    """Whether a span with one of a field's labels could as well be another property's value, or an object."""
    specs = names.schema.objects.values()
    uses = [label for spec in specs for prop in spec.properties.values() for label in prop.labels]
    uses += [label for spec in specs if not spec.event for label in spec.mentions]
    return any(list(map(name_key, uses)).count(name_key(label)) > 1 for label in labels)
