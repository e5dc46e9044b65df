"""Scores for the second look."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..reading.action_space import Shape
from ..reading.second_look import PairMenu
from ..reading.state import State
from .carry_on import Memory
from .features.bits import FeatureBits
from .features.pairs import Pairs, describe_pairs
from .inline import Inline
from .layers import Dropout, as_index, pool, pool_by, ranges, take, to_device_of
from .settings import Settings

# A long document is scored in blocks, so that it takes little memory.
BLOCK = 1024  # pairs whose span pairs are pooled at once
OUTPUT_BLOCK = 16384  # pairs whose slots are scored at once
MAX_BETWEEN = 64  # of the words between two spans, so many are read. A text may have no punctuation.


class PairHead(nn.Module):
    """Pools the span pairs of each pair of nodes, then compares it with the pairs that share its source or target."""

    def __init__(self, settings: Settings, shape: Shape) -> None:
        super().__init__()
        width = settings.hidden_width
        self.n_types = shape.n_types
        self.bits = FeatureBits(settings.symbols.tables["pair"], settings.features)
        self.dropout = Dropout()
        self.anchor = nn.Linear(width, 4 * width)
        self.symbols = nn.Linear(len(self.bits.names), width, bias=False)
        self.between = nn.Linear(settings.width, 2 * width, bias=False)  # a half for each order of source and target
        self.node = nn.Linear(2 * width, 2 * width)
        self.pair = nn.Linear(width, width)
        self.rivals = nn.Linear(3 * width, width)
        self.output = nn.Linear(width, max(shape.n_slots, 1))
        nn.init.constant_(self.output.bias, -3.0)

    def prepare(self, menus: Sequence[PairMenu], bases: Mapping[State, int]) -> Pairs:
        return describe_pairs(menus, bases, self.bits.features)

    def forward(self, memory: Memory, prepared: Sequence[Pairs]) -> Tensor:
        """[options]"""
        return torch.cat([self._score(memory, batch) for batch in prepared])

    def _score(self, memory: Memory, batch: Pairs) -> Tensor:
        anchors = take(memory.context, batch.anchors)
        # Each anchor has a part as source and a part as target; half of a part is added and half multiplied.
        parts = [part.contiguous() for part in self.anchor(anchors).chunk(2, dim=1)]
        order = np.argsort(batch.nodes, kind="stable")
        starts = np.searchsorted(batch.nodes[order], np.arange(len(batch.type_ids) + 1))
        latest = take(memory.objects, batch.anchors[order[starts[1:] - 1]])
        nodes = self.dropout(torch.cat((pool(anchors, order, starts[:-1]), latest), dim=1))
        as_source, as_target = (0.5 * self.node(nodes)).chunk(2, dim=1)
        bounds = np.append(batch.pair_starts, len(batch.left))

        def encode(first: int) -> Tensor:
            block = slice(first, first + BLOCK)
            pooled = self.dropout(self._pool_span_pairs(memory.inline, parts, batch, bounds[first : first + BLOCK + 1]))
            ends = take(as_source, batch.sources[block]) + take(as_target, batch.targets[block])
            return torch.relu(self.pair(pooled) + ends)

        return self._compare(torch.cat(list(map(encode, range(0, max(len(batch.sources), 1), BLOCK)))), batch)

    def _compare(self, pairs: Tensor, batch: Pairs) -> Tensor:
        """[pairs, width] to [options]. Each pair is set beside the best that share its source, and its target."""
        rivals = (
            pool_by(pairs, batch.sources * self.n_types + batch.type_ids[batch.targets]),
            pool_by(pairs, batch.targets * self.n_types + batch.type_ids[batch.sources]),
        )
        # The head sees a doubtful span as any other. The doubt of both ends is then added to each of their scores.
        doubts = to_device_of(batch.log_probabilities[batch.sources] + batch.log_probabilities[batch.targets], pairs)
        scores = []
        for first in range(0, max(len(pairs), 1), OUTPUT_BLOCK):
            own = pairs[first : first + OUTPUT_BLOCK]
            gaps = (take(best, rows[first : first + OUTPUT_BLOCK]) - own for best, rows in rivals)
            slots = self.output(self.dropout(own + torch.relu(self.rivals(torch.cat((own, *gaps), dim=1)))))
            slots = slots + doubts[first : first + OUTPUT_BLOCK, None]
            options = slice(*np.searchsorted(batch.pairs, np.array([first, first + OUTPUT_BLOCK], dtype=np.int32)))
            scores.append(take(slots.flatten(), (batch.pairs[options] - first) * slots.shape[1] + batch.slots[options]))
        return torch.cat(scores)

    def _pool_span_pairs(self, inline: Inline, parts: Sequence[Tensor], batch: Pairs, bounds: np.ndarray) -> Tensor:
        """[pairs, width], for the pairs whose span pairs lie between these bounds."""
        block = slice(bounds[0], bounds[-1])
        add_a, times_a = take(parts[0], batch.left[block]).chunk(2, dim=1)
        add_b, times_b = take(parts[1], batch.right[block]).chunk(2, dim=1)
        span_pairs = add_a + add_b + times_a * times_b + self.symbols(self.bits(batch.features[block], like=add_a))
        near = np.flatnonzero(batch.share_sentence[block])
        sources, targets = (inline.extents[batch.anchors[side[block][near]]] for side in (batch.left, batch.right))
        span_pairs.index_add_(0, as_index(near, add_a), self._read_between(inline.words, sources, targets))
        return torch.relu(pool(span_pairs, np.arange(len(span_pairs)), bounds[:-1] - bounds[0]))

    def _read_between(self, words: Tensor, sources: np.ndarray, targets: np.ndarray) -> Tensor:
        """[span pairs, width], from the largest value of each column over the words between these extents."""
        firsts = np.minimum(sources[:, 1], targets[:, 1]) + 1
        sizes = np.clip(np.maximum(sources[:, 0], targets[:, 0]) - firsts, 0, MAX_BETWEEN)
        both = self.between(self.dropout(pool(words, *ranges(firsts, sizes))))
        halves = both.view(2 * len(both), both.shape[1] // 2)
        return take(halves, 2 * np.arange(len(both)) + (targets[:, 0] < sources[:, 0]))
