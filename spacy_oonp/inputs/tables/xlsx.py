"""An Excel workbook. A formula gives the value that was saved with it."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import RecordError
from ...extras import import_extra
from ...validation import find_name, unknown
from ..limits import check_size, collection_limit, reading_as, unzipped_size
from .header import HEADER_WITHIN, Cells, Row, Wanted, find_header, name_rows
from .shared_strings import SharedStrings


def read_xlsx(path: Path, wanted: Wanted, sheet_name: str | None) -> Iterator[Row]:
    excel = import_extra("openpyxl.reader.excel", extra="xlsx")
    with reading_as("an Excel workbook", path), path.open("rb") as file, closing(SharedStrings()) as strings:
        check_size(path, unzipped_size(path), collection_limit(path))
        reader = excel.ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        reader.read_strings = lambda: strings.load_for(reader)
        with warnings.catch_warnings(action="ignore"):  # about styles that it would not write back
            reader.read()
            sheet, position, header = _find_table(path, reader.wb, wanted, sheet_name)
        below = islice(enumerate(_rows(sheet), 1), position + 1, None)
        rows = ((f"{path}, row {number}", cells) for number, cells in below)
        yield from name_rows(path, header, rows, wanted)


def _find_table(path: Path, workbook: Any, wanted: Wanted, name: str | None) -> tuple[Any, int, Cells]:
    """The one sheet that has the wanted columns, and its header's position and cells."""
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    if name is None:
        sheets = {title: sheet for title, sheet in sheets.items() if sheet.sheet_state == "visible"}
    elif title := find_name(name, sheets):
        sheets = {title: sheets[title]}
    else:
        raise RecordError(f"{path}: {unknown('sheet', name, sheets)}")
    heads = {title: list(islice(_rows(sheet), HEADER_WITHIN)) for title, sheet in sheets.items()}
    found = {title: position for title, head in heads.items() if (position := find_header(head, wanted)) is not None}
    if not found:
        raise wanted.missing(path, (row for head in heads.values() for row in head))
    if len(found) > 1:
        raise RecordError(f"{path}: the sheets {', '.join(map(repr, found))} all fit. Choose one with --sheet.")
    ((title, position),) = found.items()
    return sheets[title], position, heads[title][position]


def _rows(sheet: Any) -> Iterator[Cells]:
    unescape = import_extra("openpyxl.utils.escape", extra="xlsx").unescape  # Excel writes a return as _x000D_
    sheet.reset_dimensions()  # some programs declare too few rows, and the library would stop there
    for cells in sheet.iter_rows(values_only=True):
        yield [unescape(cell).replace("\r\n", "\n") if isinstance(cell, str) else cell for cell in cells]
