"""Choose the best one-to-one pairs of rows and columns."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

MAX_CELLS = 4_000_000  # a larger table is solved in parts, since nearly all of it is empty

Cell = tuple[int, int]


def best_pairs(table: np.ndarray) -> list[Cell]:
    """The one-to-one (row, column) pairs with the highest total, leaving out those that score nothing."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and prediction never needs it

    rows, columns = linear_sum_assignment(table, maximize=True)
    return [(row, column) for row, column in zip(rows.tolist(), columns.tolist()) if table[row, column] > 0]


def best_sparse_pairs(scores: Mapping[Cell, float], height: int, width: int) -> list[Cell]:
    """The same as `best_pairs`, for a table of which only the cells above zero are given."""
    if not scores:
        return []
    if height * width <= MAX_CELLS:
        return _solve(scores, list(range(height)), list(range(width)))
    pairs = []
    for part in _unconnected_parts(scores, height, width):
        rows, columns = (sorted(set(ends)) for ends in zip(*part))
        pairs += list(part) if len(part) == 1 else _solve(part, rows, columns)
    return sorted(pairs)


def _solve(scores: Mapping[Cell, float], rows: list[int], columns: list[int]) -> list[Cell]:
    cells = np.array(list(scores))
    table = np.zeros((len(rows), len(columns)))
    table[np.searchsorted(rows, cells[:, 0]), np.searchsorted(columns, cells[:, 1])] = list(scores.values())
    return [(rows[row], columns[column]) for row, column in best_pairs(table)]


def _unconnected_parts(scores: Mapping[Cell, float], height: int, width: int) -> list[dict[Cell, float]]:
    """Groups of cells that share no row or column, so that a choice in one cannot affect another."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    rows, columns = np.array(list(scores)).T
    graph = coo_matrix((np.ones(len(rows)), (rows, height + columns)), shape=(height + width, height + width))
    part_of = connected_components(graph, directed=False)[1].tolist()
    parts: dict[int, dict[Cell, float]] = defaultdict(dict)
    for cell, score in scores.items():
        parts[part_of[cell[0]]][cell] = score
    return list(parts.values())
