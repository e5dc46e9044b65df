"""A table's row as a document."""

from typing import Any

from ...errors import RecordError
from ...ontology.records import Record
from . import Row


def row_to_record(row: Row, *, text_column: str, id_column: str, default_id: str) -> Record:
    """Other columns go to `meta`, in lower case. `default_id` serves where the table has no column of ids."""
    if row.fault:
        raise RecordError(f"{row.where}: {row.fault}")
    id = as_id(_as_text(row, id_column)) if id_column in row.cells else default_id
    data: dict[str, Any] = {"id": id, "text": _as_text(row, text_column)}
    meta = {
        name.lower(): value.strip() if isinstance(value, str) else value
        for name, value in row.cells.items()
        if name not in (text_column, id_column)
    }
    return Record.from_dict(data | ({"meta": meta} if meta else {}), row.where)


def _as_text(row: Row, column: str) -> str:
    value = row.cells[column]
    if column in row.reasons:
        raise RecordError(f"{row.where}: the column {column!r} holds {row.reasons[column].what}.")
    if value is None:
        raise RecordError(f"{row.where}: the column {column!r} is empty. Fill it in, or remove the row.")
    if isinstance(value, list | dict):
        raise RecordError(f"{row.where}: the column {column!r} holds a {type(value).__name__}. Name one with text.")
    return _written(value)


def as_id(cell: Any) -> str:
    """Every command reads an id in this way, so that their outputs join."""
    return "" if cell is None else _written(cell).strip()


def _written(value: Any) -> str:
    """A spreadsheet keeps 17 as 17.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def continues(row: Row, document: Record, *, text_column: str, id_column: str) -> bool:
    """Whether a row is a further one of this document, as in a table with one row an event."""
    if row.fault or text_column in row.reasons or as_id(row.cells.get(id_column)) != document.id:
        return False
    text = row.cells[text_column]
    return text is None or str(text).split() == document.text.split()
