"""Score how well each mention goes with each of its antecedents. That is part of the inline memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..reading.document import Document
from .features.bits import FeatureBits
from .features.recall import antecedents_of, describe_antecedents
from .layers import Dropout, take
from .settings import Settings

BLOCK = 4096  # pairs that are scored at once, so that a long text takes little memory


class AntecedentScores(NamedTuple):
    scores: Tensor  # [pairs]
    starts: np.ndarray  # for each span, its first pair


class AntecedentScorer(nn.Module):
    def __init__(self, settings: Settings, n_in: int) -> None:
        super().__init__()
        width, self._count = settings.hidden_width, settings.symbols.antecedents
        self.bits = FeatureBits(settings.symbols.tables["recall"], settings.features)
        self.spans = nn.Sequential(nn.Linear(n_in, 3 * width), nn.ReLU(), Dropout(), nn.Linear(3 * width, 4 * width))
        self.symbols = nn.Linear(len(self.bits.names), width, bias=False)
        self.products = nn.Linear(width, width, bias=False)
        self.output = nn.Linear(width, 1)

    def forward(self, spans: Tensor, documents: Sequence[Document]) -> AntecedentScores:
        """`spans` has a row for the `spans` of each document in turn."""
        # Each has a part as the later mention and one as the earlier. Half of a part is added and half multiplied.
        add_a, times_a, add_b, times_b = (part.contiguous() for part in self.spans(spans).chunk(4, dim=1))
        scores, starts, base, n_pairs = [spans.new_zeros(0)], [], 0, 0
        for document in documents:
            found = antecedents_of(document, self._count)
            values = describe_antecedents(document, found)
            features = np.array([values[name] for name in self.bits.features], dtype=np.float32).T
            later, earlier = base + np.repeat(np.arange(len(document.steps)), np.diff(found.bounds)), base + found.steps
            for block in (slice(first, first + BLOCK) for first in range(0, len(later), BLOCK)):
                a, b = later[block], earlier[block]
                pairs = take(add_a, a) + take(add_b, b) + self.products(take(times_a, a) * take(times_b, b))
                scores.append(
                    self.output(torch.relu(pairs + self.symbols(self.bits(features[block], like=spans))))[:, 0]
                )
            starts.append(n_pairs + np.resize(found.bounds, len(document.spans)))  # only those of the steps are used
            base, n_pairs = base + len(document.spans), n_pairs + len(later)
        return AntecedentScores(torch.cat(scores), np.concatenate(starts))
