"""The text of a Word file as Word shows it: one paragraph a line, with tracked changes accepted and notes at the end.

The XML is read here because the libraries for it join, drop or reveal text: they read hidden and struck runs, and
lose fields, equations, check boxes and the numbers of paragraphs.
"""

import zipfile
from collections import Counter
from pathlib import Path

from ....errors import RecordError
from ...limits import reading_as
from ..lines import name_unread, tidy
from .package import Package
from .text import Document


def read_docx(path: Path) -> str:
    unread: Counter[str] = Counter()
    with reading_as("a Word file", path), zipfile.ZipFile(path) as archive:
        text = tidy(Document(Package(archive, path), unread).text())
    if not text:
        raise RecordError(f"{path}: this Word file has no text. If it holds scans, read them with an OCR program.")
    name_unread(path, unread)
    return text
