"""Read the dates that a spreadsheet has saved as counts of days, such as 44530 for 30 November 2021.

Such a cell looks like any other number, so only the texts can tell. They are asked for each column.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from ...errors import OonpError
from ...ontology.elements import Parsed
from ...ontology.schema import PropertySpec
from ...text.keys import name_key
from ...text.search import TextSearch
from ...values.places import ValuePlaces
from ..annotations.report import Report
from .parse_kinds import SAMPLE, Value, is_among_numbers
from .rows import Filler, TableDocument

_SERIAL = re.compile(r"([1-9][0-9]?,?[0-9]{3})(?:[.,][0-9]+)?")  # the fraction is the time of day
_DAY_ZERO = (date(1899, 12, 30), date(1904, 1, 1))  # the second is that of older workbooks from a Mac
_SHOWN_SHARE = 0.25  # among many numbers, a few are a date of their text by chance
_TOPIC = "dates that a spreadsheet saved as serial numbers, read as dates"


class _Cell(NamedTuple):
    filler: Filler
    days: int
    text: str  # of its document
    where: str


def read_serial_dates(
    documents: Sequence[TableDocument], specs: Mapping[str, Sequence[PropertySpec]], report: Report
) -> None:
    """Put the dates in the numbers' place. `specs` has the schema's properties, by the key of their column."""
    for column, cells in _candidates(documents).items():
        kinds = {spec.parse or spec.type for spec in specs.get(name_key(column), ())}
        if kinds - {"date", "text"}:
            continue
        is_declared = kinds == {"date"}
        if day_zero := _day_zero(cells, is_declared=is_declared):
            for cell in cells:
                _replace(cell, day_zero, column, report)
        elif is_declared and (first := next((cell for cell in cells if not _may_be_year(cell)), None)):
            topic = (
                "dates that may be serial numbers, which no text confirms: format the column as dates, and save again"
            )
            report.note(topic, first.where, f"{column}: {first.filler[0]}")


def _candidates(documents: Sequence[TableDocument]) -> dict[str, list[_Cell]]:
    columns = defaultdict(list)
    for document in documents:
        for row in document.rows:
            for column, filler in ((column, filler) for column, fillers in row.cells.items() for filler in fillers):
                if filler and (match := _SERIAL.fullmatch(filler[0])):
                    columns[column].append(_Cell(filler, int(match[1].replace(",", "")), document.text, row.where))
    return columns


def _day_zero(cells: Sequence[_Cell], *, is_declared: bool) -> date | None:
    """The day from which the cells count, if their texts have them as dates more often than as numbers."""
    cells = [cell for cell in cells if not _may_be_year(cell)] or cells
    sample = cells[:: len(cells) // SAMPLE + 1]
    unexplained = [cell for cell in sample if not _is_number_of_text(cell)]
    if 2 * len(unexplained) <= len(sample):
        return None
    shown = Counter(zero for cell in unexplained for zero in _DAY_ZERO if _as_in_text(cell, zero))
    for zero, count in shown.most_common(1):
        if count > len(sample) - len(unexplained) and (is_declared or count >= _SHOWN_SHARE * len(sample)):
            return zero
    return None


def _replace(cell: _Cell, day_zero: date, column: str, report: Report) -> None:
    day = day_zero + timedelta(cell.days)
    is_plain = day.day != 1 and not _may_be_year(cell)
    found = day.isoformat() if is_plain else _as_in_text(cell, day_zero)
    if found or not _may_be_year(cell):
        report.repair(_TOPIC, cell.where, f"{column}: {cell.filler[0]} is {found or day}")
        cell.filler[0] = found or day.isoformat()


def _may_be_year(cell: _Cell) -> bool:
    return cell.days < 3000


def _is_number_of_text(cell: _Cell) -> bool:
    with suppress(OonpError):  # the extra for values may be missing
        return is_among_numbers(Value(cell.filler[0], cell.text))
    return bool(TextSearch(cell.text).find(cell.filler[0]))


def _as_in_text(cell: _Cell, day_zero: date) -> str | None:
    """The cell's date, if its text has it. A spreadsheet turns "March 2020" into the first of that month."""
    day = day_zero + timedelta(cell.days)
    readings = {day.isoformat(): day.isoformat()}
    if day.day == 1:
        readings[f"{day:%Y-%m}"] = f"{day:%B %Y}"  # 2008-10 could be a span of years
    searches = list(_searches(cell.text))
    for wanted, written in readings.items():
        with suppress(OonpError):
            if any(search.find(Parsed(date=wanted), "date") for search in searches):
                return written
    return None


def _searches(text: str) -> Iterator[ValuePlaces]:
    """The order of a date such as 03/04/2020 is not known yet, so either counts."""
    layout = TextSearch(text).layout
    for order in ("dmy", "mdy"):
        yield ValuePlaces(layout, date_order=order)
