"""The text of a Word file, one paragraph a line, with tracked changes accepted and footnotes at the end."""

import re
from pathlib import Path

from ...errors import RecordError
from ...extras import import_extra
from ..limits import MAX_DOCUMENT, check_size, reading_as, unzipped_size
from .html import visible_text

_WAY_BACK = re.compile(r'<a href="#(foot|end)note-ref-[^"]*">↑</a>')  # the library adds this link to each note


def read_docx(path: Path) -> str:
    mammoth = import_extra("mammoth", extra="docx")
    with reading_as("a Word file", path), path.open("rb") as file:
        check_size(path, unzipped_size(path), MAX_DOCUMENT)
        # The library's plain text would lack footnotes, and the line breaks inside a paragraph.
        markup = mammoth.convert_to_html(file, convert_image=lambda _: [], include_embedded_style_map=False).value
        text = visible_text(_WAY_BACK.sub("", markup), extra="docx")
    if not text:
        raise RecordError(f"{path}: this Word file has no text. If it holds scans, read them with an OCR program.")
    return text
