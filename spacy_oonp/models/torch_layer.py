"""A thinc model that puts a torch module on top of any tok2vec layer.

thinc's own wrapper needs its module before the schema and labels are known, and passes neither dropout nor averaged
weights to it. Here the module is built from saved sizes, and its weights are plain arrays: loading runs no pickle.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, Shim, torch2xp, xp2torch
from thinc.types import Floats2d, FloatsXd
from thinc.util import get_torch_default_device
from torch import Tensor, nn

from ..errors import ModelError
from ..neural.layers import Dropout, torch_threads

# A child that was forked after torch had started its threads hangs as soon as it uses more than one.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))

Tok2Vec = Model[list[Doc], list[Floats2d]]
Build = Callable[[dict[str, Any]], nn.Module]
# Takes the module and the token vectors of all Docs, [tokens, width]. In training it returns a tensor to derive.
Job = Callable[[Any, Tensor], Any]


class ModuleShim(Shim):
    """`cfg` holds all that `make` makes the module from: the `options` in the config, and what the data decided."""

    def __init__(self, build: Build, options: dict[str, Any]) -> None:
        super().__init__(None)
        self.make, self.options = build, options
        # These two are set in order to load an older format.
        self.upgrade: Callable[[dict[str, Any]], dict[str, Any]] = dict
        self.added_weights: Callable[[nn.Module], dict[str, Tensor]] | None = None

    @property
    def module(self) -> nn.Module | None:
        return self._model

    def build(self, sizes: dict[str, Any]) -> None:
        self.cfg = sizes
        self._model = self.make(sizes).to(get_torch_default_device())

    def _parameters(self) -> dict[str, nn.Parameter]:
        return dict(self._model.named_parameters()) if self._model else {}

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, weights in self._parameters().items():
            if weights.grad is not None:
                values, gradient = (cast(FloatsXd, torch2xp(tensor)) for tensor in (weights.data, weights.grad))
                updated, _ = optimizer((self.id, f"torch.{name}"), values, gradient)
                if updated is not values:  # thinc's own optimizers work in place
                    weights.data.copy_(xp2torch(updated))
                weights.grad = None

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        backup = [(weights, weights.data) for weights in self._parameters().values()]
        for name, weights in self._parameters().items():
            if (self.id, f"torch.{name}") in params:
                weights.data = xp2torch(params[self.id, f"torch.{name}"], device=weights.device)
        try:
            yield
        finally:
            for weights, data in backup:
                weights.data = data

    def to_device(self, device_type: str, device_id: int) -> None:
        if self._model:
            self._model.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_bytes(self) -> bytes:
        weights = {name: data.detach().cpu().numpy() for name, data in self._parameters().items()}
        return srsly.msgpack_dumps({"sizes": srsly.json_dumps(self.cfg), "weights": weights})

    def from_bytes(self, data: bytes) -> "ModuleShim":
        saved = srsly.msgpack_loads(data)
        self.cfg, self._model = srsly.json_loads(saved["sizes"]), None
        if saved["weights"]:
            self.build(self.upgrade(self.cfg))
            self.options = {name: self.cfg[name] for name in self.options}
            weights = {name: torch.tensor(array) for name, array in saved["weights"].items()}
            self._model.load_state_dict((self.added_weights(self._model) if self.added_weights else {}) | weights)
        return self


def torch_layer(
    name: str,
    tok2vec: Model,
    build: Build,
    options: dict[str, Any],
    *,
    forward: Callable | None = None,
    **model_settings: Any,
) -> Model:
    """By default the model takes (Docs, a Job) and returns what the job does."""
    return Model(
        name,
        forward or run_job,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[ModuleShim(build, options)],
        attrs={"dropout_rate": 0.0},
        **model_settings,
    )


def module_tok2vec(name: str, tok2vec: Tok2Vec, build: Build, options: dict[str, Any], width: int) -> Tok2Vec:
    """A tok2vec layer over another. Its module's `read` takes the vectors of all tokens, and the Docs."""
    return torch_layer(name, tok2vec, build, options, forward=_encode, init=_init_tok2vec, dims={"nO": width})


