"""A folder with one Parquet file a table."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from ..extras import import_extra
from .tables import COLUMNS, EXPORT_VERSION, Tables, in_batches

_DOCUMENTS_PER_ROW_GROUP = 2000


def write(documents: Iterable[Tables], folder: Path) -> None:
    arrow, parquet = import_extra("pyarrow", extra="parquet"), import_extra("pyarrow.parquet", extra="parquet")
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64()}
    with ExitStack() as files:
        writers = {}
        for name, columns in COLUMNS.items():
            fields = [(column, types[type]) for column, type in columns.items()]
            schema = arrow.schema(fields, metadata={"oonp_export_version": str(EXPORT_VERSION)})
            writers[name] = files.enter_context(parquet.ParquetWriter(folder / f"{name}.parquet", schema))
        for tables in in_batches(documents, _DOCUMENTS_PER_ROW_GROUP):
            for name, rows in tables.items():
                writers[name].write_table(arrow.Table.from_pylist(rows, schema=writers[name].schema))
