"""Find a table's header by the names in it, and name the cells of the rows below."""

import datetime
import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from ...errors import RecordError
from ...text.keys import name_key

HEADER_WITHIN = 50  # rows, so that titles and notes may stand above it

Cells = Sequence[Any]


class Row(NamedTuple):
    """A column that was asked for has the name that was asked for. Others are named as the header writes them.

    Cells are JSON values: an empty one is None, and a date is ISO 8601 text.
    """

    where: str
    cells: dict[str, Any]
    fault: str | None = None


class Wanted(NamedTuple):
    required: Sequence[str]
    optional: Sequence[str]

    def fit(self, cells: Cells) -> tuple[int, bool]:
        """How well a row would do as the header; (0, False) if it would not. A title of one word fits worst."""
        keys = _keys(cells)
        if not all(name_key(name) in keys for name in self.required):
            return 0, False
        return sum(name_key(name) in keys for name in (*self.required, *self.optional)), sum(map(bool, keys)) > 1

    def missing(self, where: object, rows: Iterable[Cells]) -> RecordError:
        """The error for a table in which none of `rows` fits. The one that comes nearest is taken for the header."""
        names = {name_key(name) for name in (*self.required, *self.optional)}
        nearest = max(rows, key=lambda row: (len(names & set(_keys(row))), sum(map(bool, _keys(row)))), default=())
        if not (found := [repr(str(cell).strip()[:40]) for cell in nearest if not _is_blank(cell)]):
            return RecordError(f"{where}: the table is empty. Check the path.")
        absent = " or ".join(repr(name) for name in self.required if name_key(name) not in _keys(nearest))
        listed = ", ".join(found[:20]) + (", ..." if len(found) > 20 else "")
        return RecordError(f"{where}: there is no column {absent}. Its columns are {listed}. Name one, or rename it.")


def find_header(rows: Sequence[Cells], wanted: Wanted) -> int | None:
    """The position of the first of the rows that fit best."""
    best = max(range(len(rows)), key=lambda position: wanted.fit(rows[position]), default=None)
    return best if best is not None and wanted.fit(rows[best])[0] else None


def name_rows(
    where: object, header: Cells, rows: Iterable[tuple[str, Cells]], wanted: Wanted, too_wide: str | None = None
) -> Iterator[Row]:
    """`rows` are those below the header, each with its place. One that is wider has the fault `too_wide`."""
    names, keys = _column_names(where, header, wanted), _keys(header)
    unnamed = {name for name, key in zip(names, keys) if not key}
    first = next(position for position, key in enumerate(keys) if key)
    for place, cells in rows:
        values = [None if _is_blank(cell) else _json_value(cell) for cell in cells]
        values += [None] * (len(names) - len(values))
        is_header_again = _keys([values[first]]) == [keys[first]] and _keys(cells) == keys
        if is_header_again or all(value is None for value in values):
            continue
        named = {name: value for name, value in zip(names, values) if value is not None or name not in unnamed}
        beyond = enumerate(values[len(names) :], len(names) + 1)
        more = {f"column {number}": value for number, value in beyond if value is not None}
        yield Row(place, named | more, too_wide if more else None)


def _column_names(where: object, header: Cells, wanted: Wanted) -> list[str]:
    asked = {name_key(name): name for name in (*wanted.required, *wanted.optional)}
    names: dict[str, str] = {}
    for number, (cell, key) in enumerate(zip(header, _keys(header)), 1):
        if key in asked and key in names:
            raise RecordError(f"{where}: two columns are called {asked[key]!r}. Rename one.")
        name = asked.get(key) or (str(cell).strip() if key else f"column {number}")
        while name_key(name) in names:
            name = f"{name} (column {number})"
        names[name_key(name)] = name
    return list(names.values())


def _keys(cells: Cells) -> list[str]:
    # A byte-order mark also starts each later header, where files were joined. Long cells would fill name_key's cache.
    return ["" if _is_blank(cell) else name_key(str(cell)[:1000].lstrip("\ufeff")) for cell in cells]


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _json_value(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return None if math.isnan(cell) else cell if math.isfinite(cell) else str(cell)
    if isinstance(cell, dict):
        return {str(key): _json_value(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return [_json_value(value) for value in cell]
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat().removesuffix("T00:00:00")  # a spreadsheet keeps a day as its midnight
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return format(cell, "f") if isinstance(cell, Decimal) else str(cell)
