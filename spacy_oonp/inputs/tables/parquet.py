"""A Parquet file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...extras import import_extra
from ..limits import MAX_DOCUMENT, MB, check_size, reading_as
from .header import Cells, Row, Wanted, name_rows

_BATCH_ROWS = 64


def read_parquet(path: Path, wanted: Wanted) -> Iterator[Row]:
    parquet = import_extra("pyarrow.parquet", extra="parquet")
    # With a buffer, the library unpacks a page at a time, and not a whole group of rows.
    with reading_as("Parquet", path), parquet.ParquetFile(path, buffer_size=MB, pre_buffer=False) as file:
        header = file.schema_arrow.names
        if not wanted.fit(header)[0]:
            raise wanted.missing(path, [header])
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            check_size(f"{path}, a row", group.total_byte_size // max(1, group.num_rows), MAX_DOCUMENT)
        rows = ((f"{path}, row {number}", cells) for number, cells in enumerate(_rows(file), 1))
        yield from name_rows(path, header, rows, wanted)


def _rows(file: Any) -> Iterator[Cells]:
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        yield from zip(*(column.to_pylist() for column in batch.columns))
