"""What an export needs of a database. SQLite and PostgreSQL each supply it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..tables import DocumentTables, Row

BATCH = 500  # old builds of SQLite take at most 999 parameters


class Database(ABC):
    """Statements mark their parameters with "?". Users' text enters only as one, or through `quote` and `literal`."""

    name: str  # for messages
    types: dict[type, str]
    reference_clause = ""

    @abstractmethod
    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]: ...

    @abstractmethod
    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None: ...

    @abstractmethod
    def insert(self, table: str, rows: Sequence[Row]) -> None:
        """Add rows, of which there is at least one."""

    @abstractmethod
    def names(self) -> dict[str, bool]:
        """Each name that is taken, in lower case, with whether it is a view's."""

    @abstractmethod
    def columns(self, table: str) -> list[str]:
        """In order, and in lower case where the database ignores case."""

    @abstractmethod
    def put_view(self, name: str, query: str, *, only_grows: bool) -> None:
        """Create or replace a view. `only_grows` says that the columns that it had keep their order and types."""

    @abstractmethod
    def literal(self, text: str) -> str: ...

    @abstractmethod
    def join_texts(self, column: str, separator: str) -> str:
        """An aggregate that puts a separator between the values of a column."""

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def storable(self, documents: Iterable[DocumentTables]) -> Iterable[DocumentTables]:
        return documents

    def select(self, table: str, key: str, values: Sequence[str]) -> Iterator[Row]:
        """The rows whose column `key` has one of these values, with any columns that the user added."""
        names = self.columns(table) if values else []
        for start in range(0, len(values), BATCH):
            batch = values[start : start + BATCH]
            sql = f"SELECT * FROM {table} WHERE {key} IN ({', '.join('?' * len(batch))})"
            yield from (dict(zip(names, row)) for row in self.execute(sql, batch))
