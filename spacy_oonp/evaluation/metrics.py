"""Score predicted records against gold ones."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import OonpWarning, RecordError
from ..ontology.records import Record
from ..ontology.schema import Schema
from . import coreference
from .histories import Histories, Period
from .matching import Edge, Graph, Node, Offsets, match_objects
from .meanings import add_meanings
from .nodes import Fact as Fact
from .weak_overlap import overlapped_values
from .weak_records import lacks_places


class Comparison:
    """One predicted record beside its gold one, with their objects paired.

    The schema tells which classes stand for the document, and how to parse the values that are not yet parsed.
    """

    def __init__(self, gold: Record, predicted: Record, *, overlap: bool = False, schema: Schema | None = None) -> None:
        self.snapshots = gold.snapshots or []
        self.gold = Graph.from_record(gold)
        self.predicted = Graph.from_record(predicted, list(self.gold.labels) if overlap else ())
        self._is_weak = lacks_places(gold)
        _mark_documents([*self.gold.nodes.values(), *self.predicted.nodes.values()], schema)
        add_meanings(self.gold, gold, schema, is_gold=True)
        if any(node.meanings for node in self.gold.nodes.values()) or any(
            n.many for n in self.predicted.nodes.values()
        ):
            add_meanings(self.predicted, predicted, schema, is_gold=False)
        if overlap and self._is_weak:
            for object_id, name, position, gold_value in overlapped_values(gold, predicted, schema):
                self.predicted.nodes[object_id].set_value(name, position, gold_value)
        self.pairs = match_objects(self.gold, self.predicted)
        self.names = {id: self.pairs.get(id, ("extra", id)) for id in self.predicted.nodes}
        self._gold_names = {id: id for id in self.gold.nodes}
        for id, node in self.predicted.nodes.items():
            node.values = {name: value for name, value in node.values.items() if self.is_known(id, name)}
            node.many = {name: values for name, values in node.many.items() if self.is_known(id, name)}
            _spell_as_gold(node, self.gold.nodes[self.pairs[id]] if id in self.pairs else Node(node.type))
        self.histories = Histories(self.gold, self.predicted, self.names, self.snapshots, len(gold.text))

    def is_known(self, id: Hashable, name: str) -> bool:
        """Whether gold tells of this property of a predicted object. What a weak record leaves out cannot be wrong."""
        if id not in self.pairs:
            return not (self._is_weak and self.predicted.nodes[id].is_document)
        wanted = self.gold.nodes[self.pairs[id]]
        return not wanted.is_weak or name in wanted.values or name in wanted.many

    def facts(self) -> tuple[set[Fact], set[Fact]]:
        """The gold and the predicted facts at the end of the text."""
        return _facts(self.gold, self._gold_names), _facts(self.predicted, self.names)

    def given_facts(self) -> set[Fact]:
        """The predicted facts that the pipeline was given, and did not have to find."""
        facts = set()
        for id, node in self.predicted.nodes.items():
            if node.given is not None:
                if not node.is_document:
                    facts.add(Fact("object", node.type, self.names[id]))
                values = ((name, value) for name, value in node.facts if name in node.given)
                facts.update(Fact("property", f"{node.type}.{name}", self.names[id], value) for name, value in values)
        return facts

    def count_coreference(self) -> np.ndarray:
        """A weak record does not say which mentions belong together, so it adds nothing."""
        if self._is_weak and not any(node.mentions for node in self.gold.nodes.values()):
            return np.zeros(coreference.SHAPE)
        return coreference.count_coreference(self.gold, self.predicted)

    def links_at(self, offset: int) -> tuple[set[Fact], set[Fact]]:
        return _links(self.gold, self._gold_names, offset), _links(self.predicted, self.names, offset)

    def count_steps(self) -> Iterator["Tally"]:
        """Count the links and changing values at each snapshot, in one pass over their beginnings and ends."""
        if not self.snapshots:
            return
        holding: tuple[Counter[Fact], Counter[Fact]] = (Counter(), Counter())  # gold, predicted
        changes = []
        sides = zip((self.gold, self.predicted), (self._gold_names, self.names), self.histories.periods())
        for side, (graph, names, values) in enumerate(sides):
            links = (Period(_link(edge, names), edge.since or 0, edge.until) for edge in graph.edges)
            for fact, since, until in (*links, *values):
                changes.append((since, side, fact, 1))
                if until is not None:
                    changes.append((until, side, fact, -1))
        changes.sort(key=lambda change: change[0], reverse=True)
        counts = Tally()
        for offset in sorted(self.snapshots):
            while changes and changes[-1][0] <= offset:
                _, side, fact, step = changes.pop()
                before = [facts[fact] > 0 for facts in holding]
                holding[side][fact] += step
                after = [facts[fact] > 0 for facts in holding]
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


def _mark_documents(nodes: list[Node], schema: Schema | None) -> None:
    """A weak record need not say that an object is the document's."""
    classes = {node.type for node in nodes if node.is_document}
    classes.update(name for name, spec in (schema.objects if schema else {}).items() if spec.document)
    for node in nodes:
        node.is_document = node.type in classes


