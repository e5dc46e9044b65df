"""How alike two mentions are as strings."""

import re
from functools import lru_cache

from rapidfuzz.distance import LCSseq

# The values of the features from "lcs / mention" to "other digits". The cache holds many, and the garbage collector
# soon stops scanning a plain tuple.
Likeness = tuple[float, float, float, float, bool, bool, bool]

SAME: Likeness = (1, 1, 1, 1, True, True, False)
UNLIKE: Likeness = (0, 0, 0, 0, False, False, False)


def longest_common_string(a: str, b: str) -> int:
    """Its length. A window moves along `a`, and grows by one character whenever `b` holds it."""
    window = ""
    for character in a:
        window += character
        if window not in b:
            window = window[1:]
    return len(window)


@lru_cache(maxsize=1 << 12)
def word_set(text: str, pattern: str) -> frozenset[str]:
    return frozenset(re.findall(pattern, text) or [text])


@lru_cache(maxsize=1 << 16)  # the same strings are compared again and again, in a long text and in training
def likeness(first: str, second: str, max_compared: int) -> Likeness:
    """In a script without spaces, characters stand for words."""
    a, b = first[:max_compared] or " ", second[:max_compared] or " "
    if " " in a or " " in b or (a.isascii() and b.isascii()):
        words_a, words_b = a.split() or [" "], b.split() or [" "]
    else:
        words_a, words_b = list(a), list(b)
    shorter, longer = (a, b) if len(a) < len(b) else (b, a)
    common, shared = longest_common_string(shorter, longer), set(words_a).intersection(words_b)
    return (
        common / len(a),  # the longest common string, as a share of each
        common / len(b),
        LCSseq.similarity(a, b) / len(shorter),  # the longest common subsequence
        len(shared) / min(len(set(words_a)), len(set(words_b))) if shared else 0,
        words_a[0] == words_b[0],
        words_a[-1] == words_b[-1],
        _have_other_digits(shorter, longer),
    )


def _have_other_digits(a: str, b: str) -> bool:
    """Whether each has digits that the other lacks."""
    if a.replace(" ", "").isalpha():
        return False
    digits_a, digits_b = set(filter(str.isdigit, a)), set(filter(str.isdigit, b))
    return not (digits_a <= digits_b or digits_b <= digits_a)
