"""Decide which places in a text belong to each of a weak record's objects, values and events."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from ..evaluation.assignment import best_pairs
from ..ontology.records import ObjectRecord, Record, Value
from ..ontology.schema import PropertySpec, Schema
from ..reading.boundaries import sentences
from ..reading.document import Document
from ..reading.settings import READING
from ..text.keys import name_key, unpunctuated_key, value_key
from ..text.search import Place
from ..values.search import ValueSearch
from .events import Clue, kind_of, may_tell, places_of_events, support, sure_pairs
from .short_forms import ShortForms

Marked = tuple[int, int, str]  # a mention's offsets and label


class Placement:
    """With a `document`, a value can only be at one of its mentions. Without one, the text is searched.

    Events go to the record's own event spans, or else to the document's, or else to sentences.
    """

    def __init__(self, record: Record, schema: Schema, document: Document | None = None) -> None:
        self.record, self.schema = record, schema
        self.search = None if document else ValueSearch(record.text, schema, meta=record.meta)
        self.layout = (document or self.search).layout  # type: ignore[union-attr]
        self.objects = {obj.id: obj for obj in record.objects or ()}
        specs = {id: schema.objects[obj.type] for id, obj in self.objects.items()}
        self.entities = [id for id, spec in specs.items() if spec.mentions and not spec.event]
        self.documents = [id for id, spec in specs.items() if spec.document]
        self.neighbours: dict[str, list[str]] = defaultdict(list)
        for link in record.links or ():
            self.neighbours[link.source].append(link.target)
            self.neighbours[link.target].append(link.source)
        # A record may be weak only in part. What it does mark stays as it is.
        self.own_marks = [(mention.start, mention.end, mention.label) for mention in record.mentions or ()]
        self.owners = {self.own_marks[i]: id for id, obj in self.objects.items() for i in obj.mentions or ()}
        self.indices = {id: obj.event for id, obj in self.objects.items() if obj.event is not None}
        self.texts = (
            {(s.start, s.end, s.label or ""): document.text_of(s) for s in document.mentions} if document else {}
        )
        self.known: dict[str, list[Marked]] = defaultdict(list)  # the document's mentions, by the key of their text
        for mark, text in sorted(self.texts.items()):
            self.known[unpunctuated_key(text)].append(mark)
        # By object and property, with the places of the value before those of its aliases.
        self.names: dict[str, dict[str, list[Marked]]] = defaultdict(dict)
        self.values: dict[str, dict[str, list[Marked]]] = defaultdict(dict)
        self.places: dict[tuple[str, str], list[list[Marked]]] = {}  # the same, for each of a property's values apart
        for obj in self.objects.values():
            self._find_values(obj)
        self.mentions = {id: self._outermost(id) for id in self.entities}  # every place that may be a mention of each
        self.event_spans = [span.model_dump(exclude_none=True) for span in record.events()]
        if document and not (document.is_open or self.event_spans):  # an open document's are only guesses
            self.event_spans = [
                {"index": s.event + 1, "start": s.start, "end": s.end, "label": s.label} for s in document.events
            ]
        if record.event_spans is None and (document is None or document.is_open):
            self._put_events_in_sentences()
        else:
            self._put_events_in_spans()
        self.namesakes = self._assign_owners()

    def _find_values(self, obj: ObjectRecord) -> None:
        spec = self.schema.objects[obj.type]
        for name, prop in (obj.properties or {}).items():
            own = spec.properties[name]
            if own.type == "text" and (labels := own.labels or ([] if spec.event else spec.mentions)):
                found = self.places[obj.id, name] = [self._find(entry, own, labels) for entry in prop.all_values]
                (self.values if own.labels else self.names)[obj.id][name] = list(dict.fromkeys(chain(*found)))

    def _find(self, value: Value, spec: PropertySpec, labels: list[str]) -> list[Marked]:
        if value.mention is not None:
            return [self.own_marks[value.mention]]
        if self.search:
            return [(*place, labels[0]) for text in value.spellings for place in self.search.find(text, spec)]
        marks = (mark for text in value.spellings for mark in self.known[unpunctuated_key(text)])
        return [mark for mark in marks if name_key(mark[2]) in map(name_key, labels)]

    def _outermost(self, id: str) -> list[Marked]:
        """The places of an object's names. One inside a longer name with its label counts only if there is no other."""
        if annotated := self.objects[id].mentions:
            return [self.own_marks[i] for i in annotated]
        own = sorted({mark for marks in self.names[id].values() for mark in marks})
        every = [mark for found in self.names.values() for marks in found.values() for mark in marks]
        outer = [a for a in own if not any(a != b and b[0] <= a[0] and a[1] <= b[1] and a[2] == b[2] for b in every)]
        return outer or own

    def _unplaced_events(self) -> dict[str, set[Clue]]:
        """Each with its clues: the places of its own values, and of the names and values of what is linked to it."""
        return {
            event: {
                frozenset(mark[:2] for mark in marks)
                for id in (event, *self.neighbours[event])
                for marks in (self.mentions.get(id, ()), *self.values[id].values())
            }
            for event, obj in self.objects.items()
            if self.schema.objects[obj.type].event and event not in self.indices
        }

    @cached_property
    def _sentences(self) -> list[Place]:
        return sentences(self.layout, list(range(len(self.record.text))), READING.boundary_pattern)

    def _put_events_in_sentences(self) -> None:
        if (events := self._unplaced_events()) and self._sentences:
            for id, places in zip(events, places_of_events(list(events.values()), self._sentences)):
                index, kind = self.indices.setdefault(id, len(self.indices) + 1), kind_of(self.objects[id], self.schema)
                self.event_spans += [{"index": index, "start": a, "end": b, "label": kind} for a, b in places]

    def _put_events_in_spans(self) -> None:
        events = self._unplaced_events()
        starts = {start for clues in events.values() for clue in clues for start, _ in clue}
        units: dict[int, list[Place]] = defaultdict(list)
        labels = {}
        for span in sorted(self.event_spans, key=lambda span: span["start"]):
            if span["index"] not in self.indices.values():
                place, labels[span["index"]] = (span["start"], span["end"]), span.get("label")
                is_trigger = not any(place[0] <= start < place[1] for start in starts)  # its clues are around it
                units[span["index"]] += [s for s in self._sentences if not gap(s, place)] if is_trigger else [place]
        table = 1 + support(list(events.values()), list(units.values()))  # the last event takes the last span left
        for row, id in enumerate(events):
            table[row] *= [may_tell(labels[index], self.objects[id].type, self.schema) for index in units]
        for row, column in sure_pairs(table, list(map(self._content, events))):
            self.indices[list(events)[row]] = list(units)[column]

    def _content(self, id: str) -> object:
        """What tells an object from another: its values, and its links with the values of their ends."""
        links = (link for link in self.record.links or () if id in (link.source, link.target))
        ends = Counter((link.type, self._values_of(link.source), self._values_of(link.target)) for link in links)
        return self._values_of(id), ends

    def _values_of(self, id: str) -> str:
        return self.objects[id].model_dump_json(include={"type", "properties"})

    def _assign_owners(self) -> dict[str, str]:
        """Objects that share a name each get the mention nearest to their events and values. No one gets the rest.

        Returns, for each of these objects, a namesake that has a mention.
        """
        claims = defaultdict(list)
        for id, marks in self.mentions.items():
            for mark in marks:
                claims[mark].append(id)
        self.owners |= {mark: ids[0] for mark, ids in claims.items() if len(ids) == 1}
        shared = [mark for mark in claims if mark not in self.owners]
        rivals = [id for id in self.entities if self.mentions[id] and id not in self.owners.values()]
        contents = {id: self._content(id) for id in {id for mark in shared for id in claims[mark]}}
        table = np.zeros((len(rivals), len(shared)))
        for column, mark in enumerate(shared):
            # With nothing to be near to, a choice among the reader's spans is a guess, unless it makes no difference.
            # After a search of the text one is made anyway, or the name would not be marked at all.
            may_guess = self.search is not None or all(contents[id] == contents[claims[mark][0]] for id in claims[mark])
            table[:, column] = [id in claims[mark] and (self._nearness(id, mark) or 1e-9 * may_guess) for id in rivals]
        self.owners |= {shared[column]: rivals[row] for row, column in best_pairs(table)}
        # A table lists a thing once for each of its events. So an object with no mention left joins its namesake.
        return {
            rivals[row]: self.owners[shared[column]]
            for row, column in np.argwhere(table)
            if shared[column] in self.owners
        }

    def _nearness(self, id: str, mark: Marked) -> float:
        indices = {self.indices.get(other) for other in (id, *self.neighbours[id])}
        homes = [(span["start"], span["end"]) for span in self.event_spans if span["index"] in indices]
        values = [value[:2] for marks in self.values[id].values() for value in marks]
        gaps = (min((gap(mark[:2], place) for place in places), default=np.inf) for places in (homes, values))
        return sum(1 / (10 + each) for each in gaps)

    def with_short_forms(self, short_forms: ShortForms) -> "Placement":
        found = self._short_mentions(self.marks(), short_forms)
        self.owners |= {mark: id for mark, id in found if id in self.owners.values()}
        return self

    def _short_mentions(self, marked: set[Marked], short_forms: ShortForms) -> Iterator[tuple[Marked, str]]:
        """Later mentions by one word, such as a surname. The word must not occur in another object's name."""
        assert self.search is not None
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
            for word in (word for name in names[id] for word in short_forms.of(name)):
                if value_key(word) in others:
                    continue
                for start, end in self.search.find_words(word):
                    if start > first and not _touches((start, end), marked):
                        yield (start, end, label), id

    def outcomes(self) -> Iterator[str]:
        """For each weak value, whether it is matched, ambiguous or absent."""
        for (id, name), places in self.places.items():
            if not self.objects[id].is_weak:
                continue
            for found in places:
                is_settled = len(set(found)) == 1 if name in self.values[id] else id in self.owners.values()
                yield "absent" if not found else "matched" if is_settled else "ambiguous"

    def marks(self) -> set[Marked]:
        values = (marks for found in self.values.values() for marks in found.values())
        return {*self.owners, *chain(*self.mentions.values(), *values)}


def _touches(place: Place, marks: set[Marked]) -> bool:
    return any(place[0] < end and start < place[1] for start, end, _ in marks)


def gap(a: Place, b: Place) -> int:
    return max(a[0] - b[1], b[0] - a[1], 0)
