"""Measure how much of the gold a reader could get right, given the spans that a pipeline finds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..evaluation.weak_records import find_values
from ..ontology.records import ObjectRecord, Property, Record, Value
from ..ontology.records.conformance import respell
from ..ontology.schema import ClassSpec, Schema
from ..text.keys import same_value, unpunctuated_key
from ..text.search import Place
from ..validation import find_name

_TOTALS = ("links", "objects", "properties")


class _Found(IntEnum):
    """How well the pipeline's spans cover a gold span or value."""

    MISSED = 0
    OVERLAPPING = 1
    EXACT = 2


@dataclass
class Reach:
    """Of so many gold facts, how many rest on spans that were found exactly, or found at least in part."""

    gold: int = 0
    exact: int = 0
    overlapping: int = 0

    def add(self, found: _Found) -> None:
        self.gold += 1
        self.exact += found == _Found.EXACT
        self.overlapping += found >= _Found.OVERLAPPING


def measure_reach(nlp: Language, records: Collection[Record], schema: Schema) -> dict[str, Reach]:
    """The ceiling that a pipeline's spans put on recall: by label, by property of weak objects, and in total."""
    readers = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "oonp"]
    sources = [key for name in readers for key in nlp.get_pipe_config(name).get("spans", ["ents"])]
    nlp.max_length = max(nlp.max_length, *(len(record.text) for record in records))
    rows: dict[str, Reach] = defaultdict(Reach)
    for record, doc in zip(records, nlp.pipe((record.text for record in records), disable=readers, batch_size=32)):
        for row, found in _Coverage(respell(record, schema), _candidates(doc, sources), schema).rows():
            rows[row].add(found)
    return {row: rows[row] for row in sorted(rows, key=lambda row: (row in _TOTALS, row))}


def _candidates(doc: Doc, sources: list[str]) -> list[Span]:
    groups = {**doc.spans, "ents": doc.ents}
    return [span for key in sources or groups for span in groups.get(key, ())]


class _Coverage:
    """One gold record beside the spans that were found in its text."""

    def __init__(self, record: Record, spans: list[Span], schema: Schema) -> None:
        self.record, self.spans, self.schema = record, spans, schema
        self.mentions = record.mentions or []
        self.places = find_values(record, schema, history=True)

    def rows(self) -> Iterator[tuple[str, _Found]]:
        """For each gold span, value and fact: the row of the table that counts it, and how well it is covered."""
        objects: dict[str, _Found] = {}
        for obj in self.record.objects or ():
            if spec := self.schema.objects.get(obj.type):
                objects[obj.id], rows = self._object(obj, spec)
                yield from rows
        for link in self.record.links or ():
            yield "links", min(objects.get(end, _Found.MISSED) for end in (link.source, link.target))

    def _object(self, obj: ObjectRecord, spec: ClassSpec) -> tuple[_Found, list[tuple[str, _Found]]]:
        """An event, a document, a category or what is given needs no span. A weak object is found if its name is."""
        mentions = {index: self._mention(index, spec.mentions) for index in obj.mentions or ()}
        own_spans = list(mentions.values())
        rows, properties = [], []
        entries = ((name, entry) for name, prop in (obj.properties or {}).items() for entry in _values(prop))
        for name, prop in entries:
            if (declared := spec.properties.get(name)) is None:
                continue
            found, labels = _Found.EXACT, declared.labels or spec.mentions
            if prop.mention is not None:
                found = mentions[prop.mention] = self._mention(prop.mention, labels)
            elif declared.type == "text" and (declared.changes or not obj.given):
                found = self._value(prop.spellings, self.places[obj.id, name, prop.spellings[0]], labels)
                rows.append((f"{obj.type}.{name} values", found))
                if obj.is_weak and not declared.labels and not spec.event:
                    own_spans.append(found)
            properties.append(found)
        if obj.is_weak and not (spec.event or spec.document or own_spans):
            # Nothing says where the object is mentioned, so any span with one of its labels may be the one.
            has_label = any(find_name(span.label_, spec.mentions) for span in self.spans)
            own_spans.append(_Found.EXACT if has_label else _Found.MISSED)
        whole = max(own_spans, default=_Found.EXACT)
        if own_spans:
            rows.append(("objects", whole))
        rows += [("properties", min(whole, found)) for found in properties]
        rows += [(f"{self.mentions[index].label} mentions", found) for index, found in mentions.items()]
        return whole, rows

    def _mention(self, index: int, labels: list[str]) -> _Found:
        place = self.mentions[index].start, self.mentions[index].end
        return _grade((span.start_char, span.end_char) == place for span in self._touching([place], labels))

    def _value(self, spellings: list[str], places: list[Place], labels: list[str]) -> _Found:
        """A span is exact if it has the words of the value or of a place. A value that the text lacks is missed."""
        right = [*spellings, *(self.record.text[start:end] for start, end in places)]
        return _grade(
            any(
                same_value(span.text, words) or unpunctuated_key(span.text) == unpunctuated_key(words)
                for words in right
            )
            for span in self._touching(places, labels)
        )

    def _touching(self, places: list[Place], labels: list[str]) -> Iterator[Span]:
        for start, end in places:
            touching = (span for span in self.spans if span.start_char < end and start < span.end_char)
            yield from (span for span in touching if find_name(span.label_, labels))


def _values(prop: Property) -> list[Value]:
    """Each value once: where there is a history, the value at the end is in it."""
    return prop.all_values[len(prop.entries) :] if prop.history else prop.all_values


def _grade(are_exact: Iterable[bool]) -> _Found:
    """The best of the overlapping spans, given whether each of them is exact."""
    return max((_Found.EXACT if is_exact else _Found.OVERLAPPING for is_exact in are_exact), default=_Found.MISSED)
