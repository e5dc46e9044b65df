"""Score predicted records against gold ones."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from ..errors import OonpWarning, RecordError
from ..ontology.records import Record
from ..text.keys import same_value
from .matching import Graph, Offsets, match_objects
from .weak_overlap import overlapped_values


class Fact(NamedTuple):
    """An object, a property value or a link, with objects named by their gold ids."""

    kind: str  # "object", "property" or "link"
    type: str  # the class, Class.property or the link type
    subject: Hashable
    value: Hashable = None  # a property's value or a link's target

    @property
    def objects(self) -> tuple[Hashable, ...]:
        """The objects that the fact rests on."""
        return (self.subject, self.value) if self.kind == "link" else (self.subject,)


class Comparison:
    """One predicted record beside its gold one, with their objects paired."""

    def __init__(self, gold: Record, predicted: Record, *, overlap: bool = False) -> None:
        self.snapshots = gold.snapshots or []
        self.gold = Graph.from_record(gold)
        self.predicted = Graph.from_record(predicted, list(self.gold.labels) if overlap else ())
        if overlap and gold.is_weak:
            for object_id, name, gold_value in overlapped_values(gold, predicted):
                self.predicted.nodes[object_id].values[name] = gold_value
        self.pairs = match_objects(self.gold, self.predicted)
        self.names = {id: self.pairs.get(id, ("extra", id)) for id in self.predicted.nodes}
        self._gold_names = {id: id for id in self.gold.nodes}
        for id, gold_id in self.pairs.items():
            node, wanted = self.predicted.nodes[id], self.gold.nodes[gold_id]
            if wanted.is_weak:  # what a weak record leaves out is unknown, so it cannot be wrong
                node.values = {name: value for name, value in node.values.items() if name in wanted.values}
            # A right value takes the gold spelling, so that the two facts are equal.
            for name, value in wanted.facts:
                if any(same_value(right, node.values.get(name)) for right in (value, *wanted.aliases.get(name, ()))):
                    node.values[name] = value

    def facts(self) -> tuple[set[Fact], set[Fact]]:
        """The gold and the predicted facts at the end of the text."""
        return _facts(self.gold, self._gold_names), _facts(self.predicted, self.names)

    def links_at(self, offset: int) -> tuple[set[Fact], set[Fact]]:
        return _links(self.gold, self._gold_names, offset), _links(self.predicted, self.names, offset)

    def count_steps(self) -> Iterator["Tally"]:
        """What `links_at` would count at each snapshot, found in one pass over the links' beginnings and ends."""
        holding: tuple[Counter[tuple], Counter[tuple]] = (Counter(), Counter())  # gold, predicted
        changes = []
        for side, (graph, names) in enumerate(((self.gold, self._gold_names), (self.predicted, self.names))):
            for edge in graph.edges if self.snapshots else ():
                link = (edge.type, names[edge.source], names[edge.target])
                changes.append((edge.since or 0, side, link, 1))
                if edge.until is not None:
                    changes.append((edge.until, side, link, -1))
        changes.sort(key=lambda change: change[0], reverse=True)
        counts = Tally()
        for offset in sorted(self.snapshots):
            while changes and changes[-1][0] <= offset:
                _, side, link, step = changes.pop()
                before = [links[link] > 0 for links in holding]
                holding[side][link] += step
                after = [links[link] > 0 for links in holding]
                counts.add(all(after) - all(before), after[0] - before[0], after[1] - before[1])
            yield replace(counts)

    def decisions(self) -> dict[Offsets, bool]:
        """For each gold span, whether it was rightly skipped, made a new object or assigned to an earlier one."""
        gold, predicted = _owners(self.gold), _owners(self.predicted)

        @cache
        def first_shared(wanted: _Owner, found: _Owner) -> Offsets:
            return min(wanted.spans & found.spans)

        def is_right(span: Offsets) -> bool:
            if span not in gold or span not in predicted:
                return span not in gold and span not in predicted
            wanted, found = gold[span], predicted[span]
            is_new_in_both = wanted.first == span == found.first
            return wanted.type == found.type and (is_new_in_both or first_shared(wanted, found) < span)

        return {span: is_right(span) for span in self.gold.labels}


def _links(graph: Graph, names: Mapping[Hashable, Hashable], offset: float) -> set[Fact]:
    return {
        Fact("link", edge.type, names[edge.source], names[edge.target])
        for edge in graph.edges
        if (edge.since or 0) <= offset and (edge.until is None or offset < edge.until)
    }


def _facts(graph: Graph, names: Mapping[Hashable, Hashable]) -> set[Fact]:
    facts = _links(graph, names, float("inf"))
    for id, node in graph.nodes.items():
        facts.add(Fact("object", node.type, names[id]))
        facts.update(Fact("property", f"{node.type}.{name}", names[id], value) for name, value in node.facts)
    return facts


