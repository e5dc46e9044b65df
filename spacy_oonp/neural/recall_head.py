"""New and Assign in texts with pronouns, where strings say little about who is meant."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..reading.menus import SpanMenu
from ..reading.state import State
from .carry_on import Memory
from .features.recall import antecedents_of
from .heads import OptionHead
from .layers import log_sum_exp, take
from .settings import Settings

UNRECALLED = -4.0  # the score of an Assign to an object that has none of the span's antecedents


class Prepared(NamedTuple):
    rows: np.ndarray  # of the options
    recalled: np.ndarray  # [antecedents, 3]: its object's option, the span's memory row, and its place among the span's


class RecallingHead(OptionHead):
    """An object recalls those of a span's antecedents that are its own mentions, and their odds are added up.

    Without the object memory, it recalls only its last mention.
    """

    def __init__(self, settings: Settings, *args: Any, **options: Any) -> None:
        super().__init__(settings, *args, **options)
        self._has_memory = "object_memory" in settings.features

    def prepare(self, menus: Sequence[SpanMenu], bases: Mapping[State, int]) -> Prepared:  # type: ignore[override]
        recalled = []
        for menu, shift in zip(menus, accumulate((len(menu.options) for menu in menus), initial=0)):
            state, row = menu.state, bases[menu.state] + menu.step
            found = antecedents_of(state.source, self._symbols.antecedents)
            options = {obj.number: shift + option for option, (_, obj) in enumerate(menu.options) if obj}
            for place, step in enumerate(found.steps[found.bounds[menu.step] : found.bounds[menu.step + 1]].tolist()):
                obj = state.touched[step]
                if obj and obj.number in options and (self._has_memory or step == obj.steps[-1]):
                    recalled += [options[obj.number], row, place]
        return Prepared(super().prepare(menus, bases), np.array(recalled, dtype=np.int64).reshape(-1, 3))

    def forward(self, memory: Memory, prepared: Sequence[Prepared]) -> Tensor:  # type: ignore[override]
        scores = super().forward(memory, [each.rows for each in prepared])
        shifts = accumulate((len(each.rows) for each in prepared), initial=0)
        options, rows, places = np.concatenate(
            [np.add(each.recalled, (shift, 0, 0)) for each, shift in zip(prepared, shifts)]
        ).T
        is_assign = np.concatenate([each.rows[:, 1] >= 0 for each in prepared])
        assert memory.inline.antecedents is not None
        of_pairs, starts = memory.inline.antecedents
        terms = torch.cat((take(of_pairs, starts[rows] + places), scores.new_tensor(UNRECALLED * is_assign)))
        return scores + log_sum_exp(terms, np.concatenate([options, np.arange(len(scores))]), len(scores))
