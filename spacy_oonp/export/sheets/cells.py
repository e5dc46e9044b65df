"""The cells of a sheet, and how a value is written in one."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ...convert.event_tables.lists import join_parts, quote
from ...ontology.elements import Parsed
from ...ontology.records import Property
from ...ontology.schema import PropertySpec, Schema
from ...values import parse_value

Value = str | int | float | datetime.date
_UNIT_WORDS = {"d": "day", "h": "hour", "min": "minute"}
_LONGEST_SYMBOL = 3  # letters; a longer unit is a word, and may have a plural
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


class Cell(NamedTuple):
    text: str = ""  # as a CSV file has it
    data: Value | None = None  # a number or a date, if the cell is exactly one
    is_doubtful: bool = False
    notes: tuple[str, ...] = ()  # for each value, its score and its sentence

    @property
    def value(self) -> Value | None:
        return (self.text or None) if self.data is None else self.data


def joined(cells: Sequence[Cell], *, gap: str = "") -> Cell:
    """One cell for several. `gap` holds the place of an empty one, so that they pair up with another column."""
    if len(cells) == 1:
        return cells[0]
    text = join_parts(cell.text or gap for cell in cells) if any(cell.text for cell in cells) else ""
    notes = tuple(note for cell in cells for note in cell.notes)
    return Cell(text, None, any(cell.is_doubtful for cell in cells), notes)


def text_cell(text: str) -> Cell:
    return Cell(quote(" ".join(text.split())))


def value_cell(text: str, entry: Property, spec: PropertySpec, schema: Schema) -> Cell:
    """What was parsed, as data. An amount comes without its currency, and anything else is its text."""
    if text in spec.values:  # the schema shows that a category such as "none" is no placeholder
        is_plain = not any(mark in text for mark in ';"')
        return Cell(text) if is_plain else text_cell(text)
    if entry.date:
        return _date_cell(entry.date)
    is_code = text.startswith("0") and text.isdigit() and len(text) > 1
    if entry.number is None or is_code:
        return text_cell(text)
    digits = _digits(entry.number, is_ambiguous=spec.parse == "money" or schema.decimal_mark == "comma")
    if spec.parse == "money" or not entry.unit:
        return Cell(digits, entry.number)
    wanted = Parsed(entry.number, entry.unit)
    spellings = [*_quantities(digits, entry.unit), text]
    same = (one for one in spellings if parse_value(one, "quantity", decimal_mark=schema.decimal_mark) == wanted)
    return text_cell(next(same, f"{digits} {entry.unit}"))


def _date_cell(date: str) -> Cell:
    if date.count("-") == 2:
        return Cell(date, datetime.date.fromisoformat(date))
    # 2008-10 would be read back as either a month or a span of years.
    if "-" in date and parse_value(date, "date").date != date:
        return Cell(f"{_MONTHS[int(date[5:]) - 1]} {date[:4]}")
    return Cell(date)


def _digits(number: int | float, *, is_ambiguous: bool) -> str:
    """Where 1.234 could be read back as a thousand and more, it is written as 1.2340."""
    digits = format(Decimal(repr(number)), "f").removesuffix(".0")
    whole, _, decimals = digits.lstrip("-").partition(".")
    return f"{digits}0" if is_ambiguous and len(decimals) == 3 and len(whole) <= 3 and whole != "0" else digits


def _quantities(digits: str, unit: str) -> Iterator[str]:
    """Ways to write a quantity, the most natural first."""
    if unit in _UNIT_WORDS or (len(unit) > _LONGEST_SYMBOL and unit.isalpha() and unit.islower()):
        yield f"{digits} {_UNIT_WORDS.get(unit, unit)}{'' if digits == '1' else 's'}"
    yield f"{digits}%" if unit == "%" else f"{digits} {unit}"
