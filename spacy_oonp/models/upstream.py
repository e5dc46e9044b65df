"""Thinc models for the stages before the reader: an encoder, and the models of `oonp_spans` and `oonp_events`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from thinc.api import Model
from torch import Tensor

from ..neural.inline import BiEncoder
from ..neural.taggers import SpanTagger, UnitTagger
from .torch_layer import Tok2Vec, joined, module_tok2vec, torch_layer


def build_encoder(
    tok2vec: Tok2Vec, width: int, depth: int, context: Tok2Vec | None = None, skip: bool = False
) -> Tok2Vec:
    """A BiLSTM over another tok2vec layer, and `context` beside that. Its output is twice `width` wide.

    With `skip`, the vectors of `context` also go past the BiLSTM, and are joined to its output.
    """
    skipped = context.get_dim("nO") if skip and context else 0
    build, options = partial(_Encoder, skipped=skipped), {"width": width, "depth": depth}
    return module_tok2vec("oonp_bilstm", joined(tok2vec, context), build, options, 2 * width + skipped)


class _Encoder(BiEncoder):
    def __init__(self, sizes: dict[str, Any], *, skipped: int) -> None:
        super().__init__("lstm", sizes["n_in"], sizes["width"], sizes["depth"])
        self._skipped = skipped  # the last columns of the input

    def forward(self, vectors: Tensor, lengths: Sequence[int]) -> Tensor:
        encoded = super().forward(vectors, lengths)
        return torch.cat((encoded, vectors[:, -self._skipped :]), dim=1) if self._skipped else encoded


def build_span_tagger(tok2vec: Tok2Vec, width: int) -> Model:
    return torch_layer("oonp_span_tagger", tok2vec, _build_span_tagger, {"width": width})


def _build_span_tagger(sizes: dict[str, Any]) -> SpanTagger:
    return SpanTagger(sizes["n_in"], sizes["width"], sizes["n_labels"], sizes["max_length"], sizes.get("rank", 0))


def build_event_tagger(tok2vec: Tok2Vec, width: int) -> Model:
    return torch_layer("oonp_events", tok2vec, _build_units, {"width": width})


def _build_units(sizes: dict[str, Any]) -> UnitTagger:
    return UnitTagger(sizes["n_in"], sizes["width"], sizes["n_tags"], by_word=sizes.get("by_word", False))
