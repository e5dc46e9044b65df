"""One page of a PDF: its lines, and whether it shows anything that they lack."""

from contextlib import closing
from enum import StrEnum
from typing import Any, NamedTuple

from .characters import UNKNOWN, Line, read_lines
from .margins import in_margin

_SCAN_SHARE = 0.5  # pictures that cover this much of a page may be a scan of it
_STAMP_CHARACTERS = 300  # so little text on such a page may have been stamped on the scan
_GARBLED_SHARE = 0.3  # of a page's characters
_FEW_SHAPES = 10  # even a blank page may have a background and a rule


class Trouble(StrEnum):
    NO_TEXT = "no text was found on page {}."
    MOSTLY_PICTURE = "page {} is mostly a picture, and any words in the picture are not read."
    GARBLED = "page {} is left out, because its fonts do not say which letters they draw."
    SOME_UNKNOWN = f"on page {{}}, {UNKNOWN} stands for characters that their font does not name."


class Page(NamedTuple):
    lines: list[Line]
    trouble: Trouble | None = None


def read_page(document: Any, index: int, raw: Any) -> Page:
    """`raw` is pypdfium2's module of PDFium's own functions."""
    with closing(document[index]) as page:
        if raw.FPDFPage_GetAnnotCount(page):
            # This makes what was typed into a form a part of the page, the next time that it is loaded.
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page:
        lines = read_lines(page, raw)
        text = "".join(line.text for line in lines).replace(" ", "")
        if not text:
            return Page([], Trouble.NO_TEXT if _shows_something(page, raw) else None)
        if text.count(UNKNOWN) > _GARBLED_SHARE * len(text):
            return Page([], Trouble.GARBLED)
        if len(text) < _STAMP_CHARACTERS and _is_scan_without_text(page, raw):
            return Page([], Trouble.NO_TEXT) if all(map(in_margin, lines)) else Page(lines, Trouble.MOSTLY_PICTURE)
        return Page(lines, Trouble.SOME_UNKNOWN if UNKNOWN in text else None)


def _shows_something(page: Any, raw: Any) -> bool:
    kinds = [item.type for item in page.get_objects()]
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or len(kinds) > _FEW_SHAPES


def _is_scan_without_text(page: Any, raw: Any) -> bool:
    """An OCR program lays invisible text over the picture that it has read."""
    covered = 0.0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            if raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                return False
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            covered += _area(item)
    width, height = page.get_size()
    return covered > _SCAN_SHARE * width * height


def _area(picture: Any) -> float:
    """A picture is a unit square, which its own matrix and those of the groups around it scale."""
    area = 1.0
    while picture is not None:
        matrix = picture.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        picture = picture.container
    return area
