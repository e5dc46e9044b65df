"""New and Assign in texts with pronouns, where strings say little about who is meant."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from ..reading.document import Document
from ..reading.menus import SpanMenu
from ..reading.state import State
from .carry_on import Memory
from .features.bits import FeatureBits
from .features.recall import describe_recalled, recall, tabulate
from .heads import OptionHead
from .layers import as_index, log_sum_exp, take
from .settings import Settings

_TABLES: WeakKeyDictionary[Document, np.ndarray] = WeakKeyDictionary()


class Prepared(NamedTuple):
    """The last four have a row for each mention that an option's object recalls."""

    rows: np.ndarray  # of the options
    options: np.ndarray
    memory_rows: np.ndarray  # [recalled, 2]: of the span, and of the mention
    spans: np.ndarray
    recalled: np.ndarray


class RecallingHead(OptionHead):
    """The span is also compared with each of the mentions that an object recalls, and their odds are added up."""

    def __init__(self, settings: Settings, *args: Any, **options: Any) -> None:
        super().__init__(settings, *args, **options)
        width = settings.hidden_width
        self._has_memory = "object_memory" in settings.features
        self.recall_bits = FeatureBits(settings.symbols.tables["recall"], settings.features)
        self.recall_symbols = nn.Linear(len(self.recall_bits.names), width, bias=False)
        self.products = nn.Linear(width, width, bias=False)
        self.recall_output = nn.Linear(width, 1)

    def prepare(self, menus: Sequence[SpanMenu], bases: Mapping[State, int]) -> Prepared:  # type: ignore[override]
        parts = []
        for menu, shift in zip(menus, accumulate((len(menu.options) for menu in menus), initial=0)):
            if (source := menu.state.source) not in _TABLES:
                _TABLES[source] = tabulate(source)
            options, steps = recall(menu, has_memory=self._has_memory)
            pairs, table = np.stack([np.full(len(steps), menu.step), steps], axis=1), _TABLES[source]
            parts.append((options + shift, pairs + bases[menu.state], table[pairs[:, 0]], table[steps]))
        return Prepared(super().prepare(menus, bases), *map(np.concatenate, zip(*parts)))

    def forward(self, memory: Memory, prepared: Sequence[Prepared]) -> Tensor:  # type: ignore[override]
        scores = super().forward(memory, [each.rows for each in prepared])
        shifts = accumulate((len(each.rows) for each in prepared), initial=0)
        options = np.concatenate([each.options + shift for each, shift in zip(prepared, shifts)])
        rows, spans, recalled = (np.concatenate(arrays) for arrays in zip(*(each[2:] for each in prepared)))
        values = describe_recalled(spans, recalled, rows[:, 0] - rows[:, 1])
        features = np.array([values[name] for name in self.recall_bits.features], dtype=np.float32).T

        assert memory.inline.roles is not None
        as_span, as_recalled = memory.inline.roles
        add_a, times_a = take(as_span, rows[:, 0]).chunk(2, dim=1)
        add_b, times_b = take(as_recalled, rows[:, 1]).chunk(2, dim=1)
        symbols = self.recall_symbols(self.recall_bits(features, like=scores))
        pairs = self.recall_output(torch.relu(add_a + add_b + self.products(times_a * times_b) + symbols))
        assigning, groups = np.unique(options, return_inverse=True)
        return scores.index_add(0, as_index(assigning, scores), log_sum_exp(pairs[:, 0], groups, len(assigning)))
