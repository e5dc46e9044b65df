"""The cells of a sheet: their values, and how Excel shows them."""

import datetime
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ....extras import import_extra
from ..header import NoValue
from .shared_strings import styled_text

_UNCOMPUTED = NoValue("a formula that was saved without its result. Open the workbook in Excel and save it")
# These formats would drop digits of a long number, or follow the settings of the reader's computer.
_KEEPS_VALUE = re.compile(r"^(General|@)$|E[+-]|\[\$-(F800|F400|x-sys)", re.IGNORECASE)
_SPELLS_MONTH = re.compile("mmm|月", re.IGNORECASE)


class Cell(NamedTuple):
    value: Any
    number_format: str = "General"


def read_rows(reader: Any, sheet: Any) -> Iterator[tuple[int, dict[int, Cell]]]:
    """Each row's number, and its cells that are not empty by their columns, which count from 0.

    This uses openpyxl's parser directly, because its sheets give a formula without a result as an empty cell.
    """
    parsers = import_extra("openpyxl.worksheet._reader", extra="xlsx")
    read_only = import_extra("openpyxl.cell.read_only", extra="xlsx")
    unescape = import_extra("openpyxl.utils.escape", extra="xlsx").unescape  # Excel writes a return as _x000D_
    book = reader.wb
    # A program that cannot compute formulas may save 0 for each, and ask Excel to compute them all on opening.
    is_stale = b'fullCalcOnLoad="1"' in reader.archive.read(reader.parser.workbook_part_name)

    def parse_cell(element: Any) -> tuple[int, Cell]:
        found = parsers.WorkSheetParser.parse_cell(parser, element)
        value = found["value"]
        is_number_formula = element.find("{*}f") is not None and element.get("t", "n") == "n"
        if is_number_formula and (value is None or (is_stale and element.findtext("{*}v") == "0")):
            value = _UNCOMPUTED
        elif found["data_type"] == "e":
            value = NoValue(f"the error {value}", is_loss=False)
        elif isinstance(value, str):
            inline = element.find("{*}is")
            value = unescape(value if inline is None else styled_text(inline)).replace("\r\n", "\n")
        if not found["style_id"] or value is None:
            return found["column"] - 1, Cell(value)
        styled = read_only.ReadOnlyCell(sheet, **found)
        if styled.font.strike:
            value = NoValue("struck-out text", is_loss=False)
        return found["column"] - 1, Cell(value, styled.number_format)

    with sheet._get_source() as source:
        dates = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
        parser = parsers.WorkSheetParser(source, reader.shared_strings, data_only=True, epoch=book.epoch, **dates)
        parser.parse_cell = parse_cell
        for number, cells in parser.parse():
            yield number, {column: cell for column, cell in cells if cell.value is not None}


def as_shown(cell: Cell) -> Any:
    """A number in its format, such as 00017, 5% or $1,200.50. A date keeps its value unless its month is spelled."""
    is_number = isinstance(cell.value, int | float) and not isinstance(cell.value, bool)
    is_spelled_date = isinstance(cell.value, datetime.date) and _SPELLS_MONTH.search(cell.number_format)
    if (is_number or is_spelled_date) and not _KEEPS_VALUE.search(cell.number_format):
        return str(import_extra("xlfmt", extra="xlsx").format_value(cell.value, cell.number_format)).strip()
    # Excel shows 15 digits at most, which hides the rounding errors of its sums.
    return float(f"{cell.value:.15g}") if isinstance(cell.value, float) else cell.value
