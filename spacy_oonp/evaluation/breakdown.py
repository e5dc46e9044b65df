"""What `oonp evaluate` adds to the scores: the changes of each property, and the facts that were given."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from .metrics import Comparison, Tally


def score_changes(comparisons: Iterable[Comparison]) -> dict[str, dict[str, float]]:
    """By Class.property, the precision, recall and F1 of its changes, and how many gold has."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for comparison in comparisons:
        gold, predicted = comparison.histories.changes()
        for change in gold.keys() | predicted.keys():
            tallies[change.fact.type].add(change in gold and change in predicted, change in gold, change in predicted)
    return {name: tally.scores() | {"support": tally.gold} for name, tally in sorted(tallies.items())}


def describe_given(comparisons: Iterable[Comparison]) -> dict[str, Any]:
    """How many facts were given, in all and by class or property, and the fact F1 of the others if there are any."""
    counts: Counter[str] = Counter()
    rest = Tally()
    for comparison in comparisons:
        given = comparison.given_facts()
        gold, predicted = (facts - given for facts in comparison.facts())
        counts.update(fact.type for fact in given)
        rest.add(len(gold & predicted), len(gold), len(predicted))
    without = rest.scores()["f1"] if rest.gold or rest.predicted else None
    return {"count": counts.total(), "per_type": dict(sorted(counts.items())), "fact_f1_without": without}
