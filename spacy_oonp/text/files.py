"""Open the user's text files, in whichever usual encoding they were saved. Records and JSON are always UTF-8."""

import codecs
import io
import re
import warnings
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import OonpError, OonpWarning, RecordError

UNREADABLE = (
    "some bytes are not text in {}, or are NUL characters. "
    "Save the file as UTF-8 without them, or name its encoding with --encoding."
)

_SAMPLE_BYTES = 2**16
# Windows-1252 is by far the most common code page, so its score is multiplied by this. Otherwise a near tie with the
# Central European one would turn the £ of an English text into Ł.
_WESTERN_WEIGHT = 1.6
_BAD_BYTES = "\udcff"  # no decoder gives this character for valid input

codecs.register_error("oonp.mark", lambda error: (_BAD_BYTES, error.end))  # type: ignore[attr-defined]


def open_text(path: Path, encoding: str | None = None, *, verbatim: bool = False) -> TextIO:
    """Open a text file in `encoding`, or else in the one that chardet detects.

    Bytes that cannot be decoded raise no error, so that they spoil only their own line. `is_readable` finds them.
    The byte-order mark is removed and every line ends in "\\n", unless `verbatim` is set.
    """
    encoding = encoding and check_encoding(encoding)
    file: BinaryIO = path.open("rb")
    if not file.seekable():  # a pipe cannot be read twice
        with file as pipe:
            file = io.BytesIO(pipe.read())
    text = io.TextIOWrapper(file, encoding or _detect(file), errors="oonp.mark", newline="" if verbatim else None)
    text.seek(0)
    try:
        has_mark = text.read(1) == "\ufeff"
    except UnicodeError as error:  # Python's utf-16 and utf-32 need a byte-order mark
        text.close()
        raise RecordError(f"{path}: this is not {encoding} text ({error}). Correct or remove --encoding.") from None
    if verbatim or not has_mark:
        text.seek(0)
    return text


def read_text(path: Path, encoding: str | None = None, *, verbatim: bool = False) -> str:
    """The whole of a file that `open_text` opens. Bytes that are not text raise a RecordError that names their line."""
    with open_text(path, encoding, verbatim=verbatim) as file:
        text = file.read()
    if not is_readable(text):
        number = next(number for number, line in enumerate(text.split("\n"), 1) if not is_readable(line))
        raise RecordError(f"{path}, line {number}: {UNREADABLE.format(file.encoding)}")
    return text


def is_readable(text: str) -> bool:
    """Whether this part of an opened file was decoded whole. A NUL character shows that a file is not text."""
    return _BAD_BYTES not in text and "\0" not in text


def check_encoding(name: str) -> str:
    """Python's own name for an encoding that the user wrote."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise OonpError(f"unknown encoding {name!r}. Use a name such as utf-8, cp1252, cp1250 or gb18030.") from None
    return codecs.lookup(name).name.removesuffix("-sig")  # open_text deals with the byte-order mark


def _detect(file: BinaryIO) -> str:
    """The encoding that chardet finds. UTF-8 is the default, for a file in which it sees no sign of another."""
    if _is_mostly_utf8(sample := _sample(file)):
        return "utf-8"
    import chardet  # here, because it is slow to import

    guesses = chardet.detect_all(sample, ignore_threshold=True, encoding_era=chardet.EncodingEra.MODERN_WEB)
    found = max(guesses, key=lambda guess: guess["confidence"] * _weight(guess["encoding"]))
    if found["encoding"] in (None, "ascii"):
        return "utf-8"
    if not (encoding := check_encoding(str(found["encoding"]))).startswith("utf"):
        message = f"Text that is not UTF-8 is read as {encoding}. If that is wrong, save it as UTF-8 or use --encoding."
        warnings.warn(message, OonpWarning, stacklevel=1)
    return encoding


def _is_mostly_utf8(sample: bytes) -> bool:
    """A code page would garble every accent of a UTF-8 file for the sake of its few bad bytes."""
    beyond_ascii = re.sub("[\0-\x7f]+", "", sample.decode(errors="replace"))
    return beyond_ascii.count("\ufffd") < len(beyond_ascii) / 2


def _weight(encoding: str | None) -> float:
    return _WESTERN_WEIGHT if encoding and check_encoding(encoding) == "cp1252" else 1


def _sample(file: BinaryIO) -> bytes:
    """Plain ASCII says nothing about the encoding, so the sample starts at the first block that has anything else."""
    block = file.read(_SAMPLE_BYTES)
    while block.isascii() and (following := file.read(_SAMPLE_BYTES)):
        block = following
    return block + file.read(_SAMPLE_BYTES)
