"""An Excel workbook. A formula gives the value that was saved with it."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from ....errors import OonpWarning, RecordError
from ....extras import import_extra
from ....validation import find_name, unknown
from ...limits import check_size, collection_limit, reading_as, unzipped_size
from ..header import HEADER_WITHIN, Cells, Row, Wanted, find_header, name_rows
from .cells import Cell, as_shown, read_rows
from .merges import fill_merged, merged_ranges
from .shared_strings import SharedStrings

MAX_CELL = 32_767  # characters, counted in UTF-16


def read_xlsx(path: Path, wanted: Wanted, sheet_name: str | None) -> Iterator[Row]:
    excel = import_extra("openpyxl.reader.excel", extra="xlsx")
    with reading_as("an Excel workbook", path), path.open("rb") as file, closing(SharedStrings()) as strings:
        check_size(path, unzipped_size(path), collection_limit(path))
        reader = excel.ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        reader.read_strings = lambda: strings.load_for(reader)
        with warnings.catch_warnings(action="ignore"):  # about styles that it would not write back
            reader.read()
            sheet, header_number, header = _find_table(path, reader, wanted, sheet_name)
        below = ((number, cells) for number, cells in read_rows(reader, sheet) if number > header_number)
        filled = fill_merged(below, [area for area in merged_ranges(sheet) if area.top > header_number])
        as_text = {column for column, name in enumerate(header) if wanted.is_text(name)}
        rows = ((f"{path}, row {number}", _values(cells, as_text)) for number, cells in filled)
        yield from _warning_of_cuts(name_rows(path, header, rows, wanted))


def excel_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _warning_of_cuts(rows: Iterator[Row]) -> Iterator[Row]:
    """Excel and the libraries that write its files cut a longer text to fit a cell, and say nothing."""
    full = []
    for row in rows:
        texts = (cell for cell in row.cells.values() if isinstance(cell, str) and 2 * len(cell) >= MAX_CELL)
        if any(MAX_CELL in (len(text), excel_length(text)) for text in texts):
            full.append(row.where)
        yield row
    if full:
        found = f"{full[0]}: a cell has {MAX_CELL:,} characters, which is Excel's limit, so its text was probably cut"
        remedy = "Keep long texts in files of their own, or in a CSV file that Excel has not saved."
        warnings.warn(f"{found}. Such rows: {len(full):,}. {remedy}", OonpWarning, stacklevel=1)


def _find_table(path: Path, reader: Any, wanted: Wanted, name: str | None) -> tuple[Any, int, Cells]:
    """The one sheet that has the wanted columns, and the row number and cells of its header."""
    sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
    if name is None:
        sheets = {title: sheet for title, sheet in sheets.items() if sheet.sheet_state == "visible"}
    elif title := find_name(name, sheets):
        sheets = {title: sheets[title]}
    else:
        raise RecordError(f"{path}: {unknown('sheet', name, sheets)}")
    found: dict[str, tuple[int, Cells]] = {}
    tried: list[Cells] = []
    for title, sheet in sheets.items():
        head = [(number, _values(cells, ())) for number, cells in islice(read_rows(reader, sheet), HEADER_WITHIN)]
        tried += [cells for _, cells in head]
        if (position := find_header([cells for _, cells in head], wanted)) is not None:
            found[title] = head[position]
    if not found:
        raise wanted.missing(path, tried)
    if len(found) > 1:
        raise RecordError(f"{path}: the sheets {', '.join(map(repr, found))} all fit. Choose one with --sheet.")
    ((title, (number, header)),) = found.items()
    return sheets[title], number, header


def _values(cells: dict[int, Cell], as_text: Collection[int]) -> Cells:
    """A row's values in order. Those in the columns `as_text` are written as Excel shows them."""
    values: list[Any] = [None] * (max(cells, default=-1) + 1)
    for column, cell in cells.items():
        values[column] = as_shown(cell) if column in as_text else cell.value
    return values
