"""Limits on the size of a file, which are checked before it is unpacked, and the message for a damaged file."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import LimitError, OonpError, RecordError

MB = 10**6
MAX_DOCUMENT = 50 * MB  # of one document's text or markup
MAX_PDF = 500 * MB  # pictures included
MAX_PDF_STREAM = 75 * MB  # unpacked, for a stream that is not a picture
MAX_PAGES = 5000
MAX_COLLECTION = 1000 * MB  # of a workbook or a DocBin, unpacked
MAX_GROWTH = 200  # such a file may unpack to this many times its size; ordinary text grows 3 to 20 times


def check_size(where: object, size: int, limit: int) -> None:
    if size > limit:
        raise LimitError(f"{where}: it holds more than the limit of {limit // MB:,} MB. Split it into smaller files.")


def collection_limit(path: Path) -> int:
    """The most bytes that a compressed file of many documents may unpack to."""
    return max(MAX_DOCUMENT, min(MAX_COLLECTION, MAX_GROWTH * path.stat().st_size))


def unzipped_size(path: Path) -> int:
    """The size of an Office file's parts, other than pictures and attachments, which are never unpacked.

    These are the sizes that the archive declares. Python's zipfile unpacks no more than that.
    """
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    return sum(part.file_size for part in parts if not {"media", "embeddings"} & set(part.filename.split("/")[1:2]))


@contextmanager
def reading_as(name: str, path: Path) -> Iterator[None]:
    """Libraries raise errors of every class for a damaged file. Give one message that names it."""
    try:
        yield
    except OonpError:
        raise
    except Exception as error:
        reason = f"{type(error).__name__}: {str(error)[:200]}"
        raise RecordError(f"{path}: cannot read it as {name} ({reason}). Check the file, or save it again.") from None
