"""How alike two names are."""

import unicodedata
from collections.abc import Iterable

import regex
from rapidfuzz.distance import OSA

from ..text.scripts import UNSPACED

Name = tuple[str, ...]  # its words

_SPACE_INSIDE = regex.compile(rf"(?<=[{UNSPACED}])\s+|\s+(?=[{UNSPACED}])|\xad\s*")
_BROKEN_WORD = regex.compile(r"-[ \t]*[\r\n]\s*(?=[a-z])")
_ACCENT = regex.compile("[\u0300-\u036f]")
_POSSESSIVE = regex.compile(r"['’]s\s*$")
_MUST_BE_EQUAL = regex.compile(rf"[\d{UNSPACED}]")  # Flat 12 is not Flat 13, and one Chinese character is a whole word
_OTHER_ORDER = 0.9  # "Aldous, Dominic" is Dominic Aldous, but Morgan James need not be James Morgan


def to_name(text: str) -> Name:
    """Without letter case, accents, punctuation or odd spaces. Signs that tell names apart, as in C++, stay."""
    text = _BROKEN_WORD.sub("", _SPACE_INSIDE.sub("", text))
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    kept = (c if c == "#" or unicodedata.category(c)[0] not in "PC" else " " for c in _POSSESSIVE.sub("", text))
    return tuple("".join(kept).split())


def fullest(names: Iterable[Name]) -> list[Name]:
    """The names that are no part of another, longest first. Beside "Peter Aldous", "Aldous" tells nothing more."""
    found: list[Name] = []
    for name in sorted(set(names) - {()}, key=lambda name: (-len("".join(name)), name)):
        if not any(set(name) <= set(other) or _is_unspaced_part(name, other) for other in found):
            found.append(name)
    return found


def similarity(one: Name, other: Name) -> float:
    """That of the least alike pair of words, so that a long surname cannot make Mark and Mary one person."""
    if len(one) != len(other):
        return 0.0
    in_order = min(map(_word_similarity, one, other))
    return max(in_order, _OTHER_ORDER * min(map(_word_similarity, sorted(one), sorted(other))))


def _word_similarity(one: str, other: str) -> float:
    return float(one == other) if _MUST_BE_EQUAL.search(one + other) else OSA.normalized_similarity(one, other)


def _is_unspaced_part(name: Name, other: Name) -> bool:
    return bool(regex.match(f"[{UNSPACED}]", name[0])) and "".join(name) in "".join(other)
