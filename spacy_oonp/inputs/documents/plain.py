"""A plain text file."""

from pathlib import Path

from ...errors import RecordError
from ..limits import MAX_DOCUMENT, check_size

NOT_UTF8 = "this is not UTF-8 text. Save it as UTF-8."
# UTF-16 and binary files can decode without an error, but they hold NULs.
HAS_NULS = "this is not UTF-8 text, or it holds NUL characters. Save it as UTF-8, without them."


def read_plain(path: Path) -> str:
    check_size(path, path.stat().st_size, MAX_DOCUMENT)
    text = path.read_text("utf-8-sig", errors="surrogateescape")
    if not is_utf8(text):
        raise RecordError(f"{path}: {NOT_UTF8}")
    if "\0" in text:
        raise RecordError(f"{path}: {HAS_NULS}")
    return text


def is_utf8(text: str) -> bool:
    """For text that was decoded with "surrogateescape"."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
