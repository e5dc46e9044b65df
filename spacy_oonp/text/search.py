"""Find a value in a text. `keys.value_key` decides whether two strings are the same, as it does for the scores."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property

import regex

from .edges import Edges
from .keys import value_key
from .layout import LAYOUT, Layout
from .scripts import SPACED_LETTER

Place = tuple[int, int]

WORD = regex.compile(f"{SPACED_LETTER}+")
_GAP_BETWEEN_DIGITS = re.compile(r"(?<=\d) +(?=\d)(?!\d{3}(?!\d))")  # but not the one in 1 200


@cache
def as_typed(character: str) -> str:
    """What someone who copies this character types: nothing for an invisible one, and no special dash or width."""
    if (category := unicodedata.category(character)) in ("Cf", "Pd"):
        return "-" if category == "Pd" else ""
    if unicodedata.east_asian_width(character) in ("F", "H"):
        return unicodedata.normalize("NFKC", character)
    return character


def typed_key(string: str) -> str:
    """A value's key, except that two numbers with a space between them do not become one."""
    return value_key(_GAP_BETWEEN_DIGITS.sub("\0", "".join(map(as_typed, string))).strip())


@cache
def _letters(character: str) -> str:
    """What is left of a character in any spelling. This is looser than the key, and only finds the candidates."""
    return unicodedata.normalize("NFD", typed_key(character)).replace("-", "")


def capitals(string: str) -> list[bool]:
    return [letter.isupper() for letter in unicodedata.normalize("NFKD", string) if letter.isalpha()]


class TextSearch:
    def __init__(self, text: str) -> None:
        self.layout = Layout(text, LAYOUT)
        self._edges = Edges(self.layout.text)

    def find(self, value: str) -> list[Place]:
        """Every place where the whole value stands. Another letter case counts only if the text lacks the value's own.

        So "will" is not Will. Several words in capitals count all the same, since headings write names in that way.
        """
        key, own_case = typed_key(value), capitals(value)
        found = {place: self.layout.text[slice(*place)] for place in self._candidates(key)}
        found = {
            place: words for place, words in found.items() if typed_key(words) == key and self._edges.is_whole(*place)
        }
        if exact := {place for place, words in found.items() if capitals(words) == own_case}:
            found = {place: words for place, words in found.items() if place in exact or _is_heading(words)}
        return [self.to_source(place) for place in found]

    def to_source(self, place: Place) -> Place:
        start, last = self.layout.to_source([place[0], place[1] - 1])
        return start, last + 1

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        """The text's letters, and the offset of each."""
        letters = list(map(_letters, self.layout.text))
        return "".join(letters), [offset for offset, own in enumerate(letters) for _ in own]

    def _candidates(self, key: str) -> Iterator[Place]:
        if not (wanted := "".join(map(_letters, key))):
            return
        before, after = len(key) - len(key.lstrip("-")), len(key) - len(key.rstrip("-"))  # as in -5
        letters, offsets = self._index
        for match in re.finditer(f"(?={re.escape(wanted)})", letters):
            first, last = offsets[match.start()], offsets[match.start() + len(wanted) - 1]
            yield max(first - before, 0), last + 1 + after


def _is_heading(words: str) -> bool:
    return words.isupper() and " " in words
