"""CoNLL F1: how well mentions are grouped into objects, whatever their classes. Objects with one mention count."""

from collections import Counter, defaultdict

import numpy as np

from .assignment import best_sparse_pairs
from .matching import Graph
from .nodes import Offsets

# Which of the measures each metric is the mean of: MUC, B-cubed, CEAF-e and the mentions alone.
METRICS = {"conll_f1": [0, 1, 2], "muc_f1": [0], "b_cubed_f1": [1], "ceaf_e_f1": [2], "mention_f1": [3]}
SHAPE = 4, 4


def count_coreference(gold: Graph, predicted: Graph) -> np.ndarray:
    """[measures, 4]: the numerator and denominator of recall, and then those of precision. They add up over texts."""
    wanted, found = ([node.mentions for node in graph.nodes.values() if node.mentions] for graph in (gold, predicted))
    shared = _shared_mentions(wanted, found)
    likeness = {(a, b): 2 * count / (len(wanted[a]) + len(found[b])) for (a, b), count in shared.items()}
    aligned = sum(likeness[pair] for pair in best_sparse_pairs(likeness, len(wanted), len(found)))
    right = shared.total()
    sides = []
    for side, clusters in enumerate((wanted, found)):
        mentions = sum(map(len, clusters))
        muc = right - len(shared), mentions - len(clusters)
        b_cubed = sum(count**2 / len(clusters[pair[side]]) for pair, count in shared.items()), mentions
        sides.append([muc, b_cubed, (aligned, len(clusters)), (right, mentions)])
    return np.hstack(sides).astype(float)


def _shared_mentions(wanted: list[set[Offsets]], found: list[set[Offsets]]) -> Counter[tuple[int, int]]:
    """For each gold and predicted cluster that have mentions in common, how many."""
    owners = defaultdict(list)  # two mentions may have the same offsets
    for column, cluster in enumerate(found):
        for span in cluster:
            owners[span].append(column)
    return Counter((row, column) for row, cluster in enumerate(wanted) for span in cluster for column in owners[span])


def mean_f1(counts: np.ndarray) -> np.ndarray:
    """From [..., measures, 4], the mean of the measures' F1 in percent."""
    recall = counts[..., 0] / np.maximum(counts[..., 1], 1)
    precision = counts[..., 2] / np.maximum(counts[..., 3], 1)
    return (200 * recall * precision / np.maximum(recall + precision, 1e-9)).mean(-1)


def score_coreference(counts: np.ndarray) -> dict[str, float]:
    """Nothing, if no gold object has a mention."""
    if not counts[:, 1].any():
        return {}
    return {name: round(float(mean_f1(counts[measures])), 2) for name, measures in METRICS.items()}
