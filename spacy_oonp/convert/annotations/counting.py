"""Tools disagree on what one character is. Each `Counting` turns one tool's offsets into code points."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from .annotated import Offsets

_JOINER = "\u200d"
_MODIFIER = re.compile("[\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f\u1160-\u11ff]")  # with Hangul's later jamo
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")


def _visible_widths(text: str) -> list[int]:
    second_halves = {match.start() + 1 for match in _FLAG.finditer(text)}
    return [
        int(
            not unicodedata.category(char).startswith("M")
            and not _MODIFIER.match(char)
            and text[i - 1 : i] != _JOINER
            and i not in second_halves
        )
        for i, char in enumerate(text)
    ]


UTF_16, BYTES, BOM = "UTF-16 units", "UTF-8 bytes", "the byte-order mark"
CRLF_AS_ONE, LF_AS_TWO = "CRLF as one character", "each line break as two characters"
_UNITS: dict[str, Callable[[str], list[int]]] = {
    "": lambda text: [1] * len(text),
    UTF_16: lambda text: [1 + (char > "\uffff") for char in text],
    "visible characters": _visible_widths,
    BYTES: lambda text: [len(char.encode()) for char in text],
}


Traits = tuple[str, ...]  # how a way of counting departs from counting code points
_WAYS = list(product(_UNITS, ("", CRLF_AS_ONE, LF_AS_TWO), ("", BOM)))
WAYS: list[Traits] = [tuple(filter(None, way)) for way in _WAYS]  # code points come first


class Counting(NamedTuple):
    traits: Traits  # only those that change an offset in this text
    positions: dict[int, int]  # the code point at each offset that lies between two characters
    length: int

    def convert(self, fragments: list[Offsets]) -> list[Offsets] | None:
        """None if an offset lies inside a character. Offsets past the end stay as far past it."""
        last = self.positions[self.length]
        found = [self.positions.get(at) if at <= self.length else last + at - self.length for at in sum(fragments, ())]
        offsets = [at for at in found if at is not None]
        return list(zip(offsets[::2], offsets[1::2])) if len(offsets) == len(found) else None


def countings(text: str, *, had_bom: bool = False) -> dict[Traits, Counting]:
    """Every way of counting. Those that agree on this text share one Counting."""
    breaks = [(match.start(), text[match.start() - 1 : match.start()] == "\r") for match in re.finditer("\n", text)]
    by_offsets: dict[tuple[int, ...], Counting] = {}

    @cache
    def widths_in(unit: str) -> list[int]:
        return _UNITS[unit](text)

    @cache
    def count(unit: str, newline: str, bom: str) -> Counting:
        widths = widths_in(unit).copy()
        for i, follows_return in breaks:
            if newline == (CRLF_AS_ONE if follows_return else LF_AS_TWO):
                widths[i] = 0 if follows_return else 2
        offsets = tuple(accumulate(widths, initial=_UNITS[unit]("\ufeff")[0] if bom else 0))
        if offsets not in by_offsets:
            traits = tuple(filter(None, (unit, newline, bom)))
            by_offsets[offsets] = Counting(traits, {offset: i for i, offset in enumerate(offsets)}, offsets[-1])
        return by_offsets[offsets]

    has_units = had_bom or not text.isascii()
    return {
        traits: count(unit if has_units else "", newline if breaks else "", bom if had_bom else "")
        for traits, (unit, newline, bom) in zip(WAYS, _WAYS)
    }
