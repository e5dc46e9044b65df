"""The `oonp_encoder` component: a transformer reads each text once, for all components after it."""

import gc
import hashlib
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from weakref import WeakKeyDictionary

import numpy as np
from platformdirs import user_cache_path
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..errors import OonpError, TrainingError
from ..models.pretrained import ENCODED, Encoded
from ..models.transformer import build_transformer, cannot_run, half_precision, load_transformer
from ..neural.encoder.frozen import ENCODER_SETTINGS, FrozenLayers
from ..neural.encoder.int8 import largest_weight
from ..neural.encoder.tuning import TopLayers
from ..neural.encoder.windows import Pieces, Text
from ..progress import progress
from ..storage import text_of
from .batching import split_by_size
from .encoder_cache import EncoderCache
from .saved_pipe import MODEL_VERSION, SavedPipe
from .torch_pipe import SAMPLE_SIZE
from .words import save_layout

_CACHE_BATCH = 32  # texts


class _Running:
    """What is made from the weights. A copy of the pipeline for another process starts without it."""

    frozen: FrozenLayers | None = None
    cache: EncoderCache | None = None  # in training only
    top: TopLayers | None = None  # where training tunes layers
    saved: IO[bytes] | None = None  # a frozen model's file, which would take much memory to make for each checkpoint

    def __init__(self) -> None:
        # The file in the cache for each training example. It goes by the reference, since spaCy copies the other Doc.
        self.files: WeakKeyDictionary[Doc, Path] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple]:
        return _Running, ()


