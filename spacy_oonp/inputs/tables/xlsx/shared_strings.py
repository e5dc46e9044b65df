"""A workbook keeps the texts of all its cells in one list. openpyxl would hold it in memory, so it is kept on disk."""

import sqlite3
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from ...documents.marks import lowered, raised, spell_out

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"


class SharedStrings:
    def __init__(self) -> None:
        # A database with no name lives in a temporary file. The rows may be drawn in any one thread at a time.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE strings (position INTEGER PRIMARY KEY, text TEXT)")

    def close(self) -> None:
        self._db.close()

    def __getitem__(self, position: int) -> str:
        return self._db.execute("SELECT text FROM strings WHERE position = ?", (position,)).fetchone()[0]

    def load_for(self, reader: Any) -> None:
        """Take the place of `read_strings` in openpyxl's ExcelReader."""
        if part := reader.package.find(_CONTENT_TYPE):
            with reader.archive.open(part.PartName.lstrip("/")) as file:
                self._db.executemany("INSERT INTO strings VALUES (?, ?)", enumerate(_texts(file)))
        reader.shared_strings = self


def _texts(file: IO[bytes]) -> Iterator[str]:
    events = iterparse(file, events=("start", "end"))
    _, root = next(events)
    for event, element in events:
        if event == "end" and element.tag.endswith("}si"):
            yield styled_text(element)
            root.clear()


def styled_text(element: Element) -> str:
    """A text is plain, or in runs of one style each. Its other children are guides to pronunciation."""
    text = element.findtext("{*}t", "")
    for run in element.iterfind("{*}r"):
        part, strike = run.findtext("{*}t", ""), run.find("{*}rPr/{*}strike")
        if strike is not None and strike.get("val") not in ("0", "false"):
            continue
        if run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None:
            part = raised(part)
        elif run.find("{*}rPr/{*}vertAlign[@val='subscript']") is not None:
            part = lowered(part)
        text += part
    return spell_out(text) if element.find("{*}r") is not None else text
