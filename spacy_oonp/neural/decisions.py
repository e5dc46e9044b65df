"""Many decisions as one flat array of outcomes: every option, and then each decision's "take none"."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..reading.menus import Menu, Taken
from .layers import as_index, log_sum_exp, take

IMPOSSIBLE = -1e4


class Decisions(NamedTuple):
    groups: np.ndarray  # for each option, its decision
    is_forced: np.ndarray  # for each decision

    @classmethod
    def of(cls, menus: Sequence[Menu]) -> "Decisions":
        sizes = [menu.size for menu in menus]
        is_forced = np.array([menu.is_forced for menu in menus]).repeat(sizes)
        if all(size == 1 for size in sizes):  # as for spans
            return cls(np.arange(len(menus)).repeat([len(menu.groups) for menu in menus]), is_forced)
        groups = [np.add(menu.groups, base) for menu, base in zip(menus, accumulate(sizes, initial=0))]
        return cls(np.concatenate(groups), is_forced)

    @property
    def owners(self) -> np.ndarray:
        """For each outcome, its decision."""
        return np.concatenate([self.groups, np.arange(len(self.is_forced), dtype=self.groups.dtype)])

    def log_probabilities(self, scores: Tensor) -> Tensor:
        """[options] to [outcomes]."""
        scores = torch.cat((scores, as_index(self.is_forced, scores) * IMPOSSIBLE))
        return scores - take(self.log_sum_exp(scores), self.owners)

    def normalise(self, scores: np.ndarray) -> np.ndarray:
        """The same without gradients, at a fraction of the cost for a small step."""
        none = self.is_forced * np.float32(IMPOSSIBLE)
        totals = none.copy()
        np.logaddexp.at(totals, self.groups, scores)
        return np.concatenate([scores - totals[self.groups], none - totals])

    def log_sum_exp(self, scores: Tensor) -> Tensor:
        """[outcomes] to [decisions]."""
        return log_sum_exp(scores, self.owners, len(self.is_forced))

    def best(self, scores: np.ndarray) -> np.ndarray:
        """For each decision, its outcome with the highest score; the first of equals."""
        if len(self.is_forced) == 1:
            return np.array([scores.argmax()])
        owners = self.owners
        peaks = np.full(len(self.is_forced), -np.inf, dtype=scores.dtype)
        np.maximum.at(peaks, owners, scores)
        winners = np.flatnonzero(scores >= peaks[owners])[::-1]
        chosen = np.arange(len(self.groups), len(owners))
        chosen[owners[winners]] = winners
        return chosen

    def taken(self, menus: Sequence[Menu], chosen: np.ndarray, log_probabilities: np.ndarray) -> list[Taken]:
        """Hand the chosen options back to their menus."""
        options = np.sort(chosen[chosen < len(self.groups)])
        result: list[Taken] = [[] for _ in menus]
        menu, start = 0, 0
        for option, probability in zip(options.tolist(), np.exp(log_probabilities[options]).tolist()):
            while option >= start + len(menus[menu].groups):
                start += len(menus[menu].groups)
                menu += 1
            result[menu].append((option - start, probability))
        return result
