"""The options for pretrained knowledge: static vectors, or an encoder."""

import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.util import get_model_meta, get_package_path, is_package

from ..errors import TrainingError
from ..models.transformer import read_model_config

ENCODER = "oonp_encoder"
TUNED_LAYERS = 3
ENCODERS = {
    "en": "distilbert/distilroberta-base",
    "zh": "google-bert/bert-base-chinese",
    "xx": "FacebookAI/xlm-roberta-base",
}


@dataclass(frozen=True, kw_only=True)
class Pretrained:
    """The options of `oonp train` that have these names."""

    vectors: str | None = None
    encoder: str | None = None
    freeze_encoder: bool = False
    encoder_layers: int | None = None
    tune_layers: int | None = None
    encoder_cache: str | Path | None = None

    def __post_init__(self) -> None:
        if self.freeze_encoder and not self.encoder:
            raise TrainingError("There is no encoder to freeze. Name one with --encoder.")
        if self.encoder_layers is not None and not self.encoder:
            raise TrainingError("--encoder-layers cuts an encoder. Name one with --encoder.")
        if self.tune_layers is not None and (self.freeze_encoder or not self.encoder):
            raise TrainingError("--tune-layers needs --encoder, without --freeze-encoder.")
        if self.encoder_cache and not self.encoder:
            raise TrainingError("--encoder-cache holds the output of an encoder. Name one with --encoder.")
        if self.vectors and self.encoder:
            raise TrainingError("--vectors adds nothing to --encoder. Use one of them.")

    @property
    def language(self) -> str | None:
        return vectors_language(self.vectors) if self.vectors else None

    def checked(self, nlp: Language) -> "Pretrained":
        """These options with their defaults filled in, if they suit `nlp`, which is the base or a blank pipeline."""
        if self.vectors:
            check_vectors(self.vectors, nlp.lang)
            if nlp.vocab.vectors.size:
                raise TrainingError("The base pipeline has vectors of its own, which are used. Leave --vectors out.")
        if not self.encoder:
            return self
        available = read_model_config(self.encoder).num_hidden_layers
        layers = available if self.encoder_layers is None else self.encoder_layers
        if not 1 <= layers <= available:
            raise TrainingError(f"--encoder-layers: {self.encoder} has {available} layers. Take from 1 to {available}.")
        if self.freeze_encoder:
            return replace(self, encoder_layers=layers)
        tuned = min(TUNED_LAYERS, layers - 1) if self.tune_layers is None else self.tune_layers
        if not 1 <= tuned < layers:
            raise TrainingError(
                f"--tune-layers: of the encoder's {layers} layer(s), at least one must be tuned and one stay frozen. "
                "Change the number, or add --freeze-encoder."
            )
        return replace(self, encoder_layers=layers, tune_layers=tuned)

    def as_options(self) -> str:
        """For a command that runs in another folder."""
        words = []
        for name, value in asdict(self).items():
            if isinstance(value, str | Path) and Path(value).exists():
                value = Path(value).resolve().as_posix()
            if value:
                words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return shlex.join(words)


def recommended_options(lang: str) -> str:
    return f"--encoder {ENCODERS.get(lang, ENCODERS['xx'])} --freeze-encoder"


def vectors_language(name: str) -> str:
    """The language of a pipeline that has vectors."""
    try:
        meta = get_model_meta(get_package_path(name) if is_package(name) else Path(name))
    except (OSError, ValueError):
        raise TrainingError(
            f"--vectors {name}: this is neither an installed spaCy pipeline nor a folder with one. Install it with "
            f"`python -m spacy download {name}`, or make one with `python -m spacy init vectors`."
        ) from None
    if not meta.get("vectors", {}).get("width"):
        raise TrainingError(f"--vectors {name}: it has no word vectors. Take a pipeline whose name ends in md or lg.")
    return meta["lang"]


def check_vectors(name: str, lang: str | None) -> None:
    if len({vectors_language(name), lang} - {"xx"}) > 1:
        raise TrainingError(
            f"--vectors {name}: these are for {vectors_language(name)!r}, and the texts are in {lang!r}. Take vectors "
            "for that language, or correct --lang."
        )
