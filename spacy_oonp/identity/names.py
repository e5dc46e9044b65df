"""When two names are equal, and how alike they are otherwise."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

import regex
from rapidfuzz.distance import OSA

from ..text.keys import plain_characters, value_key
from ..text.scripts import UNSPACED

# The punctuation that people add or leave out at will. Between digits it counts, since 1.5 is not 15.
_OPTIONAL = regex.compile(r"""(?<!\d)[.,:;]|[.,:;](?!\d)|["!?()\[\]«»《》「」『』·・。、]|(?<!\w)'|'(?!\w)""")
# The comma of "Morgan, James" counts too, since he is not Morgan James. That of "Acme, Inc." does not.
_SURNAME_FIRST = regex.compile(r"\w+, ?(?!(?:inc|ltd|llc|llp|lp|plc|co|corp|limited|jr|sr|esq)\b)\w+", regex.IGNORECASE)
_POSSESSIVE = regex.compile(r"['’]s\s*$", regex.IGNORECASE)
_INSIDE_WORD = regex.compile(rf"(?<=[{UNSPACED}])\s+|\s+(?=[{UNSPACED}])|-[ \t]*[\r\n]\s*(?=[a-z])")
_BETWEEN_WORDS = regex.compile(r"\s+|(?<=\p{L})-(?=\p{L})")
_ACCENT = regex.compile("[\u0300-\u036f]")
_MUST_BE_EQUAL = regex.compile(rf"[\d{UNSPACED}]")  # Flat 12 is not Flat 13, and one Chinese character is a whole word
_OTHER_ORDER = 0.9


@dataclass(frozen=True)
class Name:
    """Two names are equal if their keys are."""

    key: str
    words: tuple[str, ...] = field(compare=False)  # in lower case
    text: str = field(compare=False)  # as it was written, but on one line

    @property
    def spelling(self) -> str:
        """A form of the key that people can read."""
        return (", " if _SURNAME_FIRST.fullmatch(self.text) else " ").join(self.words)


def to_name(text: str) -> Name:
    """Names are equal where `value_key` says so, apart from their optional punctuation. Accents count."""
    plain = plain_characters(text).strip()
    bare = _OPTIONAL.sub(" ", plain).strip()
    words = _BETWEEN_WORDS.split(_INSIDE_WORD.sub("", bare).casefold())
    key = value_key(plain if _SURNAME_FIRST.fullmatch(plain) else bare)
    return Name(key, tuple(filter(None, words)), " ".join(text.split()))


def without_possessive(name: Name) -> Name:
    return to_name(_POSSESSIVE.sub("", name.text)) if _POSSESSIVE.search(name.text) else name


def fullest(names: Iterable[Name]) -> list[Name]:
    """The names that are no part of another, longest first. Beside "Peter Aldous", "Aldous" tells nothing more."""
    found: list[Name] = []
    for name in sorted({name for name in names if name.words}, key=lambda name: (-len(name.key), name.key)):
        if not any(_is_part(without_possessive(name), without_possessive(other)) for other in found):
            found.append(name)
    return found


def unaccented_words(name: Name) -> tuple[str, ...]:
    return tuple(word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", word)) for word in name.words)


def similarity(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """That of the least alike pair of words, so that a long surname cannot make Mark and Mary look alike."""
    if len(one) != len(other):
        return 0.0
    in_order = min(map(word_similarity, one, other))
    return max(in_order, _OTHER_ORDER * min(map(word_similarity, sorted(one), sorted(other))))


def word_similarity(one: str, other: str) -> float:
    return float(one == other) if must_be_equal(one + other) else OSA.normalized_similarity(one, other)


def must_be_equal(word: str) -> bool:
    return bool(_MUST_BE_EQUAL.search(word))


def _is_part(name: Name, other: Name) -> bool:
    is_unspaced = regex.match(f"[{UNSPACED}]", name.key)
    return set(name.words) <= set(other.words) or bool(is_unspaced and name.key in other.key)
