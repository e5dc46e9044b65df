"""The symbolic part of the carry-on memory: what the reader has built so far, and how it came to be."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import islice
from typing import Any

from .anchors import Anchors
from .document import Document
from .kinds import Kind
from .links import Change, Links
from .objects import Followed, ObjectState, Period, Shift, Value
from .rules import make_change
from .spans import Identity, Span


class State:
    def __init__(self, document: Document) -> None:
        self.source = document  # which several states may share
        self.anchors = Anchors(document) if document.is_open else None
        self.document = self.anchors.document if self.anchors else document
        self.action_space = document.action_space
        self.objects: list[ObjectState] = []
        self.touched: list[ObjectState | None] = []  # for each step taken; None where it was skipped
        self.followed: list[list[Followed]] = []  # for each sentence that has ended
        self.periods: list[Period] = []
        self.trace: list[dict[str, Any]] = []
        self.event_objects: dict[int, ObjectState] = {}
        self._known: dict[tuple[int, Hashable], ObjectState] = {}  # by class and the key of an identity
        self._classes: list[str] = []
        self.links = Links(self.action_space.schema, self._classes)
        self._open: dict[tuple[str, int, int], int] = {}
        self._unended = 0  # the first step of the sentence that has yet to end
        self._given: list[ObjectState] = []
        self._main: list[list[ObjectState]] = [[] for _ in self.action_space.classes]  # those with the most mentions
        self._recent: list[dict[int, ObjectState]] = [{} for _ in self.action_space.classes]
        self._by_string: dict[tuple[int, str], dict[int, ObjectState]] = defaultdict(dict)
        self._indexed = 0  # the steps that are in `_by_string`

    @property
    def is_read(self) -> bool:
        return len(self.touched) == len(self.document.steps)

    @property
    def is_at_sentence_end(self) -> bool:
        sentences, steps = self.document.sentences, self.document.steps
        if len(self.followed) == len(sentences):
            return False
        return self.is_read or steps[len(self.touched)].offset > sentences[len(self.followed)].end

    def end_sentence(self) -> None:
        """Note the objects that it may change: those that are recent, named in it or given. So reading stays linear."""
        named: dict[int, list[int]] = defaultdict(list)
        for step in range(self._unended, len(self.touched)):
            if (obj := self.touched[step]) and self.document.steps[step].offset:
                named[obj.number].append(step)
        followed = []
        for type_id in self.action_space.followed_classes:
            others = (obj for obj in (*map(self.objects.__getitem__, named), *self._given) if obj.type_id == type_id)
            for rank, obj in enumerate({obj.number: obj for obj in (*self.recent(type_id), *others)}.values()):
                ties = frozenset(f"{name} {way}" for name, way, end in self.links_of(obj.number) if end in named)
                followed.append(Followed(obj, tuple(named.get(obj.number, ())), obj.steps[-1], rank, ties))
        self.followed.append(followed)
        self._unended = len(self.touched)

    def links_of(self, number: int) -> list[tuple[str, str, int]]:
        """The type, direction and other end of an object's latest links."""
        return [
            (name, direction, end)
            for direction, held in (("out", self.links.outgoing[number]), ("in", self.links.incoming[number]))
            for name, end in islice(reversed(held), self.action_space.settings.recent)
        ]

    def recent(self, type_id: int) -> list[ObjectState]:
        """The last objects of a class that were touched, latest first."""
        return list(islice(reversed(self._recent[type_id].values()), self.action_space.settings.recent))

    def owner(self, span: Span) -> ObjectState | None:
        """The object that a span has to join: the one with its event index, or with its identity."""
        if span.is_event:
            return None if self.anchors else self.event_objects.get(span.event)
        if identity := span.identity:
            return next(filter(None, (self.known(type_id, identity) for type_id in span.type_ids)), None)
        return None

    def known(self, type_id: int, thing: Hashable) -> ObjectState | None:
        """The object of a class that has this identity, if it is one."""
        return self._known.get((type_id, thing.key)) if isinstance(thing, Identity) else None

    def may_begin(self, span: Span, type_id: int) -> bool:
        return span.mention is None or (span.may_begin and type_id not in self.document.closed_classes)

    def candidates(self, span: Span, type_id: int) -> list[ObjectState]:
        """The objects that a span may be assigned to. Their number is bounded, so reading takes linear time."""
        settings = self.action_space.settings
        if self.action_space.classes[type_id] in settings.unassigned and self.may_begin(span, type_id):
            return []
        found = self.recent(type_id)[: settings.nearest if settings.pronouns else None]
        if len(self._recent[type_id]) > len(found):
            self._index_strings()
            for string in _strings(span):
                found += islice(reversed(self._by_string[type_id, string].values()), settings.matches)
            found = list({obj.number: obj for obj in found + self._main[type_id]}.values())
        return [obj for obj in found if obj.may_take(span)] if span.identity else found

    def _index_strings(self) -> None:
        """Add the steps since the last call. Most texts have so few objects that they never need this index."""
        for step in range(self._indexed, len(self.touched)):
            if obj := self.touched[step]:
                for string in _strings(self.document.steps[step]):
                    _put_last(self._by_string[obj.type_id, string], obj)
        self._indexed = len(self.touched)

    def skip(self) -> None:
        span = self.document.steps[len(self.touched)]
        self.touched.append(None)
        if span.mention is not None:  # a skipped anchor is not in the record
            self.trace.append({"offset": span.offset, "action": "skip", "mention": span.mention})
        if self.anchors:
            self.anchors.prepare(len(self.touched))

    def new_object(self, type_id: int, score: float | None) -> None:
        obj = ObjectState(len(self.objects), type_id, score)
        self.objects.append(obj)
        self._classes.append(self.action_space.classes[type_id])
        obj.given = self.document.steps[len(self.touched)].given
        self.assign(obj, score)
        if obj.given:
            self._given.append(obj)
            obj.score = None
            for name, values in obj.given.values.items():
                for value in values:
                    self._set(obj, name, Value(value, None, None), 0)

    def assign(self, obj: ObjectState, score: float | None) -> None:
        span = self.document.steps[len(self.touched)]
        action = "assign" if obj.steps else "new_object"
        self.trace.append(
            {"offset": span.offset, "action": action, "mention": span.mention, "object": obj.number, "score": score}
        )
        if self.anchors and span.is_event:
            self.anchors.take(span, self.document.steps[obj.steps[0]].event if obj.steps else len(self.event_objects))
        obj.steps.append(len(self.touched))
        obj.probability, obj.is_faint = _either(obj.probability, span.probability), obj.is_faint and span.is_faint
        if span.kind is not Kind.PRONOUN:
            obj.keys[span.key] = None
            obj.things.add(span.thing)
        obj.events.add(span.event)
        self.touched.append(obj)
        if self.action_space.settings.pronouns:
            self._keep_within_reach(obj)
        if span.is_event:
            self.event_objects[span.event] = obj
        elif span.identity:
            obj.id_sources |= span.identity.sources
            self._known[obj.type_id, span.identity.key] = obj
        _put_last(self._recent[obj.type_id], obj)
        if self.anchors:
            self.anchors.prepare(len(self.touched))

    def _keep_within_reach(self, obj: ObjectState) -> None:
        """A pronoun has no string to find an object by, so the objects with the most mentions stay candidates."""
        main = [obj, *(other for other in self._main[obj.type_id] if other is not obj)]
        self._main[obj.type_id] = sorted(main, key=lambda each: -len(each.steps))[: self.action_space.settings.matches]

    def update(self, obj: ObjectState, name: str, source: Span | str, score: float | None) -> None:
        """Give a property a value: a span's text, or one of a category's. One that was given stays."""
        if obj.given and name in obj.given.values:
            return
        offset = self.document.steps[obj.steps[0]].offset
        if isinstance(source, str):
            value = Value(source, None, score)
        else:
            value, offset = Value(self.document.text_of(source), source.mention, score), max(offset, source.end)
        self._set(obj, name, value, offset)

    def _set(self, obj: ObjectState, name: str, value: Value, offset: int) -> None:
        obj.properties.setdefault(name, []).append(value)
        entry = {"mention": value.mention, "object": obj.number, "property": name, "score": value.score}
        self.trace.append({"offset": offset, "action": "update", **entry})

    def set_history(self, obj: ObjectState, name: str, shifts: list[Shift]) -> None:
        obj.histories[name], number = shifts, -1
        for shift in shifts:
            number += not shift.is_end
            mention = shift.source.mention if isinstance(shift.source, Span) else None
            entry = {"mention": mention, "object": obj.number, "property": name, "entry": number, "score": shift.score}
            self.trace.append({"offset": shift.offset, "action": "clear" if shift.is_end else "update", **entry})

    def change_link(self, change: Change, score: float | None, evidence: tuple[int, ...], earliest: int = 0) -> None:
        """Make a change, and whatever the reasoner adds. It takes place at the latest of the evidence steps."""
        steps = self.document.steps
        for made, by, rule in make_change(change, self.links, self.action_space.rules):
            latest = max(*evidence, self.objects[made.source].steps[0], self.objects[made.target].steps[0])
            offset = max(steps[latest].offset, earliest)
            if made.action == "new":
                number = self._open[made[1:]] = len(self.periods)
                self.periods.append(Period(made, offset, score, evidence))
            else:
                number = self._open.pop(made[1:])
                offset = self.periods[number].until = max(offset, self.periods[number].since)
            entry = {"by": by, "rule": rule, "link": number, "score": score}
            self.trace.append({"offset": offset, "action": f"{made.action}_link", **entry})


def _put_last(objects: dict[int, ObjectState], obj: ObjectState) -> None:
    objects.pop(obj.number, None)
    objects[obj.number] = obj


def _either(a: float, b: float) -> float:
    """The odds of two places add up, as they do in the loss that a span finder learns values by."""
    return 1.0 if a == 1 or b == 1 else (a + b - 2 * a * b) / (1 - a * b)


def _strings(span: Span) -> list[str]:
    """The whole string, and its first and last words. The space keeps a word apart from a whole string like it."""
    if span.kind is Kind.PRONOUN:
        return []
    words = span.key.split() or [""]
    return [span.key, " " + words[0], " " + words[-1]]
