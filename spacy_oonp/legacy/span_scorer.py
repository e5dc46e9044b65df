"""`spacy_oonp.SpanScorer.v1`, the model with which format 1 ran spaCy's `spancat`."""

from collections.abc import Callable
from typing import cast

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp
from thinc.types import Floats2d, Ragged
from torch import Tensor, nn
from torch.nn import functional

from ..models.torch_layer import Tok2Vec, build_module, run_job, torch_layer
from ..neural.layers import Dropout, take

N_LENGTHS = 32  # longer spans share one length bias
LEAST_PROBABILITY = 0.1  # a less likely span suppresses no other
RIVAL_BELOW = 0.8  # a span that overlaps a likelier one with its label needs this probability to stand


class SpanScorer(nn.Module):
    """Scores a span by its first token, its last, its length and the tokens between.

    Each is a number for each token and label, so thousands of candidates cost little more than the tokens do.
    """

    def __init__(self, n_in: int, n_labels: int) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.tokens = nn.Linear(n_in, 4 * n_labels)
        self.lengths = nn.Parameter(torch.full((N_LENGTHS, n_labels), -3.0))

    def forward(self, vectors: Tensor, starts: np.ndarray, ends: np.ndarray) -> Tensor:
        """[tokens, n_in] to logits, [spans, labels]."""
        first, last, continues, goes_on = self.tokens(self.dropout(vectors)).chunk(4, dim=1)
        # What it costs to join each token to the next. The sum runs over the whole batch, so it needs doubles,
        # which some GPUs lack.
        joins = functional.logsigmoid(goes_on[:-1] + continues[1:] + 1).cpu().double().cumsum(0)
        joins = functional.pad(joins, (0, 0, 1, 0))
        inside = (take(joins, ends - 1) - take(joins, starts)).to(first)
        lengths = take(self.lengths, np.minimum(ends - starts, len(self.lengths)) - 1)
        return take(first, starts) + take(last, ends - 1) + inside + lengths


def build_span_scorer(tok2vec: Tok2Vec) -> Model[tuple[list[Doc], Ragged], Floats2d]:
    """A model for spaCy's `spancat` that stays fast with every n-gram as a candidate."""
    return torch_layer(
        "oonp_spans",
        tok2vec,
        lambda sizes: SpanScorer(sizes["n_in"], sizes["n_labels"]),
        {},
        forward=_score_spans,
        init=_init_spans,
        dims={"nO": None},
    )


def _init_spans(model: Model, X: tuple[list[Doc], Ragged] | None = None, Y: Floats2d | None = None) -> None:
    if Y is not None:
        model.set_dim("nO", Y.shape[1])
    build_module(model, X[0] if X else [], n_labels=model.get_dim("nO"))


def _score_spans(model: Model, inputs: tuple[list[Doc], Ragged], is_train: bool) -> tuple[Floats2d, Callable]:
    docs, candidates = inputs
    shifts = np.repeat(np.cumsum([0, *map(len, docs)])[:-1], model.ops.to_numpy(candidates.lengths))
    starts, ends = model.ops.to_numpy(candidates.dataXd).T + shifts
    logits, backprop = run_job(model, (docs, lambda scorer, vectors: scorer(vectors, starts, ends)), is_train)
    scores = torch2xp(torch.sigmoid(logits.detach()))
    if not is_train:
        scores = model.ops.xp.asarray(_without_rivals(model.ops.to_numpy(scores), starts, ends))
    # spancat hands back scores - truth. Taken as the gradient of the logits, that is the cross-entropy's.
    return cast(Floats2d, scores), backprop


def _without_rivals(scores: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Two unsure spans that overlap and share a label are two guesses at one mention: keep the likelier."""
    covered = np.zeros((ends.max(), scores.shape[1]), dtype=bool)
    rows, labels = np.nonzero(scores > LEAST_PROBABILITY)
    for i in np.argsort(-scores[rows, labels], kind="stable"):
        row, label = rows[i], labels[i]
        if scores[row, label] < RIVAL_BELOW and covered[starts[row] : ends[row], label].any():
            scores[row, label] = 0
        else:
            covered[starts[row] : ends[row], label] = True
    return scores
