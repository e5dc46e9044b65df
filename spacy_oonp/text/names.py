"""Find a name in a text whatever its punctuation. `keys.unpunctuated_key` decides what is the same, as for scores."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property

import regex

from .keys import CONJUNCTION, unpunctuated_key
from .search import Place, TextSearch, as_typed, capitals, typed_key
from .sentences import begins_sentence

_LONG_GAP = regex.compile(r"[^\p{L}\p{N}\p{M}]{6}")  # a rule or a row of dots parts two names
_LETTERS = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_AFTER_INITIALS = regex.compile(r"(?<=\b\p{L}\.\p{L})\.")
_AMONG_INITIALS = regex.compile(r"(?<=\b\p{L}\.)\p{L}(?:\.|$)|(?<=\b\p{L})\.\p{L}\b")


@cache
def _letters(character: str) -> str:
    """The letters and digits of a character. They are looser than the key, and only find the candidates."""
    letters = unicodedata.normalize("NFD", typed_key(character))
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] in "LNM" and letter != "ʼ")


def _each_letters(text: str) -> list[str]:
    return list(map(_letters, CONJUNCTION.sub(lambda word: " " * len(word[0]), text)))


class NameSearch(TextSearch):
    def find(self, value: str) -> list[Place]:
        """Every place where the name stands in whole words, such as "NIKE, Inc." for "Nike Inc".

        If the text has a name of one word in its own letter case, then only capitals count too: "will" is not Will.
        So does a sentence's first word that differs only in its first letter: "Clay was fired" has clay.
        """
        value = value.strip()
        if not (wanted := "".join(_each_letters(value))):
            return super().find(value)
        found = {place: self.layout.text[slice(*place)] for place in self._spelled_alike(value, wanted)}
        found = {place: words for place, words in found.items() if _same(words, value) and self._is_whole(*place)}
        if len(value.split()) == 1 and capitals(value) in map(capitals, found.values()):
            found = {place: words for place, words in found.items() if self._has_case_of(value, words, place)}
        return [self.to_source(place) for place in found]

    def _has_case_of(self, value: str, words: str, place: Place) -> bool:
        own, wanted = capitals(words), capitals(value)
        if own == wanted or words.isupper():
            return True
        return own[1:] == wanted[1:] and begins_sentence(self.layout.source, self.to_source(place)[0])

    @cached_property
    def _name_index(self) -> tuple[str, list[int]]:
        """The text's letters and digits, and the offset of each."""
        letters = _each_letters(self.layout.text)
        return "".join(letters), [offset for offset, own in enumerate(letters) for _ in own]

    def _spelled_alike(self, value: str, wanted: str) -> Iterator[Place]:
        letters, offsets = self._name_index
        marks = _LETTERS.split(value)
        for match in re.finditer(f"(?={re.escape(wanted)})", letters):
            start, end = offsets[match.start()], offsets[match.start() + len(wanted) - 1] + 1
            if not _LONG_GAP.search(self.layout.text, start, end) or _LONG_GAP.search(value):
                yield _with_marks(self.layout.text, start, end, marks[0], marks[-1])

    def _is_whole(self, start: int, end: int) -> bool:
        """Initials with points are one word, so "L.P." is not found in "L.L.P."."""
        text = self.layout.text
        is_cut = any(_AMONG_INITIALS.match(text, offset) for offset in (start, end))
        return self._edges.is_whole(start, end) and not is_cut


def _same(words: str, value: str) -> bool:
    if typed_key(words) == typed_key(value):
        return True
    return unpunctuated_key("".join(map(as_typed, words))) == unpunctuated_key("".join(map(as_typed, value)))


def _with_marks(text: str, start: int, end: int, lead: str, trail: str) -> Place:
    """The span with those marks beside it that the value has at its ends, or that close a bracket or initials."""
    start -= _count_marks(text[max(start - len(lead) - 1, 0) : start][::-1], lead)
    if _AFTER_INITIALS.match(text, end) and not trail:
        end += 1
    end += _count_marks(text[end : end + len(trail) + 1], trail)
    unclosed = text.count("(", start, end) - text.count(")", start, end)
    if unclosed > 0 and text.startswith(")", end):
        end += 1
    elif unclosed < 0 and text.endswith("(", 0, start):
        start -= 1
    return start, end


def _count_marks(beside: str, marks: str) -> int:
    """How many characters at the start of `beside` are taken up by these marks, each once, and spaces before them."""
    left, count = [typed_key(mark) for mark in marks if not mark.isspace()], 0
    for length, character in enumerate(beside, 1):
        if typed_key(character) in left and not character.isspace():
            left.remove(typed_key(character))
            count = length
        elif character != " ":
            break
    return count
