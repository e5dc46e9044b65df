"""What our components with weights share: a versioned `cfg`, and clear errors for files that do not load."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from ..errors import ModelError, OonpError, OonpWarning
from ..legacy import format1, format2
from ..models.torch_layer import ModuleShim, shim_of
from .words import Tokenize, Words, load_layout, save_layout, words_of

MODEL_VERSION = 3


class SavedPipe(TrainablePipe):
    cfg: dict[str, Any]
    _defaults: dict[str, Any] = {}  # the factory's default config
    _normalize_layout: bool | None = None
    _tokenize: Tokenize | None = None

    def belonging_to(self, nlp: Language) -> Self:
        """With the pipeline's tokenizer, it can take apart the tokens that other components have merged."""
        self._tokenize = nlp.make_doc
        return self

    def _set_layout(self, normalize_layout: bool | None) -> None:
        """With None, a new component normalises the layout, and a loaded one does as it was saved."""
        self._normalize_layout = normalize_layout
        self.cfg["layout"] = save_layout(normalize_layout is not False)

    def words(self, doc: Doc) -> Words:
        return words_of(doc, load_layout(self.cfg["layout"]), self._tokenize)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with self._loading(None):
            if "cfg" in (saved := srsly.msgpack_loads(bytes_data)):
                self._expect_format(srsly.json_loads(saved["cfg"])["version"], "the bytes")
            super().from_bytes(bytes_data, exclude=exclude)
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        with self._loading(Path(path)):
            self._expect_format(srsly.read_json(Path(path) / "cfg")["version"], str(path))
            super().from_disk(path, exclude=exclude)
        return self

    def _expect_format(self, version: int, where: str) -> None:
        if version > MODEL_VERSION:
            raise ModelError(f"{where}: model format {version} is newer than {MODEL_VERSION}. Upgrade spacy-oonp.")
        if version == 1:
            shim_of(self.model).upgrade = format1.upgrade_sizes
        if version <= 2 and self.model.name == "oonp_reader":
            shim_of(self.model).added_weights = format2.added_weights

    @contextmanager
    def _loading(self, folder: Path | None) -> Iterator[None]:
        where, configured = str(folder or f"the bytes of {self.name!r}"), self._model_options()
        try:
            yield
            if self.cfg["version"] == 1:
                self.cfg = format1.upgrade_cfg(self.cfg, shim_of(self.model), folder)
            if self.cfg["version"] <= 2:
                self.cfg = format2.upgrade_cfg(self.cfg)
            self.cfg["version"] = MODEL_VERSION
        except OonpError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise ModelError(
                f"{where}: the saved component is truncated, damaged or does not fit its config "
                f"({str(error).splitlines()[0] if str(error) else type(error).__name__}). Copy it again, or retrain it."
            ) from error
        if self._normalize_layout not in (None, bool(self.cfg["layout"])):
            self._set_layout(self._normalize_layout)
        self._refuse_overrides(configured, where)
        self._after_loading()

    def _after_loading(self) -> None:
        """For whatever depends on the `cfg` that was loaded."""

    def _model_options(self) -> dict[str, Any]:
        return next((shim.options for shim in self.model.shims if isinstance(shim, ModuleShim)), {})

    def _refuse_overrides(self, configured: dict[str, Any], where: str) -> None:
        """The weights fit only the saved options. A default may not have been chosen by anyone, so it only warns."""
        for name, saved in self._model_options().items():
            if configured[name] != saved:
                message = f"{where}: model.{name} is set to {configured[name]!r}, but it was trained with {saved!r}"
                if configured[name] != self._defaults["model"].get(name):
                    raise ModelError(f"{message}. Remove that setting, or train again with it.")
                warnings.warn(f"{message}, which is kept.", OonpWarning, stacklevel=1)