class Encoder(SavedPipe):
    def __init__(
        self, vocab: Vocab, name: str, *, model_name: str | None, layers: int | None, tune_layers: int
    ) -> None:
        self.vocab = vocab
        self.name = name
        self.model = build_transformer(model_name or "")
        self.cfg = {"version": MODEL_VERSION, **ENCODER_SETTINGS, "layout": save_layout(True)}
        self.tune_layers = tune_layers
        self._model_name, self._layers = model_name or "", layers
        self._running = _Running()
        self._updated: list[Doc] = []
        self._is_step_due = False

    @property
    def is_trainable(self) -> bool:
        return self.tune_layers > 0

    @property
    def frozen_layers(self) -> FrozenLayers:
        """They are set up on first use. Outside training, all layers are frozen."""
        if self._running.frozen is None:
            if not self.model.attrs["has_transformer"]:
                raise TrainingError(f"{self.name!r} has no model yet. Call nlp.initialize, or train with `oonp train`.")
            self._running.frozen = FrozenLayers(self.model.transformer, self.model.tokenizer, self.cfg)
        return self._running.frozen

    def predict(self, docs: Iterable[Doc]) -> Sequence[Encoded]:
        texts, cache, top = list(map(self._cut, docs)), self._running.cache, self._running.top
        if cache and not top:
            return self._cached(cache, texts)
        encoded: list[np.ndarray] = []
        for batch in split_by_size(texts, lambda text: text.size):
            if cache and top:
                encoded += top.predict(batch, list(map(np.load, self._cached(cache, batch))))
            else:
                encoded += self.frozen_layers.word_vectors(batch)
        return encoded

    def set_annotations(self, docs: Iterable[Doc], encoded: Sequence[Encoded]) -> None:
        for doc, vectors in zip(docs, encoded):
            self.words(doc).doc.user_data[ENCODED] = vectors

    def update(
        self,
        examples: Iterable[Example],
        *,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
        **_: Any,
    ) -> Any:
        """Gives the later components their vectors. The top layers then learn from the gradients that those return."""
        examples = list(examples)
        docs, cache, top = [example.predicted for example in examples], self._running.cache, self._running.top
        for doc in self._updated:
            self.words(doc).doc.user_data.pop(ENCODED, None)
        self._updated = docs
        if cache and top:
            if self._is_step_due:
                top.finish_update()
            self._is_step_due = bool(sgd)
            texts = list(map(self._cut, docs))
            self.set_annotations(docs, top.begin_update(texts, list(map(np.load, self._cached(cache, texts)))))
        elif cache:
            files = self._running.files
            new = [eg for eg in examples if eg.reference not in files or not files[eg.reference].exists()]
            files.update(
                zip((eg.reference for eg in new), self._cached(cache, [self._cut(eg.predicted) for eg in new]))
            )
            self.set_annotations(docs, [files[example.reference] for example in examples])
        else:
            self.set_annotations(docs, self.predict(docs))
        if losses is not None and self.is_trainable:
            losses.setdefault(self.name, 0.0)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """spaCy calls this before the later components have returned their gradients, so the step waits for them."""
        self._is_step_due = True

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cache: str | None = None,
        learn_rate: float = 1e-4,
    ) -> None:
        """Load the model, and encode the training texts that the folder `cache` lacks."""
        try:
            if not self.model.attrs["has_transformer"]:
                self._load()
            self._set_up(learn_rate, nlp.config.interpolate()["training"]["max_steps"] if nlp else 0)
        except OonpError:
            raise
        except Exception as error:  # each kind of model that does not fit fails in a way of its own
            raise cannot_run(self._model_name, f"a trial failed with {type(error).__name__}: {error}") from error
        store = EncoderCache(Path(cache) if cache else user_cache_path("spacy-oonp"), self._digest())
        self._running.cache = store
        self.frozen_layers.page_out()
        docs = [example.predicted for example in get_examples()]
        missing = [text for text in map(self._cut, progress(docs, "Cutting into pieces")) if not store.has(text)]
        # Two bytes a number, and half as much again for the development texts. Tuning may keep two layers.
        store.require_space(3 * (1 + self.is_trainable) * self.frozen_layers.width * sum(t.size for t in missing))
        step = f"Encoding in {self.frozen_layers.precision}"
        for batch in minibatch(progress(sorted(missing, key=lambda text: text.size), step), _CACHE_BATCH):
            self._cached(store, batch)
        self.set_annotations(docs[:SAMPLE_SIZE], self.predict(docs[:SAMPLE_SIZE]))

    def _load(self) -> None:
        """Training goes on with a copy that has been saved and loaded, so a model that fails at that fails now."""
        self.model = load_transformer(self._model_name, self._layers)
        with self._saving():
            saved = self.model.to_bytes()
        if not self.is_trainable:
            self._running.saved = TemporaryFile()  # noqa: SIM115  It lives as long as the weights do.
            self._running.saved.write(saved)
        self.model = build_transformer(self._model_name)
        gc.collect()  # frees the first copy
        self.model.from_bytes(saved)

    def _set_up(self, learn_rate: float, steps: int) -> None:
        model, running = self.model.transformer, _Running()
        running.saved = self._running.saved
        depth = model.config.num_hidden_layers - self.tune_layers
        if depth < 1:
            raise TrainingError(f"tune_layers is {self.tune_layers}, but at least one layer must stay frozen.")
        running.frozen = FrozenLayers(model, self.model.tokenizer, self.cfg, depth if self.tune_layers else None)
        running.frozen.word_vectors([running.frozen.cut(Text("A trial.", np.array([0, 2]), np.array([1, 8])))])
        if self.tune_layers:
            running.top = TopLayers(model, running.frozen, self.cfg["clip"], rate=learn_rate, steps=steps)
        self._running = running

    def _cut(self, doc: Doc) -> Pieces:
        words = self.words(doc).doc
        starts, lengths = words.to_array(["IDX", "LENGTH"]).reshape(-1, 2).astype(np.int64).T
        return self.frozen_layers.cut(Text(text_of(words).rstrip(), starts, starts + lengths))

    def _cached(self, cache: EncoderCache, texts: Sequence[Pieces]) -> list[Path]:
        """The file of each text's frozen output, which is written now if it is missing."""
        missing = list({cache.path(text): text for text in texts if not cache.has(text)}.values())
        read = self._running.top.lower_output if self._running.top else self.frozen_layers.word_vectors
        for text, vectors in zip(missing, read(missing)):
            cache.write(text, vectors)
        return list(map(cache.path, texts))

    def _digest(self) -> str:
        """Of all that decides the vectors of some pieces. A model's name would not do, since its files can change."""
        frozen = self.frozen_layers
        settings = [self.cfg["clip"], self.tune_layers, frozen.precision, frozen.model.config.to_diff_dict()]
        if frozen.precision == "int8":
            settings.append(largest_weight())
        digest = hashlib.sha256(repr(settings).encode())
        for name, weights in frozen.model.named_parameters():
            if not name.startswith("pooler."):  # unused, and random where a checkpoint lacks it
                digest.update(weights.detach().cpu().contiguous().numpy())
        return digest.hexdigest()

    def _saving(self) -> AbstractContextManager[None]:
        return half_precision(self.model) if self.cfg["compact"] else nullcontext()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with self._saving():
            return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if (saved := self._running.saved) is None or "model" in exclude:
            with self._saving():
                super().to_disk(path, exclude=exclude)
            return
        super().to_disk(path, exclude=[*exclude, "model"])
        saved.seek(0)
        with (Path(path) / "model").open("wb") as file:
            shutil.copyfileobj(saved, file)

    def _after_loading(self) -> None:
        self._running = _Running()
