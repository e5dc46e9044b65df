"""Make a whole sheet. Its columns may depend on the last record, so all are read first."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...convert.event_tables.layout import class_columns
from ...errors import OonpError, OonpWarning, RecordError
from ...ontology.records import ObjectRecord, Record
from ...ontology.records.ids import unique_ids
from ...ontology.schema import Schema
from ...text.keys import name_key
from ..parsed import with_values
from .cells import Cell
from .losses import Losses
from .outline import outline_schema
from .rows import RowWriter
from .values import ValueWriter


class Sheet(NamedTuple):
    """The first column has the ids, and the last one the texts."""

    columns: list[str]
    rows: list[list[Cell]]


def make_sheet(records: Iterable[Any], schema: Schema | None, *, with_notes: bool = False) -> Sheet:
    checked = _with_ids(with_values(records, schema) if schema else records)
    schema = schema or outline_schema(checked)
    columns, losses = class_columns(schema), Losses()
    if schema.objects and not columns:
        raise OonpError("A sheet has one row a document or an event, and no class is either. Use --to csv.")

    def writer(record: Record) -> RowWriter:
        return RowWriter(record, schema, columns, ValueWriter(record, schema, losses, with_notes=with_notes))

    blank = writer(Record(text=""))
    in_order = sorted(columns, key=lambda type: not schema.objects[type].document)
    own = list(dict.fromkeys(column for type in in_order for column in blank.cells(ObjectRecord(id="", type=type))))
    has_events = any(spec.event for spec in schema.objects.values())
    rows = [
        [
            Cell(str(record.id)),
            *([type] if has_events else []),
            *(cells.get(column, Cell()) for column in own),
            Cell(record.text),
        ]
        for record in checked
        for type, cells in writer(record).rows()
    ]
    losses.warn()
    front = [_free_name("id", own), *([_free_name("type", own)] if has_events else [])]
    return Sheet([*front, *own, _free_name("text", own)], rows)


def _with_ids(records: Iterable[Any]) -> list[Record]:
    """A record without an id gets its position. The trace is left behind, since it takes most of the memory."""
    checked = [
        Record.from_dict(data, f"record {position}").model_copy(update={"actions": None})
        for position, data in enumerate(records, 1)
    ]
    for position, (record, id) in enumerate(zip(checked, unique_ids([record.id for record in checked])), 1):
        if record.id not in (None, id):
            raise RecordError(
                f"record {position}: the id {record.id!r} is used by an earlier record. Give each its own."
            )
        record.id = id
    return checked


def _free_name(name: str, own: Sequence[str]) -> str:
    """The user's columns keep their names, so ours gives way."""
    free, taken = name, set(map(name_key, own))
    while free in taken:
        free = f"row_{free}"
    if free != name:
        message = f"A property or role is called {name!r}, so the sheet's own column is {free!r}"
        warnings.warn(f"{message}. To convert the sheet, pass --{name}-column {free}.", OonpWarning, stacklevel=1)
    return free
