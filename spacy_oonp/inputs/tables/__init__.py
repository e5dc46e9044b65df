"""The rows of a CSV, TSV, xlsx or Parquet file, streamed, however the table was saved."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ...errors import RecordError
from ..detection import TABLE_FORMATS, detect_format
from .delimited import read_delimited
from .header import Row, Wanted
from .parquet import read_parquet
from .xlsx import read_xlsx

__all__ = ["Row", "read_table"]


def read_table(
    path: Path,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    format: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    all_as_text: bool = False,
    on_tags: Callable[[str], None] | None = None,
) -> Iterator[Row]:
    """The rows that are not empty, under the header: the row that names the `required` columns, in any letter case.

    A fault of the whole table raises RecordError. A fault of one row is its `fault`, and the other rows still come.
    In a workbook, the named columns give their cells as Excel shows them, and with `all_as_text` every column does.
    A row of tags under the header is passed over, and `on_tags` is called with its place.
    """
    wanted = Wanted(required, optional, all_as_text, on_tags)
    format = format or detect_format(path)
    if format not in (*TABLE_FORMATS, "text"):  # Excel saves tab-separated tables as .txt
        raise RecordError(f"{path}: this is not a table. Give a .csv, .tsv, .xlsx or .parquet file.")
    if format == "xlsx":
        return read_xlsx(path, wanted, sheet)
    return read_parquet(path, wanted) if format == "parquet" else read_delimited(path, wanted, encoding)
