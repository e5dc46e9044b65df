"""Set the histories of predicted properties beside those of gold: what changes when, and what holds in between."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .matching import Graph
from .nodes import Entry, Fact, Node


class Change(NamedTuple):
    """A fact of the kind "change" begins an entry, and one of the kind "end" leaves the property without a value."""

    fact: Fact
    time: int


class Period(NamedTuple):
    fact: Fact
    since: int
    until: int | None


class _Track(NamedTuple):
    """One property of one object, in both records. A record that lacks the object has an empty node."""

    subject: Hashable
    name: str
    gold: Node
    predicted: Node

    @property
    def histories(self) -> tuple[list[Entry], list[Entry]]:
        return self.gold.histories.get(self.name, []), self.predicted.histories.get(self.name, [])

    def fact(self, kind: str, value: str | None = None) -> Fact:
        return Fact(kind, f"{self.gold.type}.{self.name}", self.subject, value)

    def spell_as_gold(self, value: str | None, wanted: Sequence[Entry]) -> str | None:
        """A predicted value that is right for one of these gold entries takes its spelling."""
        if value is None:
            return None
        keys = set(self.predicted.keys(self.name, value))
        named = (entry.value for entry in wanted if entry.value is not None)
        right = [other for other in named if not keys.isdisjoint(self.gold.right_keys(self.name, other))]
        return value if value in right or not right else right[0]


class Histories:
    """Only the properties whose timing gold knows are compared. `names` gives each predicted object's gold id."""

    def __init__(
        self, gold: Graph, predicted: Graph, names: Mapping[Hashable, Hashable], snapshots: Sequence[int], length: int
    ) -> None:
        self._tracks = {(track.subject, track.name): track for track in _tracks(gold, predicted, names)}
        entries = (entry for track in self._tracks.values() for entry in track.histories[0])
        own_times = {time for entry in entries for time in (entry.since, entry.until) if time is not None}
        self._times = sorted({*(snapshots or (0, *own_times)), length})

    def is_timed(self, subject: Hashable, name: str) -> bool:
        return (subject, name) in self._tracks

    def time_of(self, offset: int) -> int:
        """The first of gold's times at or after the offset."""
        return self._times[bisect_left(self._times, offset)]

    def changes(self) -> tuple[dict[Change, Entry], dict[Change, Entry]]:
        """The gold and the predicted changes, each with the entry that it begins or ends."""
        gold: dict[Change, Entry] = {}
        predicted: dict[Change, Entry] = {}
        for track in self._tracks.values():
            wanted, found = track.histories
            begun = defaultdict(list)
            for entry in wanted:
                begun[time := self.time_of(entry.since)].append(entry)
                gold[Change(track.fact("change", entry.value), time)] = entry
            for entry in found:
                time = self.time_of(entry.since)
                predicted[Change(track.fact("change", track.spell_as_gold(entry.value, begun[time])), time)] = entry
            gold.update(self._ends(track, wanted))
            predicted.update(self._ends(track, found))
        return gold, predicted

    def _ends(self, track: _Track, history: list[Entry]) -> Iterator[tuple[Change, Entry]]:
        """An entry that another follows at the same time has no end of its own."""
        beginnings = [self.time_of(entry.since) for entry in history]
        for entry, next_time in zip(history, [*beginnings[1:], None]):
            if entry.until is not None and (time := self.time_of(entry.until)) != next_time:
                yield Change(track.fact("end"), time), entry

    def periods(self) -> tuple[list[Period], list[Period]]:
        """The gold and the predicted values, cut wherever either record changes. An unnamed one has the value None."""
        gold, predicted = [], []
        for track in self._tracks.values():
            entries = (entry for history in track.histories for entry in history)
            cuts = sorted({time for entry in entries for time in (entry.since, entry.until) if time is not None})
            for since, until in zip(cuts, [*cuts[1:], None]):
                wanted, found = (_holding(history, since) for history in track.histories)
                if wanted:
                    gold.append(Period(track.fact("property", wanted.value), since, until))
                if found:
                    value = track.spell_as_gold(found.value, [wanted] if wanted else [])
                    predicted.append(Period(track.fact("property", value), since, until))
        return gold, predicted


def _holding(history: list[Entry], offset: int) -> Entry | None:
    begun = bisect_right(history, offset, key=lambda entry: entry.since)
    last = history[begun - 1] if begun else None
    return last if last and (last.until is None or offset < last.until) else None


def _tracks(gold: Graph, predicted: Graph, names: Mapping[Hashable, Hashable]) -> Iterator[_Track]:
    found = {names[id]: node for id, node in predicted.nodes.items()}
    for id, wanted in gold.nodes.items():
        node = found.pop(id, None) or Node(wanted.type)
        for name in {**wanted.histories, **node.histories}:
            # A value without a history says nothing of times, but an annotated object never had what it lacks.
            if name in wanted.histories or not (wanted.is_weak or name in wanted.values):
                yield _Track(id, name, wanted, node)
    if any(node.histories for node in gold.nodes.values()):
        for subject, node in found.items():
            if not node.is_document:  # gold that leaves out the document's object says nothing of its fields
                yield from (_Track(subject, name, Node(node.type), node) for name in node.histories)
