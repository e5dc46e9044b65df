"""A plain text file."""

from pathlib import Path

from ...text.files import read_text
from ..limits import MAX_DOCUMENT, check_size


def read_plain(path: Path, encoding: str | None) -> str:
    check_size(path, path.stat().st_size, MAX_DOCUMENT)
    return read_text(path, encoding)
