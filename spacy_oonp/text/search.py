"""Find a value in a text, whatever its letter case, spacing, quotes and line breaks."""

import re
import unicodedata
from functools import cache

import regex

from .layout import LAYOUT, QUOTES, Layout
from .scripts import SPACED_LETTER

Place = tuple[int, int]

WORD = regex.compile(f"{SPACED_LETTER}+")
_INSIDE_WORD = regex.compile(rf"(?<={SPACED_LETTER}){SPACED_LETTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d")


@cache
def _fold(character: str) -> str:
    if character.isspace() or unicodedata.category(character) in ("Cf", "Pd"):  # invisible marks, and hyphens
        return ""
    return unicodedata.normalize("NFKD", character.translate(QUOTES).casefold())


def _squeeze(text: str) -> str:
    return "".join(map(_fold, text))


class TextSearch:
    def __init__(self, text: str) -> None:
        self.layout = Layout(text, LAYOUT)
        folded = list(map(_fold, self.layout.text))
        self._squeezed = "".join(folded)
        self._offsets = [offset for offset, letters in enumerate(folded) for _ in letters]

    def find(self, value: str) -> list[Place]:
        """Every place that begins and ends with a word."""
        text, wanted, places = self.layout.text, _squeeze(value), []
        for match in re.finditer(f"(?={re.escape(wanted)})", self._squeezed) if wanted else ():
            first, last = self._offsets[match.start()], self._offsets[match.start() + len(wanted) - 1]
            is_whole = not _INSIDE_WORD.match(text, first) and not _INSIDE_WORD.match(text, last + 1)
            if is_whole and _squeeze(text[first : last + 1]) == wanted:
                start, end = self.layout.to_source([first, last])
                places.append((start, end + 1))
        return places
