"""The reader's network as a thinc model."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, Literal, cast, get_args

from spacy.tokens import Doc
from thinc.api import Model

from ..errors import OonpError
from ..neural.features.defaults import features_for
from ..neural.features.settings import FeatureSettings
from ..neural.network import Network
from ..neural.settings import FeatureGroup, Settings
from ..reading.action_space import Shape
from ..validation import unknown
from .torch_layer import Tok2Vec, build_module, joined, shim_of, torch_layer


def build_reader_model(
    tok2vec: Tok2Vec,
    width: int,
    depth: int,
    hidden_width: int,
    cell: Literal["lstm", "gru"],
    scope: Literal["document", "sentence"],
    features: list[str],
    second_look: bool,
    context: Tok2Vec | None = None,
) -> Model:
    for name in set(features) - set(get_args(FeatureGroup)):
        raise OonpError(f"model.features: {unknown('feature', name, get_args(FeatureGroup))}")
    options = {
        "width": width,
        "depth": depth,
        "hidden_width": hidden_width,
        "cell": cell,
        "scope": scope,
        "features": features,
        "second_look": second_look,
    }
    return torch_layer("oonp_reader", joined(tok2vec, context), _build_network, options)


def initialize_reader(
    model: Model,
    docs: list[Doc],
    shape: Shape,
    labels: list[str],
    skipped: Sequence[int] = (),
    *,
    is_long: bool = False,
    has_pronouns: bool = False,
) -> None:
    """`skipped` are the event classes, where every sentence is offered as an anchor."""
    symbols = features_for(is_long=is_long, has_pronouns=has_pronouns)
    build_module(model, docs, shape=shape._asdict(), labels=labels, symbols=asdict(symbols))
    if skipped:
        cast(Network, shim_of(model).module).start_by_skipping(skipped)


def _build_network(sizes: dict[str, Any]) -> Network:
    saved = {field.name: sizes[field.name] for field in fields(Settings)}
    saved["symbols"] = FeatureSettings(**sizes["symbols"])
    return Network(Settings(**saved), Shape(**sizes["shape"]), n_in=sizes["n_in"], labels=sizes["labels"])
