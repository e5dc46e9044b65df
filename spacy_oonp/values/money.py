"""An amount of money, and its currency as an ISO 4217 code."""

import re
from decimal import Decimal
from typing import NamedTuple

from ..ontology.elements import Parsed
from .currencies import Mark, candidates, choose_currency, mark_from
from .fillers import AFTER_AMOUNT, BEFORE_AMOUNT
from .numbers import as_json, find_amounts, take_sign

_SAME_BELOW = re.compile(
    r"\((?:币种)?以?下(?:币种)?均?相?同(?:币种)?\)"
)  # Chinese for "the same currency from here on"
_LAST_ASIDE = re.compile(r"(.+?) ?\(([^()]+)\)\.?")
_WORDS_IN_BRACKETS = re.compile(r"\(([^()0-9]+)\)")
_BEFORE_COINS = re.compile(r",? and $|零$", re.IGNORECASE)
_IN = re.compile("in (?=.)", re.IGNORECASE)
_CENTS_ONLY = re.compile(r"(?<=\$)\.[0-9]{2}(?![0-9])")


class _Sum(NamedTuple):
    value: Decimal
    marks: list[Mark]


def parse_money(text: str, *, currency: str | None, decimal_mark: str | None) -> Parsed:
    """Brackets may hold the currency, as in "$300 (US)", or the same sum again, as in "£200 (€230)"."""
    text = _WORDS_IN_BRACKETS.sub(_without_brackets_if_currency, _SAME_BELOW.sub("", text))
    match = _LAST_ASIDE.fullmatch(text)
    if not (main := _read_sum(match[1] if match else text, decimal_mark)):
        return Parsed()
    if match and not _repeats(main, _read_sum(match[2], decimal_mark)):
        return Parsed()
    number = as_json(main.value)
    return Parsed() if number is None else Parsed(number, choose_currency(main.marks, currency))


def _repeats(main: _Sum, aside: _Sum | None) -> bool:
    """Whether an aside gives the same sum again, be it in other words or in another currency."""
    if aside is None:
        return False
    is_converted = bool(main.marks and aside.marks) and candidates(main.marks) != candidates(aside.marks)
    return is_converted or aside.value == main.value


def _without_brackets_if_currency(match: re.Match[str]) -> str:
    return f" {match[1]} " if _read_marks(match[1], BEFORE_AMOUNT) else match[0]


def _read_sum(text: str, decimal_mark: str | None) -> _Sum | None:
    if not (amounts := find_amounts(text, decimal_mark=decimal_mark, is_money=True)):
        return None
    sign, before = take_sign(text[: amounts[0].start])
    marks = _read_marks(before, BEFORE_AMOUNT)
    if marks is None or any(mark.share < 1 for mark in marks):
        return None
    # The point of "$.50" is a decimal point, but that of "₹.500" may only close the sign, as it does in "Rs.500".
    if marks and text[amounts[0].start] == "." and not _CENTS_ONLY.match(text, amounts[0].start):
        return None
    total, last_share = Decimal(0), Decimal("inf")
    for amount, following in zip(amounts, [*amounts[1:], None]):
        after = _BEFORE_COINS.sub("", text[amount.end : following.start]) if following else text[amount.end :]
        units = _read_marks(after, AFTER_AMOUNT)
        if amount.value is None or units is None or any(mark.is_initial for mark in units):
            return None
        shares = [mark.share for mark in units if mark.share < 1]
        share = shares[0] if shares else Decimal(1)
        if len(shares) > 1 or share >= last_share:  # each further amount must be in a smaller coin, as in 3元5角
            return None
        if shares and amount is amounts[0] and any(mark.key[-1] in "$£€" for mark in marks):
            return None  # "£4.99p" is written in pounds and in pence at once
        total, last_share, marks = total + amount.value * share, share, marks + units
    return _Sum(sign * total, marks) if not marks or candidates(marks) else None


def _read_marks(text: str, filler: re.Pattern[str]) -> list[Mark] | None:
    """The marks of currencies in a text, or None if it holds anything but marks and fillers."""
    marks, offset = [], 0
    while offset < len(text):
        passed = filler.match(text, offset)
        mark = mark_from(text, offset)
        if mark and (not passed or mark.end > passed.end()):
            marks.append(mark)
            is_abbreviated = text[mark.end - 1].isalpha() and text.startswith(".", mark.end)
            offset = mark.end + 1 if is_abbreviated else mark.end
        elif passed:
            offset = passed.end()
        elif (word := _IN.match(text, offset)) and mark_from(text, word.end()):  # "500 in euros"
            offset = word.end()
        else:
            return None
    return marks
