"""How much of a score is chance: the bootstrap, which draws the documents again with replacement."""

from collections.abc import Iterable, Set

import numpy as np

from . import coreference
from .metrics import Comparison

DRAWS = 10, 100  # blocks, and the draws in each
_RATIOS = ("fact_f1", "link_f1", "ont_acc", "change_f1")


def count_by_document(comparisons: Iterable[Comparison]) -> dict[str, np.ndarray]:
    """For each headline metric, [documents, 2]: what each adds to its numerator and to its denominator.

    The metrics of coreference are no ratios, and have [documents, measures, 4]. `resample` takes both forms. Every
    metric is there, and scores 0 if it had nothing to count.
    """
    rows, clusters = [], []
    for comparison in comparisons:
        gold, predicted = comparison.facts()
        links = ({fact for fact in facts if fact.kind == "link"} for facts in (gold, predicted))
        changes = (side.keys() for side in comparison.histories.changes())
        rows.append([_f1_terms(gold, predicted), _f1_terms(*links), (gold == predicted, 1), _f1_terms(*changes)])
        clusters.append(comparison.count_coreference())
    ratios = np.array(rows, dtype=np.int64).reshape(-1, len(_RATIOS), 2)
    measures = np.array(clusters).reshape(-1, *coreference.SHAPE)
    counts = dict(zip(_RATIOS, ratios.transpose(1, 0, 2)))
    return counts | {name: measures[:, own] for name, own in coreference.METRICS.items()}


def _f1_terms(gold: Set, predicted: Set) -> tuple[int, int]:
    return 2 * len(gold & predicted), len(gold) + len(predicted)


def resample(counts: np.ndarray) -> np.ndarray:
    """The score in percent on each draw. The draws depend only on the number of documents, so scores can be paired."""
    chance = np.random.default_rng(0)
    blocks = (chance.integers(len(counts), size=(DRAWS[1], len(counts))) for _ in range(DRAWS[0]))
    totals = np.concatenate([counts[drawn].sum(1) for drawn in blocks])
    if counts.ndim == 3:
        return coreference.mean_f1(totals)
    return 100 * totals[:, 0] / np.maximum(totals[:, 1], 1)


def interval(counts: np.ndarray) -> list[float]:
    """The range that holds 95% of the draws' scores."""
    return np.percentile(resample(counts), [2.5, 97.5]).round(2).tolist()
