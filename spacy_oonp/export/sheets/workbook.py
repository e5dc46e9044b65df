"""A sheet as an Excel workbook: typed cells, doubtful ones shaded, and each value's sentence in a note."""

import datetime
import re
import warnings
from pathlib import Path
from typing import Any

from ...errors import OonpError, OonpWarning
from ...extras import import_extra
from ...inputs.tables.xlsx import MAX_CELL, excel_length
from ...outputs.kinds import WORKBOOK_CREATOR
from .cells import Cell
from .sheet import Sheet

SHADE = "FFFFE699"
_MAX_ROWS = 2**20
_MAX_DIGITS = 15  # Excel rounds a longer number
_FIRST_DAY = datetime.date(1900, 3, 1)  # Excel has no earlier years, and takes 1900 for a leap year
_MAX_NOTE = 10_000  # characters
_MAX_TEXT_FORMAT = 255  # Excel shows a longer text in the format "@" as ####
_CONTROL = "[\0-\x08\x0b-\x1f\ufffe\uffff]"  # XML cannot hold these
_NEEDS_ESCAPE = re.compile(f"{_CONTROL}|_(?=x[0-9A-Fa-f]{{4}})")


def write_xlsx(sheet: Sheet, path: Path) -> None:
    openpyxl = import_extra("openpyxl", extra="xlsx")
    columns, rows = _fitted(sheet)
    book = openpyxl.Workbook(write_only=True)
    book.properties.creator = WORKBOOK_CREATOR
    page = book.create_sheet("records")
    page.freeze_panes = "B2"
    for number, column in enumerate(columns):
        width = max(len(column), *(len(row[number].text) for row in rows[:100]))
        page.column_dimensions[openpyxl.utils.get_column_letter(number + 1)].width = min(max(width + 3, 12), 50)
    header = [_cell(openpyxl, page, Cell(column)) for column in columns]
    for cell in header:
        cell.font = openpyxl.styles.Font(bold=True)
    page.append(header)
    for row in rows:
        page.append([_cell(openpyxl, page, cell) for cell in row])
    book.save(path)


def _fitted(sheet: Sheet) -> Sheet:
    """The sheet within Excel's limits. If one text is too long for a cell, the column of texts is left out."""
    if len(sheet.rows) >= _MAX_ROWS:
        raise OonpError(f"The sheet has {len(sheet.rows):,} rows, more than Excel allows. Export to .csv.")
    for row in sheet.rows:
        if column := next((column for column, cell in zip(sheet.columns[:-1], row) if _is_too_long(cell)), None):
            found = f"document {row[0].text[:100]!r}: its {column} has more than the {MAX_CELL:,} characters"
            raise OonpError(f"{found} that Excel allows in a cell. Export to .csv.")
    if not (long := {row[0].text: None for row in sheet.rows if _is_too_long(row[-1])}):
        return sheet
    found = f"The texts of {len(long):,} documents, such as {next(iter(long))!r}, are too long for Excel's cells"
    remedy = "To convert the sheet, give the exported records or their files with --texts."
    warnings.warn(f"{found}, so the sheet has no column of texts. {remedy}", OonpWarning, stacklevel=1)
    return Sheet(sheet.columns[:-1], [row[:-1] for row in sheet.rows])


def _is_too_long(cell: Cell) -> bool:
    """A cell that is just full would look as if it had been cut."""
    return excel_length(_escaped(cell.text)) >= MAX_CELL


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _cell(openpyxl: Any, page: Any, cell: Cell) -> Any:
    written = openpyxl.cell.WriteOnlyCell(page)
    if number_format := _data_format(cell):
        written.value, written.number_format = cell.data, number_format
    elif cell.text:
        # The library would take "=1+1" for a formula, and "#N/A" for an error. The prefix keeps Excel from doing so.
        written.value = _escaped(cell.text)
        written.data_type, written.quotePrefix = "s", True
        written.number_format = "@" if len(cell.text) <= _MAX_TEXT_FORMAT else "General"
    else:
        written.number_format = "@"  # what a person types here stays as typed, such as 007
    if cell.is_doubtful:
        written.fill = openpyxl.styles.PatternFill("solid", fgColor=SHADE)
    if cell.notes:
        note = re.sub(_CONTROL, " ", "\n\n".join(cell.notes))
        note = note if len(note) <= _MAX_NOTE else f"{note[:_MAX_NOTE]}…"
        height = min(60 + 20 * (len(note) // 60 + 2 * len(cell.notes)), 600)
        written.comment = openpyxl.comments.Comment(note, WORKBOOK_CREATOR, width=480, height=height)
    return written


def _data_format(cell: Cell) -> str | None:
    """The format in which Excel shows the cell's number or date as its text has it, or None if it cannot."""
    if isinstance(cell.data, datetime.date):
        return "yyyy-mm-dd" if cell.data >= _FIRST_DAY else None
    if cell.data is None or sum(map(str.isdigit, cell.text)) > _MAX_DIGITS:
        return None
    # A fixed number of decimals would round a correction, so further ones show too.
    if "." in cell.text and cell.text.endswith("0"):
        return "0.0000######"
    return "General" if len(cell.text) <= 11 or "." in cell.text else "0"