def _init_tok2vec(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    build_module(model, X or [])


def _encode(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    lengths, xp = [len(doc) for doc in docs], model.ops.xp
    if not any(lengths):
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda _: []
    encoded, backprop = run_job(model, (docs, lambda encoder, vectors: encoder.read(vectors, docs)), is_train)
    arrays = xp.split(torch2xp(encoded), np.cumsum(lengths)[:-1].tolist())
    return arrays, lambda gradients: backprop(xp.concatenate(gradients))


def joined(tok2vec: Tok2Vec, context: Tok2Vec | None) -> Tok2Vec:
    """Both layers side by side."""
    if context is None:
        return tok2vec
    return Model("oonp_joined", _side_by_side, init=_init_both, layers=[tok2vec, context])


def _init_both(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize(X=X)


def _side_by_side(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    (left, back_left), (right, back_right) = (layer(docs, is_train) for layer in model.layers)
    width = left[0].shape[1]

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        back_left([gradient[:, :width] for gradient in gradients])
        return back_right([gradient[:, width:] for gradient in gradients])

    return [model.ops.xp.hstack(pair) for pair in zip(left, right)], backprop


def no_backprop(gradients: Any) -> list[Doc]:
    """The backward pass of a layer that learns nothing. Gradients for it are not even worked out."""
    return []


def listens(model: Model) -> bool:
    """Whether a layer receives its vectors from another component, as those of spaCy and spacy-transformers do."""
    return any(hasattr(node, "receive") for node in model.layers[0].walk())


def build_module(model: Model, docs: list[Doc], **sizes: Any) -> None:
    """Initialise the tok2vec layer on sample Docs, and build the module for its width, `n_in`."""
    tok2vec = model.layers[0]
    docs = [doc for doc in docs if len(doc)]
    tok2vec.initialize(X=docs or None)
    n_in = tok2vec.get_dim("nO") if tok2vec.has_dim("nO") else tok2vec.predict(docs[:1])[0].shape[1]
    shim = shim_of(model)
    shim.build({"n_in": int(n_in), **shim.options, **sizes})


def shim_of(model: Model) -> ModuleShim:
    (shim,) = model.shims
    assert isinstance(shim, ModuleShim)
    return shim


def run_job(
    model: Model, inputs: tuple[list[Doc], Job] | list[Doc], is_train: bool
) -> tuple[Any, Callable[[Any], Any]]:
    docs, job = inputs if isinstance(inputs, tuple) else (inputs, lambda _, vectors: vectors)  # spacy debug model
    module = shim_of(model).module
    assert module is not None
    # A listener must be shown the very batch that its tok2vec component saw; other encoders may crash on empty Docs.
    docs = docs if listens(model) else [doc for doc in docs if len(doc)]
    arrays, backprop_tok2vec = model.layers[0](docs, is_train)
    vectors = xp2torch(model.ops.xp.concatenate([array for array in arrays if len(array)]))
    lengths = [len(array) for array in arrays]
    del arrays  # so that the job can use their memory, which is cheaper than to fetch more
    if not is_train and listens(model) and not vectors.any():
        raise ModelError(
            "This component listens to an encoder that has not read these Docs. Add the encoder before it, as in "
            'nlp.add_pipe("oonp_encoder", source=trained, first=True).'
        )
    vectors.requires_grad = is_train and backprop_tok2vec is not no_backprop
    if is_train:
        for layer in module.modules():
            if isinstance(layer, Dropout):
                layer.rate = model.attrs["dropout_rate"]
    # These matrices are small: more threads gain nothing, and on a busy machine they cost many times over.
    with torch_threads(1), torch.set_grad_enabled(is_train):
        result = job(module, vectors)

    def backprop(gradient: Any) -> Any:
        with torch_threads(1):
            result.backward(None if gradient is None else xp2torch(gradient))
        if not vectors.requires_grad:
            return []
        d_vectors = torch2xp(vectors.grad if vectors.grad is not None else torch.zeros_like(vectors))
        return backprop_tok2vec(model.ops.xp.split(d_vectors, np.cumsum(lengths)[:-1].tolist()))

    return result, backprop
