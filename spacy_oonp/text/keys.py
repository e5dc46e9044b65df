"""When two strings are the same. Strings with equal keys are, and each key ignores more than the one before it."""

import re
import unicodedata
from functools import lru_cache

import regex

from .layout import QUOTES, plain_quotes
from .scripts import UNSPACED

# A line may be wrapped inside a Chinese word, so a space cannot stand in for a line break: both are left out.
# Space at either end stays, since it shows a wrong boundary.
_BLANK = re.compile(r"(?<=\S)\s++(?=\S)|[\xad\u200b\u2060\ufeff]")
_HYPHEN_IN_WORD = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")  # it may only mark the end of a line
_INVISIBLE = re.compile(r"\xad\s*[\n\r]\s*|[\xad\u200b\u2060\ufeff]")  # a soft hyphen takes its line break along
_DASHES = str.maketrans("\u2010\u2012\u2013\u2212", "----")
CONJUNCTION = regex.compile(r"(?<=\w[.,]*\s+)(?:and|et|und)(?=\s+\w)", regex.I)  # the words that "&" stands for
_NUMBERS_APART = regex.compile(r"(?<=\d)(?! \d{3}(?!\d))\p{P}*\s[\p{P}\s]*(?=\d)")  # but 1 200 is one number
_PUNCTUATION = regex.compile(
    r"(?P<kept>(?<=\d)\p{P}+(?=\d)|(?<![\w.])(?:-\.?|\.)(?=\p{Sc}?\d)"  # 1.5, -5 and .5
    r"|[&%‰#]|(?<=\w)-$"  # these are read aloud, as in C# and A-
    rf"|(?<=[{UNSPACED}])[,;，；。、](?=[{UNSPACED}]))"  # nothing else parts the words of these scripts
    r"|\p{P}"
)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """For the name of a label, class or column. Ignores letter case, how letters are encoded, and outer spaces."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def words_key(text: str) -> str:
    """For mentions and whole texts. Ignores letter case, the kind of quotes, and the kind and amount of space."""
    return " ".join(plain_quotes(text).casefold().split())


@lru_cache(maxsize=2**14)
def value_key(value: str) -> str:
    """For values, however they were typeset. Also ignores all inner spaces, and hyphens between letters."""
    folded = unicodedata.normalize("NFC", value.casefold()).translate(QUOTES).replace("\u2010", "-")
    return _HYPHEN_IN_WORD.sub("", _BLANK.sub("", folded))


def same_value(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and value_key(one) == value_key(other)


@lru_cache(maxsize=2**14)
def unpunctuated_key(value: str) -> str:
    """For a table's cells, which people type from memory. Also ignores punctuation, except that of numbers."""
    if value != value.strip():
        return value_key(value)
    plain = _NUMBERS_APART.sub("\0", CONJUNCTION.sub("&", value.translate(QUOTES).translate(_DASHES)))
    return value_key(_PUNCTUATION.sub(lambda mark: mark["kept"] or "", plain).strip() or value)


def plain_characters(text: str) -> str:
    """The text with ordinary letters, digits, quotes and hyphens, and nothing invisible. Case and spaces stay."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).translate(QUOTES).translate(_DASHES)
