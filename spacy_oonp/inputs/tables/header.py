"""Find a table's header by the names in it, and name the cells of the rows below."""

import datetime
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from types import MappingProxyType
from typing import Any, NamedTuple

from ...errors import RecordError
from ...text.keys import name_key

HEADER_WITHIN = 50  # rows, so that titles and notes may stand above it

# The Humanitarian Exchange Language puts a row of tags such as "#actor+name" under the header.
_TAG = re.compile(r"\s*#[a-z]\w*(\s*\+\w+)*\s*", re.IGNORECASE | re.ASCII)

Cells = Sequence[Any]


@dataclass(frozen=True)
class NoValue:
    """A cell of a workbook that is not empty, but gives no value."""

    what: str  # completes "the cell holds ..."
    is_loss: bool = True  # whether it stands for a value that could not be read


class Row(NamedTuple):
    """A column that was asked for has the name that was asked for. Others are named as the header writes them.

    Cells are JSON values: an empty one is None, and a date is ISO 8601 text. A cell that gives no value for
    another reason is also None, and `reasons` has that reason under its column's name.
    """

    where: str
    cells: dict[str, Any]
    fault: str | None = None
    reasons: Mapping[str, NoValue] = MappingProxyType({})


class Wanted(NamedTuple):
    required: Sequence[str]
    optional: Sequence[str]
    all_as_text: bool = False
    on_tags: Callable[[str], None] | None = None

    def is_text(self, name: Any) -> bool:
        """Whether the cells under this header are wanted as they are shown, and not as numbers and dates."""
        return self.all_as_text or _keys([name])[0] in map(name_key, (*self.required, *self.optional))

    def fit(self, cells: Cells) -> tuple[int, bool]:
        """How well a row would do as the header: how many wanted columns it names, and whether it has several cells.

        A row that lacks a required column gives (0, False).
        """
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
    is_first = True
    for place, cells in rows:
        values = [None if _is_blank(cell) else _json_value(cell) for cell in cells]
        values += [None] * (len(names) - len(values))
        is_header_again = _keys([values[first]]) == [keys[first]] and _keys(cells) == keys
        reasons = {name: cell for name, cell in zip(names, cells) if isinstance(cell, NoValue) and name not in unnamed}
        if is_header_again or (all(value is None for value in values) and not reasons):
            continue
        has_tags, is_first = is_first and _are_tags(values), False
        if has_tags:
            if wanted.on_tags:
                wanted.on_tags(place)
            continue
        named = {name: value for name, value in zip(names, values) if value is not None or name not in unnamed}
        beyond = enumerate(values[len(names) :], len(names) + 1)
        more = {f"column {number}": value for number, value in beyond if value is not None}
        yield Row(place, named | more, too_wide if more else None, reasons)


def _are_tags(values: Cells) -> bool:
    filled = [str(value) for value in values if value is not None]
    return len(filled) > 1 and all(map(_TAG.fullmatch, filled))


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
    # Where files were joined, a byte-order mark also starts each later header.
    # Cells are cut short, because long ones would fill name_key's cache.
    return ["" if _is_blank(cell) else name_key(str(cell)[:1000].lstrip("\ufeff")) for cell in cells]


def _is_blank(cell: Any) -> bool:
    return cell is None or isinstance(cell, NoValue) or (isinstance(cell, str) and not cell.strip())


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
