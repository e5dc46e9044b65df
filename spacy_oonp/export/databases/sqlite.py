"""An SQLite database."""

import dataclasses
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...errors import OonpError, OonpWarning
from ...ontology.schema import Schema
from ...outputs import is_stream, kinds, naming_failures, staged_file
from ..tables import DocumentTables, Row
from .connection import Database, ForeignKey
from .incoming import read_ahead
from .updating import update

# Only SQLite may look inside the file: another export may be halfway through writing its header, and closing the file
# would release the locks of this program's other threads. No database is smaller than one page of 512 bytes.
KIND = dataclasses.replace(kinds.SQLITE, recognises=lambda path: path.stat().st_size >= 512)
_SECONDS_PER_TRY = 1  # Ctrl-C is only noticed between tries
_SILENT_TRIES = 10
_TABLES = "(SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0) AS t"  # virtual ones have no page


def write(documents: Iterable[DocumentTables], path: Path, schema: Schema | None, *, replace: bool) -> None:
    try:
        with (
            read_ahead(documents, schema, replace=replace) as incoming,
            _file(path) as file,
            closing(sqlite3.connect(file, timeout=_SECONDS_PER_TRY, isolation_level=None)) as connection,
        ):
            _wait_for_turn(connection, path)
            update(Sqlite(connection, str(path)), incoming)
            connection.execute("COMMIT")  # closing without it undoes everything
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", None) == "SQLITE_NOTADB":
            raise OonpError(f"{path} exists and is not {KIND.name}. Name another output, or remove it.") from None
        raise OonpError(f"Cannot export to {path}, and nothing was changed. SQLite says: {error}") from None


@contextmanager
def _file(path: Path) -> Iterator[Path]:
    """Even a new database is written in place, so that exports which start together wait for one another."""
    if is_stream(path):
        with staged_file(path, KIND) as file:
            yield file
    else:
        with naming_failures(path):
            path.resolve().parent.mkdir(parents=True, exist_ok=True)
        yield path.absolute()


def _wait_for_turn(connection: sqlite3.Connection, path: Path) -> None:
    for tries in count(1):
        try:
            connection.execute("BEGIN EXCLUSIVE")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
        if tries == _SILENT_TRIES:
            message = f"{path} is in use. The export waits until the other export or program ends its transaction."
            warnings.warn(message, OonpWarning, stacklevel=1)


class Sqlite(Database):
    types = {str: "TEXT", int: "INTEGER", float: "REAL"}

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection, self.name = connection, name

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        slots = ", ".join(f":{column}" for column in rows[0])
        self._connection.executemany(f"INSERT INTO {table} ({', '.join(rows[0])}) VALUES ({slots})", rows)

    def names(self) -> dict[str, bool]:
        found = self.execute("SELECT name, type FROM sqlite_master WHERE type != 'trigger'")
        return {name.lower(): type == "view" for name, type in found}

    def columns(self, table: str) -> list[str]:
        return [name.lower() for (name,) in self.execute("SELECT name FROM pragma_table_xinfo(?)", [table])]

    def put_view(self, name: str, query: str, *, only_grows: bool) -> None:
        sql = "SELECT sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE"
        triggers = self.execute(sql, [name])  # they are dropped with the view
        self.execute(f"DROP VIEW IF EXISTS {self.quote(name)}")
        self.execute(f"CREATE VIEW {self.quote(name)} AS {query}")
        for (trigger,) in triggers:
            self.execute(trigger)

    def is_defined_as(self, view: str, query: str) -> bool:
        found = self.execute("SELECT sql FROM sqlite_master WHERE type = 'view' AND name = ? COLLATE NOCASE", [view])
        return any(sql.endswith(f" AS {query}") for (sql,) in found)

    def foreign_keys(self) -> list[ForeignKey]:
        parts = self.execute(
            """SELECT t.name, k."table", k.id, k."from", coalesce(k."to", 'id') """
            f"FROM {_TABLES}, pragma_foreign_key_list(t.name) AS k ORDER BY t.name, k.id"
        )
        keys = []
        for (table, target, _), group in groupby(parts, key=itemgetter(0, 1, 2)):
            columns, target_columns = zip(*((self.quote(near), self.quote(far)) for *_, near, far in group))
            keys.append(ForeignKey(self.quote(table), list(columns), target.lower(), list(target_columns)))
        return keys

    def text_columns(self) -> list[tuple[str, str]]:
        found = self.execute(f"SELECT t.name, c.name FROM {_TABLES}, pragma_table_info(t.name) AS c")
        return [(self.quote(table), self.quote(column)) for table, column in found]

    def literal(self, text: str) -> str:
        return "'" + text.replace("'", "''").replace("\0", "' || char(0) || '") + "'"

    def join_texts(self, column: str, separator: str) -> str:
        return f"group_concat({column}, {self.literal(separator)})"
