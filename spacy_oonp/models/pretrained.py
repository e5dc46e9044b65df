"""Bring pretrained features down to a few learnt columns: static vectors, or the output of `oonp_encoder`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn

from ..errors import ModelError
from ..neural.encoder.tuning import Tunable
from ..neural.layers import Dropout
from .torch_layer import Tok2Vec, module_tok2vec, no_backprop

ENCODED = "oonp_encoded"  # in the user_data of the Doc that the networks read
Encoded = np.ndarray | Path | Tunable  # what stands there: the vectors, or in training their file or their gradient too


def build_pretrained(source: Literal["vectors", "encoder"], width: int) -> Tok2Vec:
    features: Tok2Vec = Model(f"oonp_{source}", _look_up, attrs={"source": source, "n_features": 0})
    return module_tok2vec("oonp_pretrained", features, _Projection, {"width": width}, width)


class _Projection(nn.Sequential):
    def __init__(self, sizes: dict[str, Any]) -> None:
        super().__init__(Dropout(), nn.Linear(sizes["n_in"], sizes["width"]))

    def read(self, vectors: Tensor, docs: Sequence[Doc]) -> Tensor:
        return self(vectors)


def _look_up(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    arrays = list(map(_vectors if model.attrs["source"] == "vectors" else _encoded, docs))
    for array in arrays[:1]:
        if (expected := model.attrs["n_features"] or array.shape[1]) != array.shape[1]:
            raise ModelError(
                f"This component was trained on {model.attrs['source']} of width {expected}, and the pipeline's is "
                f"{array.shape[1]}. Use the one that it was trained with."
            )
        model.attrs["n_features"] = expected
    tunables = [found for doc in docs if isinstance(found := doc.user_data.get(ENCODED), Tunable)]

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        for tunable, gradient in zip(tunables, gradients, strict=True):
            tunable.gradient[:] += model.ops.to_numpy(gradient)
        return []

    is_tuned = tunables and model.attrs["source"] == "encoder"
    return [model.ops.xp.asarray(array, dtype=np.float32) for array in arrays], backprop if is_tuned else no_backprop


def _vectors(doc: Doc) -> np.ndarray:
    """Each has a root mean square of 1. A word that the table lacks is looked up in lower case, or else is zeros."""
    table = doc.vocab.vectors
    if not table.size:
        raise ModelError(
            "This component was trained with word vectors, and the pipeline has none. Add it to a pipeline with the "
            "same vectors, as in spacy.blank(lang, vocab=trained.vocab)."
        )
    if table.mode == "floret":
        vectors = table.get_batch(doc.to_array("ORTH"))
    else:
        rows = table.find(keys=doc.to_array("ORTH"))
        rows = np.where(rows < 0, table.find(keys=doc.to_array("LOWER")), rows)
        vectors = table.data[rows] * (rows >= 0)[:, None]
    return vectors / (np.sqrt((vectors**2).mean(axis=1, keepdims=True)) + 1e-6)


def _encoded(doc: Doc) -> np.ndarray:
    if (found := doc.user_data.get(ENCODED)) is None:
        raise ModelError(
            "This component was trained with an encoder, which has not read this Doc. Put it first: "
            'nlp.add_pipe("oonp_encoder", source=trained, first=True).'
        )
    if isinstance(found, Tunable):
        return found.vectors
    return found if isinstance(found, np.ndarray) else np.load(found)
