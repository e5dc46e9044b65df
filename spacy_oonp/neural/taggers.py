"""Networks for the stages before the reader: they find mentions, trigger words and event passages."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .decisions import IMPOSSIBLE
from .inline import BiEncoder
from .layers import Dropout, as_index, log_sum_exp, pool, take


class SpanTagger(nn.Module):
    """Scores every run of up to `max_length` tokens for each label.

    A run is scored by its first token, its last, its length and the tokens between. Each of these is a number for each
    token and label, so thousands of runs cost little more than the tokens do. With a `rank`, the first and the last
    token are also matched with each other, which tells long nested spans apart.
    """

    def __init__(self, n_in: int, width: int, n_labels: int, max_length: int, rank: int = 0) -> None:
        super().__init__()
        self.tokens = nn.Sequential(
            Dropout(), nn.Linear(n_in, width), nn.ReLU(inplace=True), nn.Linear(width, 4 * n_labels)
        )
        self.lengths = nn.Parameter(torch.full((n_labels, max_length), -3.0))
        self.ends = nn.Sequential(Dropout(), nn.Linear(n_in, 2 * rank)) if rank else None

    def forward(self, vectors: Tensor, counts: Sequence[int]) -> Tensor:
        """`counts` has each document's number of tokens. Logits, [first token, label, length - 1]."""
        max_length = self.lengths.shape[1]
        first, last, continues, goes_on = self.tokens(vectors).chunk(4, dim=1)
        # What it costs to join each token to the next. No span runs on into the next document.
        joins = functional.logsigmoid(goes_on + continues.roll(-1, 0) + 1)
        joins = joins.index_fill(0, as_index(np.cumsum(counts) - 1, joins), IMPOSSIBLE)

        def runs(values: Tensor) -> Tensor:
            return functional.pad(values, (0, 0, 0, max_length - 1)).unfold(0, max_length, 1)

        inside = functional.pad(runs(joins)[:, :, :-1], (1, 0)).cumsum(2)
        logits = first[:, :, None] + runs(last) + inside + self.lengths
        if self.ends is None:
            return logits
        as_first, as_last = self.ends(vectors).chunk(2, dim=1)
        return logits + as_first[:, None] @ runs(as_last) / as_first.shape[1] ** 0.5


class UnitTagger(nn.Module):
    """Tags runs of tokens, such as clauses, each in the context of all others in its document.

    With `by_word`, each token has a score for each tag too, and their odds add up. That finds telling words far sooner.
    """

    def __init__(self, n_in: int, width: int, n_tags: int, *, by_word: bool = False) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.unit = nn.Sequential(nn.Linear(3 * n_in, width), nn.LayerNorm(width))
        self.encoder = BiEncoder("lstm", width, width, 1)
        self.output = nn.Linear(3 * width, n_tags)
        self.words = nn.Sequential(Dropout(), nn.Linear(n_in, n_tags, bias=False)) if by_word else None

    def forward(self, vectors: Tensor, starts: np.ndarray, counts: Sequence[int]) -> Tensor:
        """`starts` has each unit's first token, and `counts` each document's number of units. [units, tags]"""
        lasts = np.append(starts[1:], len(vectors)) - 1
        parts = take(vectors, starts), take(vectors, lasts), pool(vectors, np.arange(len(vectors)), starts)
        units = self.unit(self.dropout(torch.cat(parts, dim=1)))
        logits = self.output(self.dropout(torch.cat((self.encoder(units, counts), torch.relu(units)), dim=1)))
        if self.words is None:
            return logits
        cells = np.repeat(np.arange(logits.numel()).reshape(logits.shape), lasts - starts + 1, axis=0)
        return logits + log_sum_exp(self.words(vectors).flatten(), cells.ravel(), logits.numel()).view_as(logits)
