"""Join a PDF page's characters into lines. Their sizes and places show which of them are raised or lowered."""

import ctypes
import math
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from ..marks import lowered, raised, spell_out

UNKNOWN = "\ufffd"

# Fonts give ligatures such as "fi" as one character, and some Chinese characters as the radicals that look the same.
# No model or search would know those.
_LOOKALIKES: dict[int, Any] = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), *range(0x2E80, 0x2FD6))},
    # NFKC leaves these radicals as they are.
    **str.maketrans(
        "⺎⺒⺓⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲",
        "兀巳幺民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀",
    ),
}
# The next five are shares of the size of the line's font.
_NEAR = 1.6  # how far a character may start from the one before it, and still continue it
_RAISED_BY = 0.15, 0.75
_LOWERED_BY = 0.08, 0.5
_SMALLER = 0.9
_SMALLEST_MARK = 0.45  # text that is still smaller follows a large initial


class Line(NamedTuple):
    text: str
    height: float  # where it stands, from 0 at the foot of the page to 1 at its top


class _Character(NamedTuple):
    text: str
    gap: str  # the space or line break that PDFium sees before it
    along: float  # its place in the direction of writing
    above: float  # the place of its baseline, at a right angle to that
    size: float
    height: float


def read_lines(page: Any, raw: Any) -> list[Line]:
    lines: list[tuple[list[str], float]] = []
    base = previous = None  # the last character that stood on the line itself, and the last of all
    was_moved = False
    for character in _characters(page, raw):
        is_near = previous and base and -base.size < character.along - previous.along < _NEAR * base.size
        move = _move(character, base) if base and is_near else None
        # PDFium may take the step to or from a raised character for the start of a new line.
        is_back = was_moved and is_near and base and abs(character.above - base.above) < _LOWERED_BY[0] * base.size
        if not lines or (character.gap == "\n" and not move and not is_back):
            lines.append(([], character.height))
        elif character.gap == " " or (character.gap and is_back and character.text.isalnum()):
            lines[-1][0].append(" ")
        lines[-1][0].append(move(character.text) if move else character.text)
        previous, was_moved = character, bool(move)
        if not move:
            base = character
    return [Line(text, height) for parts, height in lines if (text := _joined(parts))]


def _move(character: _Character, base: _Character) -> Callable[[str], str] | None:
    size, shift = character.size / base.size, (character.above - base.above) / base.size
    if size < _SMALLEST_MARK or size > 1.01:
        return None
    if _RAISED_BY[0] < shift < _RAISED_BY[1]:
        # Characters of full size may only be out of line, as in a scan that OCR has read.
        return raised if size < _SMALLER or (shift > 2 * _RAISED_BY[0] and character.text.isdigit()) else None
    return lowered if size < _SMALLER and _LOWERED_BY[0] < -shift < _LOWERED_BY[1] else None


def _joined(parts: list[str]) -> str:
    # PDFium gives a character beyond U+FFFF as two halves. A half that stands alone becomes UNKNOWN.
    whole = spell_out("".join(parts)).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return whole.translate(_LOOKALIKES).strip()


def _characters(page: Any, raw: Any) -> Iterator[_Character]:
    """The characters that lie on the page, other than spaces."""
    left, bottom, right, top = page.get_bbox()
    turns = page.get_rotation() // 90
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    gap = ""
    with closing(page.get_textpage()) as text_page:
        handle = text_page.raw
        for index in range(text_page.count_chars()):
            text = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
            is_hyphen = text == "\x02" and raw.FPDFText_IsHyphen(handle, index)  # it stands for the line break too
            if is_hyphen:
                text = "-"
            elif raw.FPDFText_HasUnicodeMapError(handle, index) and text != " ":
                text = UNKNOWN
            elif text in " \t\r\n":
                gap = "\n" if text in "\r\n" else gap or " "
                continue
            elif text < " ":
                text = UNKNOWN
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            raw.FPDFText_GetMatrix(handle, index, matrix)
            across, up = (x.value - left) / (right - left), (y.value - bottom) / (top - bottom)
            if not -0.02 <= up <= 1.02:
                continue
            angle = math.atan2(matrix.b, matrix.a)
            along = x.value * math.cos(angle) + y.value * math.sin(angle)
            above = y.value * math.cos(angle) - x.value * math.sin(angle)
            size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
            yield _Character(text, gap, along, above, size or 1, (up, 1 - across, 1 - up, across)[turns])
            gap = "\n" if is_hyphen else ""
