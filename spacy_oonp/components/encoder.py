"""The `oonp_encoder` component: a frozen transformer reads each text once, for all components after it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from tqdm import tqdm

from ..errors import TrainingError
from ..models.pretrained import ENCODED
from ..models.transformer import build_transformer, load_transformer
from ..neural.frozen_encoder import ENCODER_SETTINGS, Text, encode
from ..storage import text_of
from .batching import split_by_size
from .encoder_cache import EncoderCache
from .saved_pipe import MODEL_VERSION, SavedPipe
from .words import save_layout

_CACHE_BATCH = 32  # texts


class FrozenEncoder(SavedPipe):
    is_trainable = False

    def __init__(self, vocab: Vocab, name: str, *, model_name: str | None, layers: int | None) -> None:
        self.vocab = vocab
        self.name = name
        self.model = build_transformer(model_name or "", layers)
        self.cfg = {"version": MODEL_VERSION, **ENCODER_SETTINGS, "layout": save_layout(True)}
        self._cache: EncoderCache | None = None  # in training only

    def update(self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any) -> Any:
        """It learns nothing, but the components after it need its vectors."""
        docs = [example.predicted for example in examples]
        self.set_annotations(docs, self.predict(docs))
        return losses

    def predict(self, docs: Iterable[Doc]) -> Sequence[np.ndarray | Path]:
        if not self.model.attrs["has_transformer"]:
            raise TrainingError(f"{self.name!r} has no model yet. Call nlp.initialize, or train with `oonp train`.")
        texts = [self._text(doc) for doc in docs]
        if self._cache is None:
            batches = split_by_size(texts, lambda text: len(text.starts))
            return [vectors for batch in batches for vectors in self._encode(batch)]
        list(self._fill(self._cache, self._uncached(self._cache, texts)))
        return list(map(self._cache.path, texts))

    def set_annotations(self, docs: Iterable[Doc], encoded: Sequence[np.ndarray | Path]) -> None:
        for doc, vectors in zip(docs, encoded):
            self.words(doc).doc.user_data[ENCODED] = vectors

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, cache: str | None = None
    ) -> None:
        """Load the model, and encode the training texts that the folder `cache` lacks."""
        load_transformer(self.model)
        self._cache = EncoderCache(Path(cache) if cache else user_cache_path("spacy-oonp"), self._digest())
        docs = [example.predicted for example in get_examples()]
        texts = self._uncached(self._cache, map(self._text, docs))
        # Half as much again, for the development texts.
        self._cache.require_space(3 * self.model.get_dim("nO") * sum(len(text.starts) for text in texts))
        with tqdm(total=len(texts), desc="Encoding", unit="text", leave=False, disable=None) as progress:
            for count in self._fill(self._cache, texts):
                progress.update(count)
        self.set_annotations(docs, self.predict(docs))

    def _text(self, doc: Doc) -> Text:
        words = self.words(doc).doc
        starts, lengths = words.to_array(["IDX", "LENGTH"]).reshape(-1, 2).astype(np.int64).T
        return Text(text_of(words).rstrip(), starts, starts + lengths)

    def _encode(self, texts: Sequence[Text]) -> list[np.ndarray]:
        return encode(self.model.transformer.eval(), self.model.tokenizer, texts, self.cfg)

    def _uncached(self, cache: EncoderCache, texts: Iterable[Text]) -> list[Text]:
        return [text for path, text in {cache.path(text): text for text in texts}.items() if not path.exists()]

    def _fill(self, cache: EncoderCache, texts: list[Text]) -> Iterator[int]:
        """Yields how many texts each step has written."""
        for batch in minibatch(sorted(texts, key=lambda text: len(text.text)), _CACHE_BATCH):
            for text, vectors in zip(batch, self._encode(batch)):
                cache.write(text, vectors)
            yield len(batch)

    def _digest(self) -> str:
        """Of all that decides the vectors of a text. A model's name would not do, since its files can change."""
        digest = hashlib.sha256(repr([self.cfg[name] for name in ENCODER_SETTINGS]).encode())
        digest.update(repr(sorted(self.model.tokenizer.get_vocab().items())).encode())
        for name, weights in self.model.transformer.named_parameters():
            if not name.startswith("pooler."):  # unused, and random where a checkpoint lacks it
                digest.update(weights.detach().float().cpu().numpy())
        return digest.hexdigest()
