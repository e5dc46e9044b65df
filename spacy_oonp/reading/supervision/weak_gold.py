"""Find in the text what a weak record only names. What is ambiguous or absent stays unknown."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from ...evaluation.assignment import best_pairs
from ...ontology.records import Record
from ...text.keys import words_key
from ..document import Document
from ..spans import Span
from .gold import NOBODY, NOT_NEW, UNKNOWN, Gold, place_annotated
from .located import is_located, mark_unlabelled_as_unknown


def place(record: Record, document: Document) -> Gold:
    """Lay any gold record over a document. `counts` says how many weak values were matched, ambiguous or absent."""
    gold = place_annotated(record, document, is_partial=is_located(record))
    if is_located(record):
        mark_unlabelled_as_unknown(gold, document)
    elif record.is_weak:
        gold.is_weak = True
        _Placer(gold, document).run()
    return gold


class _Placer:
    def __init__(self, gold: Gold, document: Document) -> None:
        self.gold, self.document = gold, document
        action_space = document.action_space
        self.type_ids = [action_space.classes.index(name) for name in gold.classes]
        weak = [n for n, obj in enumerate(gold.record.objects or ()) if obj.is_weak]
        self.events = [n for n in weak if action_space.specs[self.type_ids[n]].event]
        self.entities = [
            n for n in weak if n not in self.events and self.type_ids[n] not in action_space.document_classes
        ]
        self.neighbours: dict[int, set[int]] = defaultdict(set)
        for _, source, target in gold.periods:
            self.neighbours[source].add(target)
            self.neighbours[target].add(source)
        self.names: dict[int, set[str]] = defaultdict(set)  # texts copied from an object's own mentions
        self.values: dict[int, list[Span]] = defaultdict(list)  # spans that its other texts may be copied from
        for n in weak:
            for name, wanted in gold.properties[n].items():
                spec = action_space.specs[self.type_ids[n]].properties[name]
                if wanted.values and spec.labels:
                    found = [span for span in document.values if wanted.is_met_by(span)]
                    self.values[n] += found
                    gold.counts[("absent", "matched", "ambiguous")[min(len(found), 2)]] += 1
                elif spec.type == "text":
                    self.names[n].update(map(words_key, wanted.values))
        free = [i for i, owner in enumerate(gold.owners) if owner == NOBODY]
        self.steps = {
            n: [
                i
                for i in free
                if document.steps[i].key in self.names[n] and self.type_ids[n] in document.steps[i].type_ids
            ]
            for n in self.entities
        }
        self.free = free
        self.ordinals = {owner: span.event for owner, span in zip(gold.owners, document.steps) if span.is_event}
        self.triggers = defaultdict(set)
        for span in document.events:
            if not span.is_passage:
                self.triggers[span.sentence].add(span.event)

    def run(self) -> None:
        self._place_events()
        rivals = defaultdict(list)
        for n in self.entities:
            rivals[self.type_ids[n], frozenset(self.names[n])].append(n)
        for group in rivals.values():
            self._place_entities(group)
        gold, placed = self.gold, set(self.gold.owners)
        lost = [n for n in self.entities + self.events if n not in placed]
        for n in self.entities:
            gold.counts["matched" if n in placed else "ambiguous" if self.steps[n] else "absent"] += len(self.names[n])
        gold.is_complete = not lost
        for i in self.free:
            span = self.document.steps[i]
            if gold.owners[i] == NOBODY:
                # An object whose name is not in the text may begin at any span of its class.
                # One whose name is ambiguous may begin only at a span with that name.
                may_begin = any(
                    i in self.steps[n] if self.steps.get(n) else self.type_ids[n] in span.type_ids for n in lost
                )
                gold.owners[i] = UNKNOWN if may_begin or span.mention is None else NOT_NEW

    def _around(self, span: Span) -> set[int]:
        """The events that a span lies in, or whose triggers share its sentence."""
        return {span.event} if span.event >= 0 else self.triggers[span.sentence]

    def _place_events(self) -> None:
        """An event goes where its objects' names and values are. One that occurs in few events counts more."""
        steps = self.document.steps
        openings = {steps[i].event: i for i in reversed(self.free) if steps[i].is_event}
        ordinals = sorted(openings)
        table = np.zeros((len(self.events), len(ordinals)))
        for row, event in enumerate(self.events):
            clues = [self.values[event]]
            for n in self.neighbours[event]:
                clues += [[steps[i] for i in self.steps.get(n, ())], self.values[n]]
            for spans in clues:
                seen = {ordinal for span in spans for ordinal in self._around(span)}
                table[row] += [(ordinal in seen) / (len(seen) or 1) for ordinal in ordinals]
            table[row] += 1e-6  # so that the last event left takes the last place left
            table[row] *= [self.type_ids[event] in steps[openings[ordinal]].type_ids for ordinal in ordinals]
        pairs = best_pairs(table)
        tied = set()
        for (a, i), (b, j) in combinations(pairs, 2):
            swappable = abs(table[a, i] + table[b, j] - table[a, j] - table[b, i]) < 1e-9
            if swappable and self._content(self.events[a]) != self._content(self.events[b]):
                tied |= {a, b}
        for row, column in pairs:
            if row not in tied:
                self.ordinals[self.events[row]] = ordinals[column]
                for i in self.free:
                    if steps[i].is_event and steps[i].event == ordinals[column]:
                        self.gold.owners[i] = self.events[row]

    def _content(self, n: int) -> Counter:
        """What tells an object from another with the same name: its values, and its links with those of their ends."""

        def values(m: int) -> frozenset:
            return frozenset(self.gold.properties[m].items())

        links = [(name, a == n, b if a == n else a) for name, a, b in self.gold.periods if n in (a, b)]
        return Counter([values(n), *((name, out, values(m), self.ordinals.get(m)) for name, out, m in links)])

    def _place_entities(self, group: list[int]) -> None:
        """Objects of one class and name share out its mentions, by their events and then by their values."""
        spans, owners = self.document.steps, self.gold.owners
        steps = [i for i in self.steps[group[0]] if owners[i] == NOBODY]
        homes = {n: {self.ordinals[m] for m in self.neighbours[n] if m in self.ordinals} for n in group}
        at_home = {i: [n for n in group if homes[n] & self._around(spans[i])] for i in steps}
        table = np.zeros((len(group), len(steps)))
        for row, n in enumerate(group):
            for column, i in enumerate(steps):
                gap = min((abs(value.start - spans[i].end) for value in self.values[n]), default=np.inf)
                nearness = 1 / (10 + gap) if len(at_home[i]) > 1 or not homes[n] else 0
                table[row, column] = (n in at_home[i]) + nearness + 1e-6 / (1 + column)
        interchangeable = all(self._content(n) == self._content(group[0]) for n in group[1:])
        for row, column in best_pairs(table):
            if interchangeable or table[row, column] > 1e-6:
                owners[steps[column]] = group[row]
        others = [name for n in self.entities if n not in group for name in self.names[n]]
        for i in steps:
            if len(group) == 1 and not any(spans[i].key in name for name in others):
                is_elsewhere = homes[group[0]] and spans[i].event >= 0 and not at_home[i]
                at_home[i] = [] if is_elsewhere else group
            if owners[i] == NOBODY and len(at_home[i]) == 1:
                owners[i] = at_home[i][0]
