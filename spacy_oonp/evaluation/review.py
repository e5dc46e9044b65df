"""Find the documents that a person should check first."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from ..ontology.ontology import Ontology
from ..ontology.records.derived import entries_of
from ..values.parsing import text_of
from .missing import Habits, count_facts

SAMPLE = 2000  # this many documents, from the start of a file, show what is usual
DOUBT_KEY = "oonp_doubt"


class _Scored(NamedTuple):
    ontology: Ontology
    expected_errors: float  # the sum of 1 - score
    facts: int
    weakest: str
    weakest_score: float


class Doubt(_Scored):
    """How unsure the reader is of one document. `missed` is an attribute, and is not part of the tuple."""

    missed: float = 0.0  # facts that are probably in the text, and not in the record

    @property
    def total(self) -> float | None:
        """What documents are ranked by. A record with facts but no scores, such as a gold one, has no rank."""
        found_nothing = self.is_empty and self.ontology.get("objects") is not None
        return self.expected_errors + self.missed if self.facts or found_nothing else None

    @property
    def is_empty(self) -> bool:
        return not count_facts(self.ontology) or (not self.facts and _has_only_given(self.ontology))

    def to_record(self) -> dict[str, Any]:
        """The record with its estimate, which a selection of documents is too small and too unusual to make again."""
        return {**self.ontology, DOUBT_KEY: {"expected_errors": self.expected_errors, "missed": self.missed}}


def least_certain(records: Iterable[Any], limit: int = 20) -> list[Doubt]:
    """The records with the most expected errors and missed facts, most first. Gold records have no rank."""
    return greatest_doubts(assess(records), limit)


def greatest_doubts(doubts: Iterable[Doubt], limit: int) -> list[Doubt]:
    ranked = (doubt for doubt in doubts if doubt.total is not None)
    return heapq.nlargest(limit, ranked, key=lambda doubt: doubt.total or 0)


def assess(records: Iterable[Any]) -> Iterator[Doubt]:
    """The doubt about each record, in their own order."""
    rest = map(Ontology.from_dict, records)
    if first := list(islice(rest, SAMPLE)):
        habits = Habits(first)
        yield from (_doubt(ontology, habits) for ontology in chain(first, rest))


def _doubt(ontology: Ontology, habits: Habits) -> Doubt:
    scored = [(score, fact) for score, fact in _facts(ontology) if score is not None]
    score, fact = min(scored, default=(0.0, "nothing was found"))
    doubt = Doubt(ontology, sum(1 - score for score, _ in scored), len(scored), fact, score)
    match ontology.get(DOUBT_KEY):
        # Other expected errors show that the text has been parsed again or corrected since the estimate was stored.
        case {"expected_errors": doubt.expected_errors, "missed": float(missed) | int(missed)}:
            doubt.missed = missed
        case _:
            doubt.missed = habits.missed(ontology)
    return doubt


def _has_only_given(ontology: Ontology) -> bool:
    """Whether a pipeline was given objects to follow, and found no change or other fact about them."""
    found = [obj for obj in ontology.get("objects") or () if not obj.get("document")]
    properties = (prop for obj in ontology.get("objects") or () for prop in (obj.get("properties") or {}).values())
    has_facts = ontology.get("links") or any(prop.get("history") or "mention" in prop for prop in properties)
    return bool(found) and all(obj.get("given") for obj in found) and not has_facts


def _facts(ontology: Ontology) -> Iterator[tuple[float | None, str]]:
    for data in ontology.get("objects") or ():
        obj = ontology.object(data["id"])
        if not data.get("document"):
            yield obj.score, str(obj) if obj.event is not None else f"{obj.type} {obj}"
        for name, prop in (data.get("properties") or {}).items():
            if history := prop.get("history"):  # the value at the end is one of these
                for entry in history:
                    value = text_of(ontology, entry) or "(unnamed)"
                    yield entry.get("score"), f"{name}({obj}) = {value} from {entry['since']}"
            else:
                for entry in entries_of(prop):
                    yield entry.get("score"), f"{name}({obj}) = {text_of(ontology, entry)}"
    for link in ontology.links(ended=True):
        yield link.score, str(link)
