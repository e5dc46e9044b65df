"""A sheet as a CSV file."""

import csv
import re
import warnings
from pathlib import Path

from ...errors import OonpWarning
from ...inputs.tables.xlsx import MAX_CELL, excel_length
from ..formulas import formula_starts, with_apostrophes
from .cells import Cell
from .sheet import Sheet


def write_csv(sheet: Sheet, path: Path, *, escape_formulas: bool) -> None:
    def written(cell: Cell) -> str:
        text = re.sub(r"\r\n?", "\n", cell.text)
        return with_apostrophes(text, formula_starts(text)) if escape_formulas and cell.data is None else text

    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(written, row) for row in [list(map(Cell, sheet.columns)), *sheet.rows])
    if long := {row[0].text: None for row in sheet.rows if any(excel_length(cell.text) > MAX_CELL for cell in row)}:
        found = f"Excel would cut the texts of {len(long):,} documents, such as {next(iter(long))!r}"
        remedy = "The file has them whole. To correct it in Excel, export to .xlsx."
        warnings.warn(f"{found}, at {MAX_CELL:,} characters. {remedy}", OonpWarning, stacklevel=1)
