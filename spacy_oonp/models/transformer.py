"""A Hugging Face model, held and saved by spacy-transformers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

from ..errors import TrainingError
from ..extras import import_extra

_ADVICE = "Take an encoder of BERT's kind, such as FacebookAI/roberta-base"


def build_transformer(name: str, settings: dict[str, Any] | None = None) -> Any:
    """It has no weights until it is loaded, from its name or from a saved pipeline. No code of its own is run."""
    library = import_extra("spacy_transformers", extra="transformers")
    tokenizer_settings = {"use_fast": True, "trust_remote_code": False}
    model = library.TransformerModel(name, library.span_getters.get_doc_spans, tokenizer_settings, settings or {})
    shim = model.layers[0].shims[0]
    for loader, method in (
        ("config_cls", "from_pretrained"),
        ("tokenizer_cls", "from_pretrained"),
        ("model_cls", "from_config"),
    ):
        without_code = partial(getattr(getattr(shim, loader), method), trust_remote_code=False)
        setattr(shim, loader, SimpleNamespace(**{method: without_code}))
    return model


def read_model_config(name: str) -> Any:
    """Finds out, without fetching any weights, whether the model can be had and is of a kind that we can run."""
    import_extra("spacy_transformers", extra="transformers")
    library = import_extra("transformers", extra="transformers")
    with _loading(name):
        written, _ = library.PretrainedConfig.get_config_dict(name)
    if "auto_map" in written:
        raise cannot_run(name, "it comes with code of its own, which is never run")
    with _loading(name):
        config = library.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise cannot_run(name, "it is an encoder with a decoder")
    if not hasattr(config, "num_hidden_layers"):
        raise cannot_run(name, "it is not one stack of layers")
    return config


def load_transformer(name: str, layers: int | None) -> Any:
    """The model with its first `layers`, in float32 whatever the checkpoint has."""
    config = read_model_config(name)
    settings = {"dtype": "float32", "num_hidden_layers": layers or config.num_hidden_layers}
    if kinds := getattr(config, "layer_types", None):
        settings["layer_types"] = kinds[:layers]
    model = build_transformer(name, settings)
    with _loading(name):
        model.initialize()
    return model


@contextmanager
def half_precision(model: Any) -> Iterator[None]:
    """Round the weights to 16 bits while they are being saved. That halves the file, and the memory that it takes."""
    weights = list(model.transformer.parameters()) if model.transformer else []
    for each in weights:
        each.data = each.data.half()
    try:
        yield
    finally:
        for each in weights:
            each.data = each.data.float()


@contextmanager
def _loading(name: str) -> Iterator[None]:
    logging = import_extra("transformers.utils.logging", extra="transformers")
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the weights of every layer that is cut, and of the unused head
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # each format of weights has an error of its own for a damaged file
        raise TrainingError(
            f"--encoder {name}: cannot load this model ({_brief(error)}). Check its name on huggingface.co and your "
            "connection, or name a folder that holds it. It must be a text encoder, as BERT is."
        ) from None
    finally:
        logging.set_verbosity(verbosity)


def cannot_run(name: str, reason: object, remedy: str = _ADVICE) -> TrainingError:
    return TrainingError(f"--encoder {name}: cannot use this model, since {_brief(reason)}. {remedy}.")


def _brief(reason: object) -> str:
    return " ".join(str(reason).split())[:200]
