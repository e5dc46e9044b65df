"""How alike two mentions are as strings."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

from rapidfuzz.distance import LCSseq


class Likeness(NamedTuple):
    """In a script without spaces, characters stand for words."""

    of_first: float  # the longest common string, as a share of the first string
    of_second: float
    subsequence: float  # the longest common subsequence, as a share of the shorter string
    words: float  # the share of words in common
    same_first: bool  # word
    same_last: bool
    other_digits: bool  # each has digits that the other lacks


SAME = Likeness(1, 1, 1, 1, True, True, False)
UNLIKE = Likeness(0, 0, 0, 0, False, False, False)


class _Parts(NamedTuple):
    text: str
    words: list[str]
    word_set: set[str]
    digits: set[str]
    has_words: bool  # its script has spaces between words


def longest_common_string(a: str, b: str) -> int:
    """Its length. A window moves along `a`, and grows by one character whenever `b` holds it."""
    window = ""
    for character in a:
        window += character
        if window not in b:
            window = window[1:]
    return len(window)


class Comparer:
    """Remembers its latest answers, since the same strings are compared again and again."""

    def __init__(self, word_pattern: str, max_compared: int) -> None:
        self._word_pattern, self._max_compared = re.compile(word_pattern), max_compared
        self._parts = lru_cache(maxsize=1 << 12)(self._split)
        self.words = lru_cache(maxsize=1 << 12)(self._words)
        self.likeness = lru_cache(maxsize=1 << 16)(self._likeness)

    def best_likeness(self, first: str, others: Sequence[str]) -> Likeness:
        return max(map(self.likeness, repeat(first), others))

    def _split(self, text: str) -> _Parts:
        text = text[: self._max_compared] or " "
        words = text.split() or [" "]
        return _Parts(text, words, set(words), set(filter(str.isdigit, text)), " " in text)

    def _words(self, text: str) -> frozenset[str]:
        return frozenset(self._word_pattern.findall(text) or [text])

    def _likeness(self, first: str, second: str) -> Likeness:
        a, words_a, set_a, digits_a, spaced_a = self._parts(first)
        b, words_b, set_b, digits_b, spaced_b = self._parts(second)
        if not (spaced_a or spaced_b or (a.isascii() and b.isascii())):
            words_a, words_b, set_a, set_b = list(a), list(b), set(a), set(b)
        shorter, longer = (a, b) if len(a) < len(b) else (b, a)
        common = longest_common_string(shorter, longer)
        return Likeness(
            common / len(a),
            common / len(b),
            LCSseq.similarity(a, b) / len(shorter),
            0 if set_a.isdisjoint(set_b) else len(set_a & set_b) / min(len(set_a), len(set_b)),
            words_a[0] == words_b[0],
            words_a[-1] == words_b[-1],
            not (digits_a <= digits_b or digits_b <= digits_a),
        )


comparer = cache(Comparer)  # a network keeps only its settings, so that it can be pickled
