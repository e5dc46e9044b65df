"""Scores for the options of span, link and property menus. Taking no option always scores zero."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .carry_on import Memory
from .features.bits import FeatureBits, Table, as_array, by_name
from .features.settings import FeatureSettings
from .layers import Dropout, take
from .settings import Settings


class OptionHead(nn.Module):
    """A one-layer MLP over a span, an object's memory and their symbolic features.

    Besides features, `describe` gives each option its "span" (the step that acts), its "object" (that object's latest
    step, or -1) and its output "unit". `bias` and `prior` (by feature name) are its first weights, which steer
    the first samples when it learns from rewards. An option's row is a dict, or with `order` a tuple of those names.
    """

    def __init__(
        self,
        settings: Settings,
        describe: Callable[[Any, FeatureSettings], list[Any]],
        features: Table,
        *,
        units: int,
        bias: float,
        prior: Mapping[str, float],
        order: Sequence[str] = (),
    ) -> None:
        super().__init__()
        width = settings.hidden_width
        self._describe, self._symbols = describe, settings.symbols
        self.bits = FeatureBits(features, settings.features)
        self._columns = ["span", "object", "unit", *self.bits.features]
        self._order = order
        self._places = np.array([order.index(name) for name in self._columns if order])
        self.dropout = Dropout()
        self.vectors = nn.Linear(3 * width, width)
        self.symbols = nn.Linear(len(self.bits.names), width, bias=False)
        self.output = nn.Parameter(torch.randn(max(units, 1), width + len(self.bits.names)) * 0.01)
        with torch.no_grad():
            self.vectors.weight *= 0.5
        self.set_prior(list(range(len(self.output))), {**prior, "bias": bias})

    @torch.no_grad()
    def set_prior(self, units: list[int], prior: Mapping[str, float]) -> None:
        unused = dict(prior)  # each goes to its feature's first bit
        weights = [unused.pop(name, 0.0) for name in self.bits.names]
        self.output[units, -len(weights) :] = self.output.new_tensor(weights)

    def prepare(self, menus: Sequence[Any], bases: Mapping[Any, int]) -> np.ndarray:
        """Describe the menus as their states are now: one row an option, with steps turned into memory rows."""
        described = [row for menu in menus for row in self._describe(menu, self._symbols)]
        if self._order:
            rows = as_array(described, len(self._order)).take(self._places, axis=1)
        else:
            rows = by_name(described, self._columns)
        offsets = np.array([bases[menu.state] for menu in menus]).repeat([len(menu.groups) for menu in menus])
        rows[:, :2] += offsets[:, None] * (rows[:, :2] >= 0)
        return rows

    def forward(self, memory: Memory, prepared: Sequence[np.ndarray]) -> Tensor:
        """[options]"""
        rows = np.concatenate(prepared)
        spans, objects, units = rows[:, :3].T.astype(np.int64, order="C")
        span, other = take(memory.context, spans), take(memory.objects, objects % memory.objects.shape[0])
        bits = self.bits(rows[:, 3:], like=span)
        hidden = self.vectors(torch.cat((span, other, span * other), 1)).addmm_(bits, self.symbols.weight.T).relu_()
        return torch.linalg.vecdot(torch.cat((self.dropout(hidden), bits), 1), take(self.output, units))
