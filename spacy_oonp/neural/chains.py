"""Linear chains of states, as in a conditional random field. All chains of a batch lie end to end in one array.

`scores` is [rows, states, states]: by the state before a row and the state after it. Each chain begins in state 0.
"""

from collections.abc import Callable, Iterator

import numpy as np


def _columns(sizes: np.ndarray) -> Iterator[np.ndarray]:
    """The first row of every chain, then the second of those that have one, and so on."""
    starts = np.cumsum(sizes) - sizes
    return (starts[sizes > time] + time for time in range(sizes.max(initial=0)))


def _forward(scores: np.ndarray, sizes: np.ndarray, add: Callable[..., np.ndarray]) -> np.ndarray:
    """[rows, states]: the ways to come to each state before each row, added up."""
    before = np.full(scores.shape[:2], -np.inf)
    before[:, 0] = 0
    for rows in list(_columns(sizes))[1:]:
        before[rows] = add(before[rows - 1, :, None] + scores[rows - 1], axis=1)
    return before


def marginals(scores: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each move at each row, and for each chain the logarithm of the sum over its paths."""
    add = np.logaddexp.reduce
    after = np.zeros(scores.shape[:2])
    for rows in reversed(list(_columns(sizes))[1:]):
        after[rows - 1] = add(scores[rows] + after[rows, None, :], axis=2)
    through = _forward(scores, sizes, add)[:, :, None] + scores + after[:, None, :]
    totals = add(through.reshape(len(scores), -1), axis=1)
    return np.exp(through - totals[:, None, None]), totals[np.cumsum(sizes) - 1]


def best_paths(scores: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The state before each row and the state after it, on the best path of each chain."""
    through = _forward(scores, sizes, np.max)[:, :, None] + scores
    before, after = np.zeros(len(scores), dtype=np.int64), through.max(axis=1).argmax(axis=1)
    for rows in reversed(list(_columns(sizes))[1:]):
        before[rows] = after[rows - 1] = through[rows, :, after[rows]].argmax(axis=1)
    return before, after
