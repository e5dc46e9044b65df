"""Turn the reader's probabilities into scores that say how often a fact is right (Platt scaling, by kind of fact)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from math import exp, log
from typing import Any, NamedTuple

from ..errors import RecordError
from ..ontology.records import Record
from ..ontology.records.derived import entries_of
from ..ontology.schema import Schema
from .metrics import Comparison, Fact, pair_records

KINDS = ("object", "event", "property", "link", "change")
MARGIN = 0.0005  # scores have three decimals, so 1 stands for anything above 1 - MARGIN

Curves = Mapping[str, Sequence[float]]  # by kind, the slope and the shift of the log odds


class Outcome(NamedTuple):
    score: float
    right: bool


def fact_outcomes(
    gold: Iterable[Record], predicted: Iterable[Record], *, overlap: bool = False, schema: Schema | None = None
) -> tuple[dict[str, list[Outcome]], dict[str, int]]:
    """For each kind of fact, give the outcomes of the predicted facts and the number of gold facts.

    What the pipeline was given counts in neither. A property that changes counts by the entries of its history.
    """
    outcomes: dict[str, list[Outcome]] = {kind: [] for kind in KINDS}
    support = dict.fromkeys(KINDS, 0)
    pairs = pair_records(gold, predicted)
    objects = (obj for pair in pairs for record in pair for obj in record.objects or ())
    event_classes = {obj.type for obj in objects if obj.event is not None}
    for wanted, found in pairs:
        comparison = Comparison(wanted, found, overlap=overlap, schema=schema)
        truth = comparison.facts()[0]
        scored = dict(_scored_facts(found, comparison))
        given = {fact for fact, score in scored.items() if score is None}
        changing = _changing_properties(comparison)
        for fact in truth - given:
            if fact.kind != "property" or fact.type not in changing:
                support[_kind(fact, event_classes)] += 1
            elif not comparison.histories.is_timed(fact.subject, changing[fact.type]):
                support["change"] += 1
        support["change"] += sum(change.fact.kind == "change" for change in comparison.histories.changes()[0])
        for fact, score in scored.items():
            if score is not None:
                outcomes[_kind(fact, event_classes)].append(Outcome(score, fact in truth))
        outcomes["change"] += _change_outcomes(found, comparison, truth)
    return outcomes, support


def _changing_properties(comparison: Comparison) -> dict[str, str]:
    """Their names, by Class.property."""
    nodes = (node for graph in (comparison.gold, comparison.predicted) for node in graph.nodes.values())
    return {f"{node.type}.{name}": name for node in nodes for name in node.histories}


def _change_outcomes(record: Record, comparison: Comparison, truth: Set[Fact]) -> Iterator[Outcome]:
    """An entry is right if gold has its value at its time. Where gold has no times, only the last can be judged."""
    gold, predicted = comparison.histories.changes()
    for change, entry in predicted.items():
        if change.fact.kind == "change":
            yield Outcome(_required(entry.score, record, change.fact.type), change in gold)
    for id, node in comparison.predicted.nodes.items():
        for name, history in node.histories.items():
            fact = Fact("property", f"{node.type}.{name}", comparison.names[id], node.values.get(name))
            if history and fact.value is not None and not comparison.histories.is_timed(fact.subject, name):
                yield Outcome(_required(history[-1].score, record, fact.type), fact in truth)


def _required(score: float | None, record: Record, type: str) -> float:
    if score is None:
        raise RecordError(f"Record {record.id!r}: a {type} has no score. Give a trained pipeline's output.")
    return score


def _kind(fact: Fact, event_classes: set[str]) -> str:
    return "event" if fact.kind == "object" and fact.type in event_classes else fact.kind


def _scored_facts(record: Record, comparison: Comparison) -> Iterator[tuple[Fact, float | None]]:
    """The predicted facts that hold at the end of the text, named as the metrics name them, but for changing values.

    A given object or value has the score None. Events, copied values and links are never given, so they need one.
    """
    names = comparison.names
    for obj in record.objects or ():
        node = comparison.predicted.nodes[obj.id]
        if not node.is_document:
            score = obj.score if obj.event is None else _required(obj.score, record, obj.type)
            yield Fact("object", obj.type, names[obj.id]), score
        for name, prop in (obj.properties or {}).items():
            if prop.history is not None:
                continue
            # Of two values that are one fact, the later counts, so the surer comes last.
            for entry, value in sorted(zip(prop.entries, node.values_of(name)), key=lambda pair: pair[0].score or 0):
                fact = Fact("property", f"{obj.type}.{name}", names[obj.id], value)
                yield fact, entry.score if entry.mention is None else _required(entry.score, record, fact.type)
    for link in record.links or ():
        if link.until is None:
            fact = Fact("link", link.type, names[link.source], names[link.target])
            yield fact, _required(link.score, record, link.type)


def fit_curve(outcomes: Sequence[Outcome]) -> list[float]:
    """Fit a slope and a shift. With few outcomes, a prior keeps scores as they are. Their order never changes."""
    import numpy as np
    from scipy.optimize import minimize

    odds = np.array([_log_odds(score) for score, _ in outcomes])
    signs = np.array([1 if right else -1 for _, right in outcomes])

    def loss(curve: np.ndarray) -> float:
        slope, shift = curve
        return np.logaddexp(0, -signs * (slope * odds + shift)).sum() + (slope - 1) ** 2 + shift**2

    return minimize(loss, [1.0, 0.0], bounds=[(0.1, 3), (-10, 10)]).x.round(4).tolist()


def rescore(record: dict[str, Any], curves: Curves) -> None:
    """Pass the scores of an output record through the curves. Its actions keep the reader's own probabilities."""
    properties = [prop for obj in record["objects"] for prop in obj.get("properties", {}).values()]
    values = [entry for prop in properties if "history" not in prop for entry in entries_of(prop)]
    # The value at the end has the score of its entry, so it goes through the same curve.
    changes = [entry for prop in properties if "history" in prop for entry in (prop, *prop["history"])]
    objects = [obj for obj in record["objects"] if "event" not in obj and not obj.get("document")]
    events = [obj for obj in record["objects"] if "event" in obj]
    for kind, facts in zip(KINDS, (objects, events, values, record["links"], changes)):
        if kind not in curves:  # a saved pipeline may have none for changes
            continue
        slope, shift = curves[kind]
        for fact in facts:
            if "score" in fact:
                fact["score"] = _through_curve(fact["score"], slope, shift)


@lru_cache(maxsize=1 << 13)  # scores have three decimals, so the same ones recur
def _through_curve(score: float, slope: float, shift: float) -> float:
    return round(1 / (1 + exp(-slope * _log_odds(score) - shift)), 3)


def _log_odds(score: float) -> float:
    score = min(max(score, MARGIN), 1 - MARGIN)
    return log(score / (1 - score))
