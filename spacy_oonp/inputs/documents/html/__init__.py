"""The visible text of a web page, one paragraph a line. Nothing that the page refers to is fetched."""

from codecs import BOM_UTF8
from collections import Counter
from pathlib import Path

from ....errors import RecordError
from ....extras import import_extra
from ...limits import reading_as
from ..lines import name_unread, tidy
from ..plain import read_plain
from .text import visible_text


def read_html(path: Path, encoding: str | None) -> str:
    markup = read_markup(path, encoding)
    unread: Counter[str] = Counter()
    with reading_as("HTML", path):
        text = tidy(visible_text(markup, unread))
    if not text:
        raise RecordError(f"{path}: this page has no text. If a script fills it, print it to PDF from a browser.")
    name_unread(path, unread)
    return text


def read_markup(path: Path, encoding: str | None = None) -> str:
    return read_plain(path, encoding or _declared_encoding(path))


def _declared_encoding(path: Path) -> str | None:
    """A page keeps its claim to be UTF-8 when an editor saves it in another encoding, so only other claims count."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(4096)
    declared = import_extra("w3lib.encoding", extra="html").html_body_declared_encoding(head)
    return None if head.startswith(BOM_UTF8) or not declared or declared.startswith("utf") else declared
