"""Features reach the network as bits: one for each threshold that a value reaches."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import starmap
from operator import itemgetter
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from ..layers import to_device_of

SHARES = (0.2, 0.35, 0.5, 0.65, 0.8, 1)
COUNTS = (1, 2, 3, 5, 9)


class Feature(NamedTuple):
    needs: str  # the groups that must all be in `model.features`, with spaces between
    cuts: Sequence[float] = (1,)


Table = Mapping[str, Feature]  # by name
Values = dict[str, Any]  # by name: a number, or an array of them
Row = tuple[float, ...]


def sparse(values: Values | None = None, **more: Any) -> Values:
    """A feature that is not listed is zero."""
    return defaultdict(int, values or {}, **more)


def as_array(rows: Iterable[Row], width: int) -> np.ndarray:
    """`struct` converts Python's numbers several times faster than NumPy does."""
    packed = bytearray().join(starmap(Struct(f"{width}f").pack, rows))
    return np.frombuffer(packed, dtype=np.float32).reshape(-1, width)


def by_name(rows: Iterable[Values], names: Sequence[str]) -> np.ndarray:
    """[rows, names]"""
    return as_array(map(itemgetter(*names), rows), len(names))


class FeatureBits:
    """Picks a network's features by name, so that it ignores those that were added after it was trained."""

    def __init__(self, table: Table, groups: Collection[str]) -> None:
        used = {name: cuts for name, (needs, cuts) in table.items() if set(needs.split()).issubset(groups)}
        self.features = list(used)
        self.names = [*(name for name, cuts in used.items() for _ in cuts), "bias"]  # of the bits
        self._columns = np.array([column for column, cuts in enumerate(used.values()) for _ in cuts], dtype=np.int64)
        self._cuts = np.array([cut for cuts in used.values() for cut in cuts], dtype=np.float32)

    def __call__(self, values: np.ndarray, *, like: Tensor) -> Tensor:
        """[rows, features] to [rows, bits]. The last bit is always on."""
        bits = np.ones((len(values), len(self.names)), dtype=np.float32)
        bits[:, :-1] = values.take(self._columns, axis=1) >= self._cuts
        return to_device_of(bits, like)
