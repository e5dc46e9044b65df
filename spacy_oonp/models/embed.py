"""The default tok2vec layer: hashed embeddings, with no context. The recurrence above it supplies that."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps, torch2xp, xp2torch
from thinc.types import Floats2d
from torch.nn import functional

from ..neural.layers import torch_threads

_HASHES = 2


def build_hash_embed(width: int, rows: int, attrs: list[str], word_dropout: float) -> Model[list[Doc], list[Floats2d]]:
    """Each token is the sum of two table rows for each attribute.

    With probability `word_dropout` a training token gets random rows for all but its shape and place, as an
    unknown word does.
    """
    return Model(
        "oonp_hash_embed",
        _forward,
        init=_init,
        dims={"nO": width, "nV": rows},
        params={"E": None},
        attrs={"attrs": attrs, "word_dropout": word_dropout},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    table = np.random.normal(0, 0.1, (model.get_dim("nV"), model.get_dim("nO")))
    model.set_param("E", model.ops.xp.asarray(table, dtype="f"))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops, attrs, table = model.ops, list(model.attrs["attrs"]), cast(Floats2d, model.get_param("E"))
    tables = (doc.to_array(attrs).reshape(len(doc), len(attrs)) for doc in docs)
    ids = np.concatenate([np.zeros((0, len(attrs)), dtype=np.uint64), *tables])
    hashes = [NumpyOps().hash(np.ascontiguousarray(ids[:, i]), i)[:, :_HASHES] for i in range(ids.shape[1])]
    rows = (np.hstack(hashes) % len(table)).astype("i")
    if is_train:
        is_word = np.repeat([attr not in ("SHAPE", "SENT_START") for attr in attrs], _HASHES)
        dropped = (np.random.random(len(rows)) < model.attrs["word_dropout"])[:, None] & is_word
        rows[dropped] = np.random.randint(len(table), size=dropped.sum())
    rows = ops.asarray2i(rows)

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        flat, d_table = ops.xp.concatenate(d_vectors), ops.alloc2f(*table.shape)
        for column in range(rows.shape[1]):
            ops.scatter_add(d_table, ops.xp.ascontiguousarray(rows[:, column]), flat)
        model.inc_grad("E", d_table)
        return []

    ends = np.cumsum([len(doc) for doc in docs])[:-1].tolist()
    with torch_threads(1):  # ten times as fast as thinc's gather_add
        vectors = functional.embedding_bag(xp2torch(rows), xp2torch(table), mode="sum")
    return ops.xp.split(torch2xp(vectors, ops=ops), ends)[: len(docs)], backprop
