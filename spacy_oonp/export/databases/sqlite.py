"""An SQLite database."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from ...errors import OonpError
from ...ontology.schema import Schema
from ...outputs import kinds, staged_file
from ..tables import DocumentTables, Row
from .connection import Database
from .updating import update


def write(documents: Iterable[DocumentTables], path: Path, schema: Schema | None, *, replace: bool) -> None:
    is_new = not path.is_file()
    try:
        with staged_file(path, kinds.SQLITE) if is_new else nullcontext(path) as file:
            with closing(sqlite3.connect(file, isolation_level=None)) as connection:
                connection.execute("BEGIN IMMEDIATE")  # closing without the commit undoes everything
                update(Sqlite(connection, str(path)), documents, schema, replace=replace)
                connection.execute("COMMIT")
            if is_new and path.is_file():
                raise OonpError(f"{path} was created by another program meanwhile, and is left as it is. Export again.")
    except sqlite3.Error as error:
        raise OonpError(f"{path}: {error}. Nothing was changed. Name a database that is free, or a new file.") from None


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
        self.execute(f"DROP VIEW IF EXISTS {self.quote(name)}")
        self.execute(f"CREATE VIEW {self.quote(name)} AS {query}")

    def literal(self, text: str) -> str:
        return "'" + text.replace("'", "''").replace("\0", "' || char(0) || '") + "'"

    def join_texts(self, column: str, separator: str) -> str:
        return f"group_concat({column}, {self.literal(separator)})"