def _spell_as_gold(node: Node, wanted: Node) -> None:
    """A right value takes the gold spelling, so that the two facts are equal. Equal wrong values become one too."""
    for name in (*node.values, *node.many):
        right = {key: value for value in wanted.values_of(name) for key in wanted.right_keys(name, value)}
        right |= {wanted.keys(name, value)[0]: value for value in wanted.values_of(name)}  # before another's alias
        wrong: dict[Hashable, str] = {}
        for position, value in enumerate(node.values_of(name)):
            matches = [right[key] for key in node.keys(name, value) if key in right]
            spelling = matches[0] if matches else wrong.setdefault(node.identity(name, value), value)
            node.set_value(name, position, spelling)


def _link(edge: Edge, names: Mapping[Hashable, Hashable]) -> Fact:
    return Fact("link", edge.type, names[edge.source], names[edge.target])


def _links(graph: Graph, names: Mapping[Hashable, Hashable], offset: float) -> set[Fact]:
    return {
        _link(edge, names)
        for edge in graph.edges
        if (edge.since or 0) <= offset and (edge.until is None or offset < edge.until)
    }


def _facts(graph: Graph, names: Mapping[Hashable, Hashable]) -> set[Fact]:
    facts = _links(graph, names, float("inf"))
    for id, node in graph.nodes.items():
        if not node.is_document:  # every document has that one, so it says nothing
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
        if not node.is_document and (spans := frozenset(node.mentions | node.sources)):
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
    tallies = {name: Tally() for name in ("fact", "link", "step", "change")}
    clusters = np.zeros(coreference.SHAPE)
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
        wanted, found = comparison.histories.changes()
        tallies["change"].add(len(wanted.keys() & found.keys()), len(wanted), len(found))
        clusters += comparison.count_coreference()
        labels = comparison.gold.labels
        used_labels.update(labels[span] for span in _owners(comparison.gold))
        for span, right in comparison.decisions().items():
            by_label[labels[span]].append(right)
    # Spans whose label no gold object ever uses are always skipped, so counting them would inflate the accuracy.
    outcomes["order_acc"] = [right for label in used_labels for right in by_label[label]]

    scores: dict[str, Any] = {"docs": len(outcomes["ont_acc"])}
    scores.update({name: _percent(sum(values), len(values)) for name, values in outcomes.items() if values})
    if not tallies["change"].gold:
        del tallies["change"]
    for name, tally in tallies.items():
        if tally.gold or tally.predicted:
            scores.update({f"{name}_{key}": value for key, value in tally.scores().items()})
    scores.update(coreference.score_coreference(clusters))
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


def score_records(
    gold: Iterable[Any], predicted: Iterable[Any], *, overlap: bool = False, schema: Schema | None = None
) -> dict[str, Any]:
    """Score records (or their dicts), in percent. With `overlap`, a span stands for the gold one it overlaps most.

    With a schema, the values of weak gold are parsed, so that 2001-04-18 is equal to "18 April 2001".
    """
    pairs = pair_records(gold, predicted)
    return score_comparisons(Comparison(*pair, overlap=overlap, schema=schema) for pair in pairs)