class _Owner(NamedTuple):
    """An object, with the spans that it took as mentions or values."""

    type: str
    spans: frozenset[Offsets]
    first: Offsets


def _owners(graph: Graph) -> dict[Offsets, _Owner]:
    found = {}
    for node in graph.nodes.values():
        if spans := frozenset(node.mentions | node.sources):
            found.update(dict.fromkeys(spans, _Owner(node.type, spans, min(spans))))
    return found


@dataclass
class Tally:
    right: int = 0
    gold: int = 0
    predicted: int = 0

    def add(self, right: int, gold: int, predicted: int) -> None:
        self.right += right
        self.gold += gold
        self.predicted += predicted

    def scores(self) -> dict[str, float]:
        return {
            "p": _percent(self.right, self.predicted),
            "r": _percent(self.right, self.gold),
            "f1": _percent(2 * self.right, self.gold + self.predicted),
        }


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def score_comparisons(comparisons: Iterable[Comparison]) -> dict[str, Any]:
    """The scores over all documents, in percent. A metric that had nothing to count is left out."""
    tallies = {name: Tally() for name in ("fact", "link", "step")}
    per_type: dict[tuple[str, str], Tally] = defaultdict(Tally)
    outcomes: dict[str, list[bool]] = defaultdict(list)
    by_label: dict[str, list[bool]] = defaultdict(list)
    used_labels: set[str] = set()
    for comparison in comparisons:
        gold, predicted = comparison.facts()
        shared = gold & predicted
        sides = [Counter(fact[:2] for fact in facts) for facts in (shared, gold, predicted)]
        for kind, type in sides[1].keys() | sides[2].keys():
            counts = [side[kind, type] for side in sides]
            for tally in (per_type[kind, type], tallies["fact"], *([tallies["link"]] if kind == "link" else ())):
                tally.add(*counts)
        outcomes["ont_acc"].append(gold == predicted)
        outcomes["ont_acc_95"].append(2 * len(shared) >= 0.95 * (len(gold) + len(predicted)))
        if steps := list(comparison.count_steps()):
            for step in steps:
                tallies["step"].add(step.right, step.gold, step.predicted)
            outcomes["mdp_acc"].append(all(step.right == step.gold == step.predicted for step in steps))
        labels = comparison.gold.labels
        used_labels.update(
            labels[span] for node in comparison.gold.nodes.values() for span in node.mentions | node.sources
        )
        for span, right in comparison.decisions().items():
            by_label[labels[span]].append(right)
    # Spans whose label no gold object ever uses are always skipped, so counting them would inflate the accuracy.
    outcomes["order_acc"] = [right for label in used_labels for right in by_label[label]]

    scores: dict[str, Any] = {"docs": len(outcomes["ont_acc"])}
    scores.update({name: _percent(sum(values), len(values)) for name, values in outcomes.items() if values})
    for name, tally in tallies.items():
        if tally.gold or tally.predicted:
            scores.update({f"{name}_{key}": value for key, value in tally.scores().items()})
    scores["per_type"] = {"object": {}, "property": {}, "link": {}}
    for (kind, type), tally in sorted(per_type.items()):
        scores["per_type"][kind][type] = tally.scores() | {"support": tally.gold}
    return scores


def pair_records(gold: Iterable[Any], predicted: Iterable[Any]) -> list[tuple[Record, Record]]:
    """Pair records by id, or by position where they have none. A missing prediction counts as empty."""

    def by_id(records: Iterable[Any]) -> dict[str, Record]:
        found = {}
        for position, record in enumerate(map(Record.from_dict, records), 1):
            id = str(position if record.id is None else record.id)
            if id in found:
                raise RecordError(f"The id {id!r} is used by two records. Give each its own.")
            found[id] = record
        return found

    wanted, found = by_id(gold), by_id(predicted)
    missing, spare = [id for id in wanted if id not in found], [id for id in found if id not in wanted]
    spare_texts = {found[id].text: id for id in spare}
    for id in missing:
        if (other := spare_texts.get(wanted[id].text)) is not None:
            raise RecordError(f"The gold record {id!r} has the text of the prediction {other!r}. Give both one id.")
    if missing and spare:
        message = f"{len(missing)} gold records, such as {missing[0]!r}, have no prediction and count as missed, while"
        warnings.warn(f"{message} the prediction {spare[0]!r} has no gold. Check the ids.", OonpWarning, stacklevel=2)
    for id, record in wanted.items():
        if id in found and found[id].text != record.text:
            raise RecordError(f"The gold and the predicted record {id!r} have different texts. Check their ids.")
    return [(record, found.get(id) or Record(text=record.text)) for id, record in wanted.items()]


def score_records(gold: Iterable[Any], predicted: Iterable[Any], *, overlap: bool = False) -> dict[str, Any]:
    """Score records (or their dicts), in percent. With `overlap`, a span stands for the gold one it overlaps most."""
    return score_comparisons(Comparison(*pair, overlap=overlap) for pair in pair_records(gold, predicted))
