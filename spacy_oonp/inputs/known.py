"""The user's table of known things, with the columns id and name, and optionally aliases and type."""

import re
from pathlib import Path
from typing import Any

from ..errors import RecordError
from ..identity import KnownThing
from .tables import Row, read_table
from .tables.placeholders import is_error_or_dash, may_be_placeholder

_ALIASES, _TYPES = ("aliases", "alias"), ("type", "class")
_BETWEEN_ALIASES = re.compile("[;|\n；、]")  # a comma is part of a name, as in "Aldous, Dominic"


def read_known(path: str | Path, *, encoding: str | None = None) -> list[KnownThing]:
    """Read a CSV, TSV, xlsx or Parquet file. Rows that share an id give one thing several names."""
    rows = read_table(Path(path), required=["id", "name"], optional=[*_ALIASES, *_TYPES], encoding=encoding)
    things: list[KnownThing] = []
    doubtful_ids: set[str] = set()
    for row in rows:
        things.append(thing := _thing(row))
        # One "NA" may be Namibia's code. Several stand for missing ids, and would join their rows into one thing.
        if is_error_or_dash(thing.id) or thing.id in doubtful_ids:
            raise RecordError(f"{row.where}: {thing.id!r} is a placeholder, not an id. Fill it in, or remove the row.")
        if may_be_placeholder(thing.id):
            doubtful_ids.add(thing.id)
    if not things:
        raise RecordError(f"{path}: the table has no rows under its header. Check the path.")
    return things


def _thing(row: Row) -> KnownThing:
    if row.fault:
        raise RecordError(f"{row.where}: {row.fault}")
    for column in ("id", "name"):
        if row.cells[column] is None:
            raise RecordError(f"{row.where}: the column {column!r} is empty. Fill it in, or remove the row.")
    aliases: list[str] = []
    for cell in (row.cells.get(column) for column in _ALIASES):
        aliases += map(_text, cell if isinstance(cell, list) else _BETWEEN_ALIASES.split(_text(cell)))
    type = next(filter(None, (_text(row.cells.get(column)) for column in _TYPES)), None)
    return KnownThing(_text(row.cells["id"]), _text(row.cells["name"]), tuple(filter(None, aliases)), type)


def _text(cell: Any) -> str:
    """A cell as text. A spreadsheet keeps the id 17 as the number 17.0, which must not become "17.0"."""
    return "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
