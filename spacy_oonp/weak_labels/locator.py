"""Turn a weak record into a located one: an annotated record that marks what a search for its values has found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..evaluation.assignment import best_pairs
from ..ontology.records import HistoryEntry, ObjectRecord, Record, Value
from ..ontology.records.conformance import conform
from ..ontology.schema import Schema
from ..progress import progress
from ..reading.boundaries import sentences
from ..reading.settings import READING
from ..reading.supervision.located import LOCATED, UNFOUND
from ..text.keys import value_key
from ..text.search import Place
from ..values.search import ValueSearch
from .events import Clue, kind_of, places_of_events, support
from .short_forms import ShortForms

Marked = tuple[int, int, str]  # a mention's offsets and label
_LINK_KEYS = ("type", "source", "target", "since", "until")


def needs_locating(record: Record) -> bool:
    """Whether a record says what its text holds, which may be nothing, but does not say where."""
    return (
        record.mentions is None
        and record.objects is not None
        and (record.is_weak or all(obj.document for obj in record.objects))
    )


def locate_records(records: Sequence[Record], schema: Schema, *, are_given: bool = False) -> list[Record]:
    """Locate the records that need it, and keep the others. Objects that `are_given` stay, found or not."""
    if not any(record.objects and needs_locating(record) for record in records):
        return list(records)
    short_forms = ShortForms(records)
    return [
        _Locator(conform(record, schema), schema, short_forms, are_given).run() if needs_locating(record) else record
        for record in progress(records, "Locating values")
    ]


class _Locator:
    def __init__(self, record: Record, schema: Schema, short_forms: ShortForms, are_given: bool) -> None:
        self.are_given = are_given
        self.record, self.schema, self.short_forms = record, schema, short_forms
        self.search = ValueSearch(record.text, schema, meta=record.meta)
        self.objects = {obj.id: obj for obj in record.objects or ()}
        self.entities = [
            id
            for id, obj in self.objects.items()
            if schema.objects[obj.type].mentions and not schema.objects[obj.type].event
        ]
        self.documents = [id for id, obj in self.objects.items() if schema.objects[obj.type].document]
        self.neighbours: dict[str, list[str]] = defaultdict(list)
        for link in record.links or ():
            self.neighbours[link.source].append(link.target)
            self.neighbours[link.target].append(link.source)
        # By object and property, with the places of the value before those of its aliases.
        self.names: dict[str, dict[str, list[Marked]]] = defaultdict(dict)
        self.values: dict[str, dict[str, list[Marked]]] = defaultdict(dict)
        self.places: dict[tuple[str, str], list[list[Marked]]] = {}  # the same, for each of a property's values apart
        self.mentions: dict[str, list[Marked]] = {}  # by object, every place that may be a mention of it
        self.event_spans = [span.model_dump(exclude_none=True) for span in record.event_spans or ()]
        self.indices = {id: obj.event for id, obj in self.objects.items() if obj.event is not None}

    def run(self) -> Record:
        for obj in self.objects.values():
            self._find_values(obj)
        self.mentions = {id: self._outermost(id) for id in self.entities}
        self._place_events()
        marked = {mark for marks in self.mentions.values() for mark in marks}
        marked.update(mark for found in self.values.values() for marks in found.values() for mark in marks)
        owners = self._assign_owners()
        owners |= {mark: id for mark, id in self._short_mentions(marked) if id in owners.values()}
        marked.update(owners)
        return self._write(sorted(marked), owners)

    def _find_values(self, obj: ObjectRecord) -> None:
        spec = self.schema.objects[obj.type]
        for name, prop in (obj.properties or {}).items():
            own = spec.properties[name]
            if own.type == "text" and (labels := own.labels or ([] if spec.event else spec.mentions)):
                found = self.places[obj.id, name] = [
                    [(*place, labels[0]) for value in entry.spellings for place in self.search.find(value, own)]
                    for entry in prop.all_values
                ]
                (self.values if own.labels else self.names)[obj.id][name] = list(dict.fromkeys(chain(*found)))

    def _outermost(self, id: str) -> list[Marked]:
        """The places of an object's names. One inside a longer name with its label counts only if there is no other."""
        own = sorted({mark for marks in self.names[id].values() for mark in marks})
        every = [mark for found in self.names.values() for marks in found.values() for mark in marks]
        outer = [a for a in own if not any(a != b and b[0] <= a[0] and a[1] <= b[1] and a[2] == b[2] for b in every)]
        return outer or own

    def _place_events(self) -> None:
        """Put each event in one of the record's own event spans, or in sentences if the record has no such spans."""
        events = [id for id in self.objects if id not in (*self.entities, *self.documents, *self.indices)]
        clues, text = [set(self._clues(id)) for id in events], self.record.text
        if self.record.event_spans is None:
            units = sentences(self.search.layout, list(range(len(text))), READING.boundary_pattern) if events else []
            if self.indices:  # an index without spans stands for the whole text
                self.event_spans = [span.model_dump(exclude_none=True) for span in self.record.events()]
            for id, places in zip(events, places_of_events(clues, units) if units else ()):
                index, kind = self.indices.setdefault(id, len(self.indices) + 1), kind_of(self.objects[id], self.schema)
                self.event_spans += [{"index": index, "start": a, "end": b, "label": kind} for a, b in places]
            return
        firsts = {span.index: span for span in sorted(self.record.event_spans, key=lambda span: -span.start)}
        free = sorted((s.start, s.end, index) for index, s in firsts.items() if index not in self.indices.values())
        table = support(clues, [span[:2] for span in free])
        for row, column in best_pairs(table) if table.size else ():
            self.indices[events[row]] = free[column][2]

    def _clues(self, event: str) -> Iterator[Clue]:
        for id in (event, *self.neighbours[event]):
            for marks in (self.mentions.get(id, ()), *self.values[id].values()):
                yield frozenset(mark[:2] for mark in marks)

    def _assign_owners(self) -> dict[Marked, str]:
        """Objects that share a name each get the mention nearest to their events and values. No one gets the rest."""
        claims = defaultdict(list)
        for id, marks in self.mentions.items():
            for mark in marks:
                claims[mark].append(id)
        owners = {mark: ids[0] for mark, ids in claims.items() if len(ids) == 1}
        shared = [mark for mark in claims if mark not in owners]
        rivals = [id for id in self.entities if self.mentions[id] and id not in owners.values()]
        table = np.array([[(id in claims[mark]) * self._nearness(id, mark) for mark in shared] for id in rivals])
        for row, column in best_pairs(table) if table.size else ():
            if table[row, column]:
                owners[shared[column]] = rivals[row]
        return owners

    def _nearness(self, id: str, mark: Marked) -> float:
        indices = {self.indices.get(other) for other in (id, *self.neighbours[id])}
        homes = [(span["start"], span["end"]) for span in self.event_spans if span["index"] in indices]
        values = [value[:2] for marks in self.values[id].values() for value in marks]
        gaps = (min((_gap(mark[:2], place) for place in places), default=np.inf) for places in (homes, values))
        return sum(1 / (10 + gap) for gap in gaps) + 1e-9

    def _short_mentions(self, marked: set[Marked]) -> Iterator[tuple[Marked, str]]:
        """Later mentions by one word, such as a surname. The word must not occur in another object's name."""
        names = {
            id: [
                value
                for name in self.names[id]
                for entry in (self.objects[id].properties or {})[name].entries
                for value in entry.spellings
            ]
            for id in self.entities
        }
        for id in (id for id in self.entities if self.mentions[id]):
            others = {
                value_key(word) for other in names if other != id for name in names[other] for word in name.split()
            }
            first, _, label = self.mentions[id][0]
            for word in (word for name in names[id] for word in self.short_forms.of(name)):
                if value_key(word) in others:
                    continue
                for start, end in self.search.find_words(word):
                    if start > first and not _touches((start, end), marked):
                        yield (start, end, label), id

    def _write(self, marks: list[Marked], owners: dict[Marked, str]) -> Record:
        numbers = {mark: number for number, mark in enumerate(marks)}
        kept = {id: id for id in (*owners.values(), *self.indices, *self.documents)}
        kept |= {id: id for id in self.entities if self.are_given}
        # A table lists a thing once for each of its events. So an object with no mention left joins its namesake.
        kept |= {
            id: owners[mark] for id in self.entities if id not in kept for mark in self.mentions[id] if mark in owners
        }
        objects = []
        for id in (id for id in self.objects if kept.get(id) == id):
            own = [mark for mark in marks if owners.get(mark) == id]
            place: dict[str, Any] = {"mentions": [numbers[mark] for mark in own]}
            if self.are_given:
                place["given"] = True
            if id not in self.entities:
                place = {"event": self.indices[id]} if id in self.indices else {"document": True}
            properties = self._properties(id, own, numbers)
            objects.append({"id": id, "type": self.objects[id].type, "properties": properties, **place})
        links = dict.fromkeys(
            (link.type, kept[link.source], kept[link.target], link.since, link.until)
            for link in self.record.links or ()
            if {link.source, link.target} <= kept.keys()
        )
        return Record.from_dict(
            {
                "id": self.record.id,
                "text": self.record.text,
                "meta": self.record.meta,
                "mentions": [{"start": start, "end": end, "label": label} for start, end, label in marks],
                "event_spans": self.event_spans,
                "objects": objects,
                "links": [dict(zip(_LINK_KEYS, link)) for link in links if link[1] != link[2]],
                "snapshots": self.record.snapshots,
                LOCATED: sorted({obj.type for id, obj in self.objects.items() if id not in kept}),
                UNFOUND: sorted(set(self._unfound_labels())),
            }
        )

    def _unfound_labels(self) -> Iterator[str]:
        """Those of the values that a search has missed, and of the document's fields that the record does not give."""
        for id, obj in self.objects.items():
            for name, spec in self.schema.objects[obj.type].properties.items():
                is_given = (id, name) in self.places
                if not all(self.places[id, name]) if is_given else id in self.documents:
                    yield from spec.labels

    def _properties(self, id: str, own: list[Marked], numbers: dict[Marked, int]) -> dict[str, Any]:
        """A text that was not found is left out, and so is unknown. One of many stays, with no mention."""
        properties: dict[str, Any] = {}
        for name, prop in (self.objects[id].properties or {}).items():
            entries: list[dict[str, Any]] = [{"value": each.value, "aliases": each.aliases} for each in prop.all_values]
            for position, found in enumerate(self.places.get((id, name), ())):
                if found := [mark for mark in found if mark in own or name in self.values[id]]:
                    entries[position] = self._copied(id, found, numbers, prop.all_values[position])
            is_given = self.are_given and not self.schema.objects[self.objects[id].type].event
            if prop.history is not None:
                named = iter(entries[len(prop.entries) :])
                history = [
                    ({} if each.value is None else next(named)) | {"since": each.since, "until": each.until}
                    for each in prop.history
                ]
                properties[name] = {"history": history}
            elif prop.values is not None:
                properties[name] = {"values": entries}
            elif not entries or "mention" in entries[0] or (id, name) not in self.places or is_given:
                properties[name] = next(iter(entries), {"value": None})
        return properties

    def _copied(self, id: str, found: list[Marked], numbers: dict[Marked, int], value: Value) -> dict[str, Any]:
        """A value from the place nearest to its object or its time, or else the first. Its other strings count too."""
        homes = [mark[:2] for mark in self.mentions.get(id, ()) if mark not in found]
        homes += [(span["start"], span["end"]) for span in self.event_spans if span["index"] == self.indices.get(id)]
        if isinstance(value, HistoryEntry):
            homes = [(value.since, value.since)]
        is_name = not set(found).isdisjoint(self.mentions.get(id, ()))
        best = found[0] if is_name else min(found, key=lambda mark: min((_gap(mark[:2], h) for h in homes), default=0))
        strings = {self.search.layout.between(*mark[:2]) for mark in found}
        if self.are_given:  # so that the reader is given the same names in training as later
            strings.update(value.spellings)
        aliases = sorted(strings - {self.record.text[best[0] : best[1]]})
        return {"mention": numbers[best]} | ({"aliases": aliases} if aliases else {})


def _touches(place: Place, marks: set[Marked]) -> bool:
    return any(place[0] < end and start < place[1] for start, end, _ in marks)


def _gap(a: Place, b: Place) -> int:
    return max(a[0] - b[1], b[0] - a[1], 0)
