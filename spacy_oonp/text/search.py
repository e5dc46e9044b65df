"""Find a value in a text. `keys.value_key` decides whether two strings are the same, as it does for the scores."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import regex

from .edges import Edges
from .keys import value_key
from .layout import LAYOUT, Layout
from .scripts import SPACED_LETTER

Place = tuple[int, int]

WORD = regex.compile(f"{SPACED_LETTER}+")
_GAP_BETWEEN_DIGITS = re.compile(r"(?<=\d) +(?=\d)(?!\d{3}(?!\d))")  # but not the one in 1 200


@cache
def _as_typed(character: str) -> str:
    """What someone who copies this character types: nothing for an invisible one, and no special dash or width."""
    if (category := unicodedata.category(character)) in ("Cf", "Pd"):
        return "-" if category == "Pd" else ""
    if unicodedata.east_asian_width(character) in ("F", "H"):
        return unicodedata.normalize("NFKC", character)
    return character


def _key(string: str) -> str:
    """A value's key, except that two numbers with a space between them do not become one."""
    return value_key(_GAP_BETWEEN_DIGITS.sub("\0", "".join(map(_as_typed, string))).strip())


@cache
def _letters(character: str) -> str:
    """What is left of a character in any spelling. This is looser than the key, and only finds the candidates."""
    return unicodedata.normalize("NFD", _key(character)).replace("-", "")


def _capitals(string: str) -> list[bool]:
    return [letter.isupper() for letter in unicodedata.normalize("NFKD", string) if letter.isalpha()]


class TextSearch:
    def __init__(self, text: str) -> None:
        self.layout = Layout(text, LAYOUT)
        self._edges = Edges(self.layout.text)
        letters = list(map(_letters, self.layout.text))
        self._letters = "".join(letters)
        self._offsets = [offset for offset, own in enumerate(letters) for _ in own]

    def find(self, value: str) -> list[Place]:
        """Every place where the whole value stands. Another letter case counts only if the text lacks the value's own.

        So "will" is not Will. Several words in capitals count all the same, since headings write names in that way.
        """
        key, capitals = _key(value), _capitals(value)
        found = {place: self.layout.text[slice(*place)] for place in self._candidates(key)}
        found = {place: words for place, words in found.items() if _key(words) == key and self._edges.is_whole(*place)}
        if exact := {place for place, words in found.items() if _capitals(words) == capitals}:
            found = {place: words for place, words in found.items() if place in exact or _is_heading(words)}
        lasts = (self.layout.to_source([start, end - 1]) for start, end in found)
        return [(start, last + 1) for start, last in lasts]

    def _candidates(self, key: str) -> Iterator[Place]:
        if not (wanted := "".join(map(_letters, key))):
            return
        before, after = len(key) - len(key.lstrip("-")), len(key) - len(key.rstrip("-"))  # as in -5
        for match in re.finditer(f"(?={re.escape(wanted)})", self._letters):
            first, last = self._offsets[match.start()], self._offsets[match.start() + len(wanted) - 1]
            yield max(first - before, 0), last + 1 + after


def _is_heading(words: str) -> bool:
    return words.isupper() and " " in words
