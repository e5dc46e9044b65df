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
    arrow = import_extra("pyarrow", extra="parquet")
    types = [_in_microseconds(type, arrow) for type in file.schema_arrow.types]
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        columns = (
            column if column.type == type else column.cast(type, safe=False)
            for column, type in zip(batch.columns, types)
        )
        yield from zip(*(column.to_pylist() for column in columns))


def _in_microseconds(type: Any, arrow: Any) -> Any:
    """Python's times have no nanoseconds, so pyarrow would need pandas for them."""

    def changed(field: Any) -> Any:
        return field.with_type(_in_microseconds(field.type, arrow))

    if getattr(type, "unit", None) == "ns":
        if arrow.types.is_timestamp(type):
            return arrow.timestamp("us", type.tz)
        return arrow.duration("us") if arrow.types.is_duration(type) else arrow.time64("us")
    if "[ns" not in str(type):
        return type
    if arrow.types.is_struct(type):
        return arrow.struct(map(changed, type))
    if arrow.types.is_map(type):
        return arrow.map_(changed(type.key_field), changed(type.item_field))
    return arrow.large_list(changed(type.value_field)) if hasattr(type, "value_field") else type
