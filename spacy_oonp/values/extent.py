"""Find where a value really begins and ends. A model's span may stop short of it, as "$5" does in "$5m".

The span grows by one piece at a time. If the whole is then no value, as with "5th" or "3-5", it stays empty. In the
examples below, square brackets show the span.
"""

import regex

from ..text.scripts import HAN, SPACED_LETTER
from .dates import BEFORE_YEAR, DAY, MONTH, OF_MONTH
from .extent_units import with_currency, with_unit
from .numbers import AFTER_NUMBER, CHINESE_COUNT, CHINESE_NUMERAL, CHINESE_SCALES, IN_WORDS, ORDINAL, SCALE
from .quantities import KILO

_YEAR = "[12][0-9]{3}"
_LARGE = "(?:hundred|thousand|[a-z]+illion)"

_TOUCHING_AFTER = [
    rf"(?<={SPACED_LETTER}){SPACED_LETTER}+",  # [$5]m
    r"(?<=[0-9])(?:[-.,':/][0-9]+|'s\b)",  # [$1],200
    r"(?<=[0-9][.,']|\p{Sc})[0-9]+",  # [$]300
]
_TOUCHING_BEFORE = [
    rf"{SPACED_LETTER}+(?={SPACED_LETTER}|\p{{Sc}})",  # HK[$300]
    r"[0-9]+[-.,':/](?=[0-9])|[0-9]+(?=[.,'][0-9])",  # $1,[200]
]
_NUMBER_AFTER = [
    *_TOUCHING_AFTER,
    rf"{AFTER_NUMBER}(?:[ -]{SCALE}s?| and a half)\b",  # [$40] thousand
    rf"(?<=\b{IN_WORDS})(?:[ -]|(?<={_LARGE})(?:, | and )){IN_WORDS}\b",  # [two hundred] and five
    rf"(?<=\b{SCALE}) [0-9]+ {SCALE}",  # [1 million] 200 thousand
    rf"{AFTER_NUMBER}(?: ?[余多]?(?!{KILO})[{CHINESE_SCALES}]|点{CHINESE_COUNT})",  # [5]万
    rf"(?<={CHINESE_NUMERAL}){CHINESE_COUNT}",  # [三万]五
    r"(?<=10)\^-?[0-9]+",  # [10]⁶
]
_NUMBER_BEFORE = [
    *_TOUCHING_BEFORE,
    r"(?<![\w.)%-])-(?=[0-9]|[A-Z]*\p{Sc})|\bnegative |负",  # -[$5]
    rf"(?<![\w.)%]|[{HAN}])\.(?=[0-9])",  # .[5]
    rf"\b(?:{IN_WORDS}[ -]|{_LARGE}(?:, | and )|point )(?={IN_WORDS}\b)",  # twenty-[five]
    rf"(?:[0-9]+|\b(?:an?|few|several|many|couple|(?:couple|tens|hundreds) of))[ -](?={SCALE})",  # a few [hundred]
    rf"\b{SCALE} (?=[0-9])",  # 1 million [200 thousand]
    rf"{CHINESE_NUMERAL}点?(?={CHINESE_NUMERAL})|[{CHINESE_SCALES}]零?(?=[0-9])",  # 一万[五千]
    rf"[0-9]+ ?(?=[{CHINESE_SCALES}])",  # 5[万]
    r"[0-9] ?[x×] ?(?=10\^)|[0-9]\^-?",  # 1.5 x [10³]
]
_DATE_AFTER = [
    *_TOUCHING_AFTER,
    rf"(?<=[0-9])-{MONTH}|(?<={MONTH})-[0-9]+",  # [31]-Oct-74
    rf"(?<=\b{DAY})(?:{OF_MONTH}| ){MONTH}|(?<={ORDINAL}){OF_MONTH}{MONTH}",  # [3] March
    rf"(?<={MONTH})(?<![0-9] {MONTH})\.? {DAY}\b(?![.,:][0-9])",  # [March] 3
    rf"(?<={MONTH}|{MONTH}\.? {DAY})\.?{BEFORE_YEAR}{_YEAR}\b",  # [3 March] 2015
    rf"(?<={MONTH}) '?[0-9]{{2}}\b(?![.,:][0-9]| [a-z])",  # [3 March] '15
    rf"(?<=[年月]){CHINESE_COUNT}[月日号]|(?<={CHINESE_COUNT})(?:{CHINESE_COUNT})?[年月日号]",  # [2015年]3月
]
_DATE_BEFORE = [
    *_TOUCHING_BEFORE,
    # 3 [March], but no number is part of a date that is whole without it, as in "page 2 [March 3, 2015]"
    rf"\b(?:(?:{DAY}|{ORDINAL}){OF_MONTH}|(?:{DAY}|{_YEAR})[ -])(?={MONTH}(?!\.? {DAY}{BEFORE_YEAR}{_YEAR}))",
    rf"{MONTH}\.?[ -](?=[0-9])|{MONTH}\.?(?: {DAY})?{BEFORE_YEAR}(?={_YEAR})",  # March 3, [2015]
    rf"(?:{CHINESE_COUNT}|[今去明前])年(?={CHINESE_COUNT}月)",  # 2015年[3月]
    rf"(?:{CHINESE_COUNT}|[上下本]个?)月(?={CHINESE_COUNT}[日号])",  # 3月[3日]
    rf"{CHINESE_COUNT}(?={CHINESE_COUNT})|\b{IN_WORDS}[ -](?={IN_WORDS}\b)",  # twenty [two days ago]
    r"\bday before (?=yesterday)|[上下](?=[上下])",  # 上[上周二]
]


def _compile(after: list[str], before: list[str]) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """Patterns that match at the end of a span and at its start. The second gives the piece as its first group."""
    return regex.compile("|".join(after), regex.I), regex.compile(f"(?<=({'|'.join(before)}))", regex.I)


_NUMBER_PIECES, _DATE_PIECES = _compile(_NUMBER_AFTER, _NUMBER_BEFORE), _compile(_DATE_AFTER, _DATE_BEFORE)


def extend(kind: str, line: str, start: int, end: int) -> tuple[int, int]:
    """The offsets of the whole value that has `line[start:end]` as a part."""
    after, before = _DATE_PIECES if kind == "date" else _NUMBER_PIECES
    while True:
        span = start, end
        if match := after.match(line, end):
            end = match.end()
        elif match := before.match(line, start):
            start = match.start(1)
        elif kind == "money":
            start, end = with_currency(line, start, end)
        elif kind == "quantity":
            start, end = with_unit(line, start, end)
        if (start, end) == span:
            return span
