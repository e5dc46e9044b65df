"""The symbolic part of the carry-on memory: what the reader has built so far, and how it came to be."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from .anchors import Anchors
from .document import Document, Span
from .links import Change, Links
from .rules import make_change


class Value(NamedTuple):
    text: str
    mention: int | None
    score: float | None


@dataclass(slots=True)
class ObjectState:
    """An object as far as it has been read."""

    number: int
    type_id: int
    score: float | None
    id_sources: frozenset[str] = frozenset()  # those of its mentions' identities
    probability: float = 0.0  # that it is there at all, by what the earlier stages made of its spans
    is_faint: bool = True  # whether all of its spans are
    steps: list[int] = field(default_factory=list)
    keys: dict[str, None] = field(default_factory=dict)
    events: set[int] = field(default_factory=set)
    properties: dict[str, list[Value]] = field(default_factory=dict)  # one value each, unless it takes many

    def may_take(self, span: Span) -> bool:
        """For a span that has no owner yet: false if an earlier component has given the two different ids."""
        return not span.identity or self.id_sources.isdisjoint(span.identity.sources)


@dataclass(slots=True)
class Period:
    """A link, from the change that made it to the one that ended it."""

    change: Change
    since: int
    score: float | None
    evidence: tuple[int, ...]  # steps
    until: int | None = None


class State:
    def __init__(self, document: Document) -> None:
        self.source = document  # which several states may share
        self.anchors = Anchors(document) if document.is_open else None
        self.document = self.anchors.document if self.anchors else document
        self.action_space = document.action_space
        self.objects: list[ObjectState] = []
        self.touched: list[ObjectState | None] = []  # for each step taken; None where it was skipped
        self.periods: list[Period] = []
        self.trace: list[dict[str, Any]] = []
        self.event_objects: dict[int, ObjectState] = {}
        self._known: dict[tuple[int, Hashable], ObjectState] = {}  # by class and the key of an identity
        self._classes: list[str] = []
        self.links = Links(self.action_space.schema, self._classes)
        self._open: dict[tuple[str, int, int], int] = {}
        self._recent: list[dict[int, ObjectState]] = [{} for _ in self.action_space.classes]
        self._by_string: dict[tuple[int, str], dict[int, ObjectState]] = defaultdict(dict)

    @property
    def is_read(self) -> bool:
        return len(self.touched) == len(self.document.steps)

    def recent(self, type_id: int) -> list[ObjectState]:
        """The last objects of a class that were touched, latest first."""
        return list(islice(reversed(self._recent[type_id].values()), self.action_space.settings.recent))

    def owner(self, span: Span) -> ObjectState | None:
        """The object that a span has to join: the one with its event index, or with its identity."""
        if span.is_event:
            return None if self.anchors else self.event_objects.get(span.event)
        if identity := span.identity:
            return next(filter(None, (self._known.get((type_id, identity.key)) for type_id in span.type_ids)), None)
        return None

    def candidates(self, span: Span, type_id: int) -> list[ObjectState]:
        """The objects that a span may be assigned to. Their number is bounded, so reading takes linear time."""
        settings = self.action_space.settings
        if self.action_space.classes[type_id] in settings.unassigned:
            return []
        found = self.recent(type_id)
        if len(self._recent[type_id]) > len(found):
            for string in _strings(span):
                found += islice(reversed(self._by_string[type_id, string].values()), settings.matches)
            found = list({obj.number: obj for obj in found}.values())
        return [obj for obj in found if obj.may_take(span)] if span.identity else found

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
        self.assign(obj, score)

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
        obj.keys[span.key] = None
        obj.events.add(span.event)
        self.touched.append(obj)
        if span.is_event:
            self.event_objects[span.event] = obj
        elif span.identity:
            obj.id_sources |= span.identity.sources
            self._known[obj.type_id, span.identity.key] = obj
        for index in (self._recent[obj.type_id], *(self._by_string[obj.type_id, string] for string in _strings(span))):
            index.pop(obj.number, None)
            index[obj.number] = obj
        if self.anchors:
            self.anchors.prepare(len(self.touched))

    def update(self, obj: ObjectState, name: str, source: Span | str, score: float | None) -> None:
        """Give a property a value: a span's text, or one of a category's."""
        offset = self.document.steps[obj.steps[0]].offset
        if isinstance(source, str):
            value = Value(source, None, score)
        else:
            value, offset = Value(self.document.text_of(source), source.mention, score), max(offset, source.end)
        obj.properties.setdefault(name, []).append(value)
        entry = {"mention": value.mention, "object": obj.number, "property": name, "score": score}
        self.trace.append({"offset": offset, "action": "update", **entry})

    def change_link(self, change: Change, score: float | None, evidence: tuple[int, int]) -> None:
        """Make a change, and whatever the reasoner adds. It takes place at the later of the two evidence steps."""
        steps = self.document.steps
        for made, by, rule in make_change(change, self.links, self.action_space.rules):
            ends = self.objects[made.source], self.objects[made.target]
            offset = steps[max(*evidence, *(end.steps[0] for end in ends))].offset
            if made.action == "new":
                number = self._open[made[1:]] = len(self.periods)
                self.periods.append(Period(made, offset, score, evidence))
            else:
                number = self._open.pop(made[1:])
                offset = self.periods[number].until = max(offset, self.periods[number].since)
            entry = {"by": by, "rule": rule, "link": number, "score": score}
            self.trace.append({"offset": offset, "action": f"{made.action}_link", **entry})


def _either(a: float, b: float) -> float:
    """The odds of two places add up, as they do in the loss that a span finder learns values by."""
    return 1.0 if max(a, b) == 1 else (a + b - 2 * a * b) / (1 - a * b)


def _strings(span: Span) -> list[str]:
    """The whole string, and its first and last words. The space keeps a word apart from a whole string like it."""
    words = span.key.split() or [""]
    return [span.key, " " + words[0], " " + words[-1]]
