"""Thinc models for the stages before the reader: an encoder, and the models of `oonp_spans` and `oonp_events`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor, nn

from ..neural.inline import BiEncoder
from ..neural.layers import pool, take
from ..neural.taggers import SpanTagger, UnitTagger
from .torch_layer import Tok2Vec, joined, module_tok2vec, torch_layer


def build_encoder(
    tok2vec: Tok2Vec, width: int, depth: int, context: Tok2Vec | None = None, skip: bool = False, repeats: bool = False
) -> Tok2Vec:
    """A BiLSTM over another tok2vec layer, and `context` beside that. Its output is twice `width` wide.

    With `skip`, the vectors of `context` also go past the BiLSTM, and are joined to its output. With `repeats`, each
    word also learns what the BiLSTM made of all its uses in the text.
    """
    skipped = context.get_dim("nO") if skip and context else 0
    build, options = partial(_Encoder, skipped=skipped, repeats=repeats), {"width": width, "depth": depth}
    return module_tok2vec("oonp_bilstm", joined(tok2vec, context), build, options, 2 * width + skipped)


class _Encoder(BiEncoder):
    def __init__(self, sizes: dict[str, Any], *, skipped: int, repeats: bool) -> None:
        super().__init__("lstm", sizes["n_in"], sizes["width"], sizes["depth"])
        self._skipped = skipped  # the last columns of the input
        self.repeats = nn.Linear(2 * sizes["width"], 2 * sizes["width"], bias=False) if repeats else None

    def read(self, vectors: Tensor, docs: Sequence[Doc]) -> Tensor:
        encoded = self(vectors, list(map(len, docs)))
        if self.repeats:
            words = _number_words(docs)
            order = np.argsort(words, kind="stable")
            means = pool(encoded, order, np.searchsorted(words[order], np.arange(words.max() + 1)), "mean")
            encoded = encoded + take(self.repeats(self.dropout(means)), words)
        return torch.cat((encoded, vectors[:, -self._skipped :]), dim=1) if self._skipped else encoded


def _number_words(docs: Sequence[Doc]) -> np.ndarray:
    """A number for each token, which it shares with the other uses of its word in the same Doc."""
    numbers, count = [], 0
    for doc in docs:
        distinct, own = np.unique(doc.to_array("NORM"), return_inverse=True)
        numbers.append(own + count)
        count += len(distinct)
    return np.concatenate(numbers)


def build_span_tagger(tok2vec: Tok2Vec, width: int) -> Model:
    return torch_layer("oonp_span_tagger", tok2vec, _build_span_tagger, {"width": width})


def _build_span_tagger(sizes: dict[str, Any]) -> SpanTagger:
    return SpanTagger(sizes["n_in"], sizes["width"], sizes["n_labels"], sizes["max_length"], sizes.get("rank", 0))


def build_event_tagger(tok2vec: Tok2Vec, width: int) -> Model:
    return torch_layer("oonp_events", tok2vec, _build_units, {"width": width})


def _build_units(sizes: dict[str, Any]) -> UnitTagger:
    return UnitTagger(sizes["n_in"], sizes["width"], sizes["n_tags"], by_word=sizes.get("by_word", False))
