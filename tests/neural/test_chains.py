"""The sums and best paths of chains, against enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest

from spacy_oonp.neural.chains import best_paths, marginals
from spacy_oonp.neural.decisions import IMPOSSIBLE


def random_chains(seed):
    """Chains of different lengths, in which some moves are impossible."""
    rng = np.random.default_rng(seed)
    sizes, n_states = rng.integers(1, 5, size=rng.integers(1, 5)), rng.integers(2, 5)
    scores = 2 * rng.normal(size=(sizes.sum(), n_states, n_states))
    scores[:, :, 1:][rng.random(scores[:, :, 1:].shape) < 0.2] = IMPOSSIBLE
    return scores, sizes


def every_path(scores, rows):
    """Each path's moves, as (row, state before, state after), with its score."""
    for states in product(range(scores.shape[1]), repeat=len(rows)):
        moves = tuple((row, *move) for row, move in zip(rows, pairwise((0, *states))))
        yield moves, sum(scores[move] for move in moves)


def paths_by_chain(scores, sizes):
    return [dict(every_path(scores, range(end - size, end))) for size, end in zip(sizes, np.cumsum(sizes))]


@pytest.mark.parametrize("seed", range(12))
def test_marginals_and_totals_match_enumeration(seed):
    scores, sizes = random_chains(seed)
    expected, totals = np.zeros_like(scores), []
    for paths in paths_by_chain(scores, sizes):
        totals.append(np.logaddexp.reduce(list(paths.values())))
        for moves, score in paths.items():
            expected[tuple(zip(*moves))] += np.exp(score - totals[-1])
    found, found_totals = marginals(scores, sizes)
    assert found == pytest.approx(expected)
    assert found_totals == pytest.approx(totals)


@pytest.mark.parametrize("seed", range(12))
def test_best_paths_match_enumeration(seed):
    scores, sizes = random_chains(seed)
    expected = [move for paths in paths_by_chain(scores, sizes) for move in max(paths, key=paths.get)]
    assert list(zip(range(len(scores)), *best_paths(scores, sizes))) == expected


def test_a_long_chain_with_large_scores_neither_overflows_nor_loses_probability():
    scores = 50 * np.random.default_rng(0).normal(size=(1000, 3, 3)).astype(np.float32)
    found, totals = marginals(scores, np.array([1000]))
    assert found.sum(axis=(1, 2)) == pytest.approx(1) and np.isfinite(totals).all()
