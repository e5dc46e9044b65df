"""Tell from a column's cells whether they are dates, money, numbers or quantities."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...values import parse_value
from ...values.numbers import as_json, find_amounts
from ...values.texts import parse_at

STRAY_SHARE = 0.2  # of a column's cells, this share may be of another kind; so may one cell in any case
SAMPLE = 40  # values that are looked for in their texts
_CODE = re.compile(r"0[0-9]+")  # its leading zero would be lost in a number
_ORDERS = ("dmy", "mdy")


class Value(NamedTuple):
    written: str
    text: str  # of its document


def sample(values: Sequence[Value]) -> Sequence[Value]:
    """A few from all over the column, since it takes time to search a long text."""
    return values[:: len(values) // SAMPLE + 1]


def draft_parse(values: Sequence[Value]) -> str | None:
    """The kind of value that nearly all the cells are, if there is one."""
    cells = [value.written for value in values]

    def fits(count: int) -> bool:
        strays = len(cells) - count
        return 0 < count >= strays <= max(1, STRAY_SHARE * len(cells))

    # A year alone is a number too, and is written in the same way.
    if fits(sum(map(_is_date, cells))) and not fits(sum(len(cell) == 4 for cell in cells)):
        return "date"
    numbers = sum(map(_is_number, cells))
    others = [cell for cell in cells if not _is_number(cell)]
    amounts = sum(map(_is_money, others))
    quantities = sum(parse_value(cell, "quantity").unit is not None for cell in others)
    if amounts and amounts >= quantities and fits(amounts + numbers):
        return "money"
    if fits(numbers):
        places = [list(_money_at_places(value)) for value in sample(values)]
        return "money" if 2 * sum(map(any, places)) > sum(map(bool, places)) else "number"
    return "quantity" if fits(quantities + numbers) else None


def draft_date_order(cells: Sequence[str]) -> str | None:
    """The order that a date such as 03/04/2020 needs, if others such as 25/04/2020 show one."""
    in_digits = [cell for cell in cells if re.fullmatch(r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}", cell)]
    dates = {cell: parse_value(cell, "date").date for cell in in_digits}
    days = {cell: int(date[-2:]) for cell, date in dates.items() if date}
    shown = {"dmy" if cell.startswith(str(day)) else "mdy" for cell, day in days.items() if day > 12}
    return shown.pop() if len(shown) == 1 and None in dates.values() else None


def is_among_numbers(value: Value) -> bool:
    """Whether the text has this number, in any spelling."""
    return any(True for _ in _places(value))


def _is_date(cell: str) -> bool:
    return any(parse_value(cell, "date", date_order=order).date for order in _ORDERS)


def _is_number(cell: str) -> bool:
    return not _CODE.fullmatch(cell) and parse_value(cell, "number").number is not None


def _is_money(cell: str) -> bool:
    """Without a currency or its sign, "5 m" is a length."""
    parsed = parse_value(cell, "money")
    has_mark = parsed.unit or any(unicodedata.category(character) == "Sc" for character in cell)
    return parsed.number is not None and bool(has_mark)


def _places(value: Value) -> Iterator[tuple[int, int]]:
    number = parse_value(value.written, "number").number
    for amount, start, end in find_amounts(value.text, decimal_mark=None):
        if number is not None and amount is not None and as_json(amount) == abs(number):
            yield start, end


def _money_at_places(value: Value) -> Iterator[bool]:
    """For each place where the text has the number, whether it has a currency there."""
    for start, end in _places(value):
        yield parse_at(value.text, start, end, value.text[start:end], "money").number is not None
