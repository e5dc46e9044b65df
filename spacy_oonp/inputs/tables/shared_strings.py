"""A workbook keeps the texts of all its cells in one list. openpyxl holds it in memory, and this on disk."""

import sqlite3
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import iterparse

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
            # A text is plain, or in runs of one style each. Its other children are guides to pronunciation.
            yield "".join(part.text or "" for part in element.findall("{*}t") + element.findall("{*}r/{*}t"))
            root.clear()
