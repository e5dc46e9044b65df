"""How much of a score is chance: the bootstrap, which draws the documents again with replacement."""

from collections.abc import Iterable

import numpy as np

from .metrics import Comparison

DRAWS = 10, 100  # blocks, and the draws in each


def count_by_document(comparisons: Iterable[Comparison]) -> dict[str, np.ndarray]:
    """For each headline metric, [documents, 2]: what each adds to its numerator and to its denominator."""
    rows = []
    for comparison in comparisons:
        gold, predicted = comparison.facts()
        links = ({fact for fact in facts if fact.kind == "link"} for facts in (gold, predicted))
        rows.append([_f1_terms(gold, predicted), _f1_terms(*links), (gold == predicted, 1)])
    table = np.array(rows, dtype=np.int64).reshape(-1, 3, 2)
    return dict(zip(("fact_f1", "link_f1", "ont_acc"), table.transpose(1, 0, 2)))


def _f1_terms(gold: set, predicted: set) -> tuple[int, int]:
    return 2 * len(gold & predicted), len(gold) + len(predicted)


def resample(counts: np.ndarray) -> np.ndarray:
    """The score in percent on each draw. The draws depend only on the number of documents, so scores can be paired."""
    chance = np.random.default_rng(0)
    blocks = (chance.integers(len(counts), size=(DRAWS[1], len(counts))) for _ in range(DRAWS[0]))
    totals = np.concatenate([counts[drawn].sum(1) for drawn in blocks])
    return 100 * totals[:, 0] / np.maximum(totals[:, 1], 1)


def interval(counts: np.ndarray) -> list[float]:
    """The range that holds 95% of the draws' scores."""
    return np.percentile(resample(counts), [2.5, 97.5]).round(2).tolist()
