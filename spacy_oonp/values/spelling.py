"""One spelling for the many ways to type a value."""

import re
import unicodedata

import regex

from ..text.scripts import HAN

_MAX_LENGTH = 100  # no value takes more characters, and the patterns are only quick on short texts

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻]+")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "⁄": "/", "’": "'", "。": ".", "○": "〇"})
_LINE_BREAK = r"\s*[\n\r\f\u2028]\s*"
_INVISIBLE = re.compile(f"\xad{_LINE_BREAK}|[\xad\u200b\u2060\ufeff]")
_BREAK_INSIDE = re.compile(rf"(?<=\w[-/]){_LINE_BREAK}|(?<=[0-9],){_LINE_BREAK}(?=[0-9]{{3}}(?![0-9]))")
_BROKEN_WORD = re.compile(f"(?<=[a-z])[-‐]{_LINE_BREAK}(?=[a-z])", re.IGNORECASE)
# Words beside an amount that leave it as it is. With any other, such as "under" or "each", it is not the value.
_FILLERS = re.compile(
    r"(?<![a-z])(about|approximately|approx|around|roughly|circa|some|nearly|almost|estimated|exactly|only|just"
    r"|total|sum|valued?|worth|cash|the|an?|of|at|in|and)(?![a-z])"
    r"|大约|大概|左右|价值|现金|[共合总]?计|[约近余多共为整正]|/-|[~≈.,:;()]",
    re.IGNORECASE,
)


def spellings(text: str) -> list[str]:
    """The text on one line. A hyphen that ended a line may be the word's own or not, so then there are two."""
    if len(text) > 3 * _MAX_LENGTH:  # with room for the indent of a wrapped line
        return []
    text = _INVISIBLE.sub("", text)
    found = dict.fromkeys([_tidy(text), _tidy(_BROKEN_WORD.sub("", text))])
    return [spelling for spelling in found if len(spelling) <= _MAX_LENGTH]


def _tidy(text: str) -> str:
    """Plain digits, signs and spaces. Powers and fractions are marked first, or 10² would become 102."""
    text = _FRACTION.sub(r" \g<0>", _SUPERSCRIPTS.sub(r"^\g<0>", text))
    text = _BREAK_INSIDE.sub("", unicodedata.normalize("NFKC", text).translate(_SIGNS))
    if regex.search(f"[{HAN}]", text):  # a Chinese line may end anywhere, even inside a number
        text = re.sub(_LINE_BREAK, "", text)
    return regex.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", " ".join(text.split()))


def is_filler(text: str) -> bool:
    return not _FILLERS.sub("", text).strip()
