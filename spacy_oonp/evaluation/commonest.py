"""What each property would score if it always had its commonest value. One that scores no more was not learnt."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from .metrics import Comparison, Tally


def score_commonest(comparisons: Sequence[Comparison]) -> dict[str, dict[str, Any]]:
    """By Class.property, the commonest gold `value`, and the `f1` of giving it to every predicted object."""
    counts: dict[tuple[str, str], Counter[Hashable]] = defaultdict(Counter)
    spellings: dict[tuple[str, str, Hashable], str] = {}
    for node in (node for comparison in comparisons for node in comparison.gold.nodes.values()):
        for name, value in sorted(node.facts):
            key = node.identity(name, value)
            counts[node.type, name][key] += 1
            spellings.setdefault((node.type, name, key), value)
    commonest: dict[str, dict[str, Hashable]] = defaultdict(dict)
    for (type, name), own in counts.items():
        commonest[type][name] = own.most_common(1)[0][0]

    tallies = {column: Tally(gold=own.total()) for column, own in sorted(counts.items())}
    for comparison in comparisons:
        for id, node in comparison.predicted.nodes.items():
            partner = comparison.gold.nodes[comparison.pairs[id]] if id in comparison.pairs else None
            for name, key in commonest[node.type].items():
                if comparison.is_known(id, name):
                    wanted = [partner.identity(name, value) for value in partner.values_of(name)] if partner else []
                    tallies[node.type, name].add(key in wanted, 0, 1)
    return {
        f"{type}.{name}": {"value": spellings[type, name, commonest[type][name]], "f1": tally.scores()["f1"]}
        for (type, name), tally in tallies.items()
    }
