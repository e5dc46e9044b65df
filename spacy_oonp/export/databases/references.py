"""Find the rows that the user's own data refers to. If such a row went or got another id, that data would be wrong."""

from functools import cached_property
from typing import Any

from ...errors import OonpError
from ..tables import COLUMNS, Row
from .connection import Database
from .layout import key_columns, table_names
from .losses import Losses

# Their ids may mean another row after a new parse.
_NUMBERED_TABLES = ("objects", "mentions", "properties", "links", "property_history")
_SAMPLE_ROWS = 1000  # A column with no "#" in so many cells is taken to hold no ids, and is not read to its end.

Holders = dict[tuple[Any, ...], str]  # from a table and the key of a row in it, to the user's table that refers to it


class References:
    """They are looked up when the first row is about to go or move, so most exports never read the user's tables."""

    def __init__(self, db: Database, losses: Losses) -> None:
        self._db, self._losses = db, losses
        self._names = table_names(db)
        self._ours = {name: table for table, name in self._names.items()}

    def check(self, table: str, row: Row) -> None:
        """Call this before a stored row is deleted or gets another id."""
        key = (table, *(row[column] for column in key_columns(table)))
        if holder := self._declared.get(key):
            raise OonpError(
                f"The export would delete or renumber {key[1]!r} in {self._db.name}, and your table {holder} has a "
                "foreign key to it. Nothing was changed. Leave that document out of the export, or move your data "
                f"into a column that you add to the table {self._names[table]}, where it follows its row."
            )
        if holder := self._undeclared.get(key):
            self._losses.counts[f"ids that {holder} refers to"] += 1
            cause = (
                "Your own rows hold ids that would be gone or mean something else. Move that data into added columns."
            )
            self._losses.doubt(cause, row.get("document_id"))

    @cached_property
    def _declared(self) -> Holders:
        holders: Holders = {}
        for table, columns, target, target_columns in self._db.foreign_keys():
            if target in self._ours and not all(self._is_ours(table, column) for column in columns):
                condition = " AND ".join(f"t.{near} = o.{far}" for near, far in zip(columns, target_columns))
                holders |= self._joined(target, table, condition)
        return holders

    @cached_property
    def _undeclared(self) -> Holders:
        holders: Holders = {}
        for table, column in self._db.text_columns():
            sample = f"SELECT {column} AS cell FROM {table} LIMIT {_SAMPLE_ROWS}"
            if not self._is_ours(table, column) and self._db.execute(
                f"SELECT 1 FROM ({sample}) AS cells WHERE cell LIKE '%#%' LIMIT 1"
            ):
                for target in _NUMBERED_TABLES:
                    holders |= self._joined(self._names[target], table, f"t.{column} = o.id")
        # A link that the user added may reach into another document, or into another schema's rows.
        for end in ("source_id", "target_id"):
            is_users = "(t.id NOT LIKE '%#link/%' OR coalesce(t.document_id, '') != o.document_id)"
            holders |= self._joined("objects", "links", f"t.{end} = o.id AND {is_users}")
        return holders

    def _joined(self, target: str, table: str, condition: str) -> Holders:
        keys = ", ".join(f"o.{column}" for column in key_columns(self._ours[target]))
        found = self._db.execute(f"SELECT DISTINCT {keys} FROM {target} AS o JOIN {table} AS t ON {condition}")
        return {(self._ours[target], *key): table for key in found}

    def _is_ours(self, table: str, column: str) -> bool:
        table, column = (name.strip('"').lower() for name in (table, column))
        return column in COLUMNS[self._ours[table]] if table in self._ours else table.startswith(("oonp_", "sqlite_"))
