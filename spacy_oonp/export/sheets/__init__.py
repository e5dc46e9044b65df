"""Records as one table for people, in the form that `oonp convert --from table` reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...errors import OonpError
from ...ontology.schema import Schema
from ...outputs import check_outputs, is_stream, kinds, staged_file
from .delimited import write_csv
from .sheet import make_sheet
from .workbook import write_xlsx


def to_sheet(records: Iterable[Any], schema: Schema | None = None) -> list[dict[str, Any]]:
    """The rows that `oonp export --to sheet` writes, as pandas.DataFrame takes them.

    A single parsed number is a number, a single full date is a `datetime.date`, and an empty cell is None.
    """
    sheet = make_sheet(records, schema)
    return [{column: cell.value for column, cell in zip(sheet.columns, row)} for row in sheet.rows]


def export_sheet(
    records: Iterable[Any],
    path: Path,
    schema: Schema | None,
    *,
    escape_formulas: bool,
    inputs: Iterable[str | Path | None],
) -> None:
    sources, suffix = list(inputs), path.suffix.lower()
    kind = kinds.XLSX_SHEET if suffix == ".xlsx" else kinds.CSV_SHEET
    check_outputs((path, kind), inputs=sources)
    if suffix not in (".csv", ".xlsx", "") and not is_stream(path):
        raise OonpError(f"{path}: a sheet is written as .csv or .xlsx. Give the output one of those suffixes.")
    sheet = make_sheet(records, schema, with_notes=suffix == ".xlsx")
    if not sheet.rows:
        raise OonpError(f"There are no records, so {path} is left as it was. Check the input.")
    with staged_file(path, kind, inputs=sources) as stage:
        if suffix == ".xlsx":
            write_xlsx(sheet, stage)
        else:
            write_csv(sheet, stage, escape_formulas=escape_formulas)
