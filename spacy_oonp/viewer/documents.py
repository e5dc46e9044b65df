"""Records in the form that the pages' scripts read."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import count
from typing import Any

from ..evaluation.weak_records import Outline, ValuePlaces
from ..ontology.records import ObjectRecord, Record
from ..ontology.records.triggers import passage_classes, trigger_words
from ..ontology.schema import Schema
from ..reading.changing_sentences import ChangingSentences

PageDocument = dict[str, Any]

_PAGE_KEYS = ("number", "start", "end")


class Presenter:
    """Prepares the records of one page. They are all needed first, so that a class looks the same in each of them."""

    def __init__(self, records: Sequence[Record], schema: Schema | None) -> None:
        self.outline = Outline(records, schema)
        self._passages = passage_classes(records)

    def to_document(self, record: Record, position: int) -> PageDocument:
        """What a page shows of a record. Pages get passed around, so of `meta` it takes only a PDF's pages."""
        document = record.model_dump(include={"text", "mentions", "objects", "links"}, exclude_none=True)
        triggers, places = trigger_words(record, self._passages), self._place_values(record)
        taken = {obj.event for obj in record.objects or ()}
        free_numbers = (number for number in count(1) if number not in taken)
        for obj, data in zip(record.objects or (), document.get("objects", ())):
            if self.outline.is_document(obj):
                data["document"] = True
            elif self.outline.is_event(obj):
                data["number"] = next(free_numbers) if obj.event is None else obj.event
            elif record.never_mentions(obj):
                data["unmentioned"] = True
            elif obj.is_unplaced:
                data["named_by"] = self.outline.naming_property(_without_states(obj))
            if obj.id in triggers:
                data["trigger"] = triggers[obj.id]
            if kb_id := record.kb_id_of(obj):
                data["kb_id"] = kb_id
            for name, prop in (obj.properties or {}).items():
                shown = data["properties"][name]
                entries = shown.get("history") or shown.get("values", [shown])
                for entry, written in zip(prop.history or prop.entries, entries):
                    value = written["value"] = record.value_of(entry)
                    if value is not None and (obj.id, name, value) in places:
                        written["places"] = places[obj.id, name, value]
        events = [span.model_dump(exclude_none=True) for span in record.events()]
        for span in events:
            # Nothing says which passage is which weak event's, so a number on it would suggest a tie that is not there.
            if span["index"] in taken or not record.is_weak:
                span["number"] = span["index"]
        id = str(position if record.id is None else record.id)
        return document | {"id": id, "events": events, "pages": _pdf_pages(record), "sentences": _sentences(record)}

    def _place_values(self, record: Record) -> ValuePlaces:
        searched = [obj for obj in record.objects or () if not record.never_mentions(obj)]
        return self.outline.place_each_value(record.model_copy(update={"objects": searched}), history=True)


def _without_states(obj: ObjectRecord) -> ObjectRecord:
    """A value that changes, such as a place, is not what an object is called."""
    lasting = {name: prop for name, prop in (obj.properties or {}).items() if prop.history is None or name == "name"}
    return obj.model_copy(update={"properties": lasting})


def _sentences(record: Record) -> list[dict[str, int]]:
    """The sentences at whose ends something changes."""
    sentences = ChangingSentences(record)
    return [{"start": start, "end": end} for end in sorted(sentences.ends) if (start := sentences.start_of(end)) < end]


def _pdf_pages(record: Record) -> list[dict[str, int]]:
    """The pages in `meta`, if they have the form that the PDF reader writes. A user's own `pages` may be anything."""
    pages = record.meta.get("pages") if isinstance(record.meta, dict) else None
    return [
        {key: page[key] for key in _PAGE_KEYS}
        for page in (pages if isinstance(pages, list) else [])
        if isinstance(page, dict) and all(type(page.get(key)) is int for key in _PAGE_KEYS)
        if 0 <= page["start"] < page["end"] <= len(record.text)
    ]


def share_event_names(gold: PageDocument, predicted: PageDocument, partners: Mapping[Hashable, Hashable]) -> None:
    """Give a predicted event its partner's number and trigger, or without a partner a number that gold does not use."""
    gold_events = {obj["id"]: obj for obj in gold.get("objects", ()) if "number" in obj}
    unused = count(max((item.get("number", 0) for item in (*gold_events.values(), *gold["events"])), default=0) + 1)
    numbers: dict[int | None, int] = {}  # by the index of the event's spans
    for obj in predicted.get("objects", ()):
        if partner := gold_events.get(partners.get(obj["id"])):
            obj |= {"number": partner["number"], "trigger": partner.get("trigger")}
        elif "number" in obj:
            obj["number"] = next(unused)
        if "event" in obj:
            numbers[obj["event"]] = obj["number"]
    for span in predicted["events"]:
        if span["index"] not in numbers:
            numbers[span["index"]] = next(unused)
        span["number"] = numbers[span["index"]]
