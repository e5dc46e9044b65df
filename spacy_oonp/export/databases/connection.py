"""What an export needs of a database. SQLite and PostgreSQL each supply it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..tables import DocumentTables, Row

BATCH = 500  # old builds of SQLite take at most 999 parameters


class ForeignKey(NamedTuple):
    """Its names are ready for use in a statement, except `target`, which is the bare name of a table beside ours."""

    table: str
    columns: list[str]
    target: str
    target_columns: list[str]


class Database(ABC):
    """Statements mark their parameters with "?".

    A user's text may enter a statement only as a parameter, or through `quote` and `literal`.
    """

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
        """Every name that is taken, in lower case, and whether it belongs to a view."""

    @abstractmethod
    def columns(self, table: str) -> list[str]:
        """The names of a table's columns, in order. They are in lower case if the database ignores case."""

    @abstractmethod
    def put_view(self, name: str, query: str, *, only_grows: bool) -> None:
        """Create or replace a view, and keep what the user attached to it, such as grants and triggers.

        `only_grows` says that the columns that it had keep their order and types.
        """

    @abstractmethod
    def is_defined_as(self, view: str, query: str) -> bool: ...

    @abstractmethod
    def foreign_keys(self) -> list[ForeignKey]: ...

    @abstractmethod
    def text_columns(self) -> list[tuple[str, str]]:
        """Each readable column that can hold text, with its table. Both names are ready for use in a statement."""

    def lock(self, tables: Iterable[str]) -> None:  # noqa: B027
        """Keep others from writing to these tables, unless the transaction has locked the whole database already."""

    @abstractmethod
    def literal(self, text: str) -> str: ...

    @abstractmethod
    def join_texts(self, column: str, separator: str) -> str:
        """An aggregate that puts a separator between the values of a column."""

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def storable(self, documents: Iterable[DocumentTables]) -> Iterable[DocumentTables]:
        """The documents, with any character that the database cannot hold replaced."""
        return documents

    def select(self, table: str, key: str, values: Sequence[str]) -> Iterator[Row]:
        """The rows whose column `key` has one of these values, with any columns that the user added."""
        names = self.columns(table) if values else []
        for start in range(0, len(values), BATCH):
            batch = values[start : start + BATCH]
            sql = f"SELECT * FROM {table} WHERE {key} IN ({', '.join('?' * len(batch))})"
            yield from (dict(zip(names, row)) for row in self.execute(sql, batch))
