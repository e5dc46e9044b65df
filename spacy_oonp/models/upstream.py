"""Thinc models for the stages before the reader: an encoder, and the models of `oonp_spans` and `oonp_events`."""

from typing import Any

from thinc.api import Model

from ..neural.inline import BiEncoder
from ..neural.taggers import SpanTagger, UnitTagger
from .torch_layer import Tok2Vec, joined, module_tok2vec, torch_layer


def build_encoder(tok2vec: Tok2Vec, width: int, depth: int, context: Tok2Vec | None = None) -> Tok2Vec:
    """A BiLSTM over another tok2vec layer, and `context` beside that. Its output is twice `width` wide."""
    options = {"width": width, "depth": depth}
    return module_tok2vec("oonp_bilstm", joined(tok2vec, context), _build_bilstm, options, 2 * width)


def _build_bilstm(sizes: dict[str, Any]) -> BiEncoder:
    return BiEncoder("lstm", sizes["n_in"], sizes["width"], sizes["depth"])


def build_span_tagger(tok2vec: Tok2Vec, width: int) -> Model:
    return torch_layer("oonp_span_tagger", tok2vec, _build_span_tagger, {"width": width})


def _build_span_tagger(sizes: dict[str, Any]) -> SpanTagger:
    return SpanTagger(sizes["n_in"], sizes["width"], sizes["n_labels"], sizes["max_length"])


def build_event_tagger(tok2vec: Tok2Vec, width: int) -> Model:
    return torch_layer("oonp_events", tok2vec, _build_units, {"width": width})


def _build_units(sizes: dict[str, Any]) -> UnitTagger:
    return UnitTagger(sizes["n_in"], sizes["width"], sizes["n_tags"])
