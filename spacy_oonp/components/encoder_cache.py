"""Encoded training texts on disk, so that each is encoded once and none stays in memory."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..errors import TrainingError
from ..neural.encoder.windows import Pieces

_REMEDY = "Free some space, or name another folder with --encoder-cache."


class EncoderCache:
    """One file for each text, in a folder for each encoder. Several runs may share it."""

    def __init__(self, root: Path, encoder_digest: str) -> None:
        self.folder = root.expanduser().resolve() / encoder_digest[:16]
        with self._writing():
            self.folder.mkdir(parents=True, exist_ok=True)

    def path(self, text: Pieces) -> Path:
        """It goes by the word pieces, so a tokenizer with other settings never finds stale vectors."""
        digest = hashlib.sha256(repr(text.windows).encode() + text.rows.tobytes() + text.starts.tobytes())
        return self.folder / f"{digest.hexdigest()[:32]}.npy"

    def has(self, text: Pieces) -> bool:
        """A file that was cut short does not count."""
        try:
            np.load(self.path(text), mmap_mode="r")
        except (OSError, ValueError, EOFError):
            return False
        return True

    def require_space(self, size: int) -> None:
        if size > (free := shutil.disk_usage(self.folder).free):
            raise TrainingError(
                f"{self.folder}: the encoded texts need {size / 1e6:,.0f} MB, and {free / 1e6:,.0f} are free. {_REMEDY}"
            )

    def write(self, text: Pieces, vectors: np.ndarray) -> None:
        path = self.path(text)
        partial = path.with_suffix(f".{os.getpid()}.npy")
        with self._writing():
            try:
                np.save(partial, vectors)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TrainingError(f"{self.folder}: cannot write here ({error.strerror or error}). {_REMEDY}") from None
