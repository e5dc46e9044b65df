"""Bring the many ways to type a value to one spelling, so that the parsers need to know only that one."""

import re

import regex

from ..text.keys import plain_characters
from ..text.scripts import HAN

MAX_LENGTH = 100  # no value takes more characters, and the patterns are only quick on short texts

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻]+")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_OTHER_NUMERAL = regex.compile(r"(?![⁰¹²³⁴-⁹¼-¾⅐-⅞])\p{No}")  # such as the ① of a list or a footnote
_GROUPING_SPACE = re.compile("(?<=[0-9])[\xa0\u2009\u202f](?=[0-9]{3}(?![0-9]))")
# The fraction slash, a circle typed for zero, and the traditional Chinese characters that values are written with.
_VARIANTS = str.maketrans(
    "⁄○萬億兩貳參叄陸點負圓塊幣鎊歐臺韓號個週後時鐘約餘價計現為於過滿內間數幾單噸釐攝華頃爾納碼侖來當",
    "/〇万亿两贰叁叁陆点负圆块币镑欧台韩号个周后时钟约余价计现为于过满内间数几单吨厘摄华顷尔纳码仑来当",
)
_LINE_BREAK = r"\s*[\n\r\f\u2028]\s*"
_BREAK_INSIDE = re.compile(rf"(?<=\w[-/]){_LINE_BREAK}|(?<=[0-9],){_LINE_BREAK}(?=[0-9]{{3}}(?![0-9]))")
_BROKEN_WORD = re.compile(f"(?<=[a-z])[-\u2010]{_LINE_BREAK}(?=[a-z])", re.IGNORECASE)


def spellings(text: str) -> list[str]:
    """The text on one line. A hyphen that ended a line may or may not belong to the word, so both are given."""
    if len(text) > 3 * MAX_LENGTH:  # this leaves room for the indent of a wrapped line
        return []
    found = dict.fromkeys(on_one_line(spelling).strip() for spelling in (text, join_broken_words(text)))
    return [spelling for spelling in found if len(spelling) <= MAX_LENGTH]


def join_broken_words(text: str) -> str:
    return _BROKEN_WORD.sub("", text)


def on_one_line(text: str) -> str:
    """The text with plain characters and single spaces. A space at either end stays."""
    text = _BREAK_INSIDE.sub("", plain_characters(_keep_numerals_apart(text)).translate(_VARIANTS))
    if regex.search(f"[{HAN}]", text):  # a Chinese line may end anywhere, even inside a number
        text = re.sub(_LINE_BREAK, "", text)
    return regex.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", re.sub(r"\s+", " ", text))


def _keep_numerals_apart(text: str) -> str:
    """Plain digits alone would turn 10² into 102, 1½ into 11/2, and 300① into 3001."""
    text = _SUPERSCRIPTS.sub(r"^\g<0>", _OTHER_NUMERAL.sub("†", text))
    return _GROUPING_SPACE.sub("'", _FRACTION.sub(r" \g<0>", text))
