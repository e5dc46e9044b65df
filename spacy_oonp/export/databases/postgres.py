"""A PostgreSQL database. Its address may hold a password, so no message repeats the address."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import OonpError, OonpWarning
from ...extras import import_extra
from ...ontology.schema import Schema
from ..tables import DocumentTables, Row
from .connection import Database
from .updating import update

_LOCK = int.from_bytes(b"oonp")  # exports into one database take turns
_BAD_ADDRESS = (
    "The output is not a PostgreSQL address. Write it as postgresql://user@host:5432/database, and give a password in "
    "PGPASSWORD or ~/.pgpass. Inside the address, a password needs its @ / ? & % and spaces percent-encoded."
)


def write(documents: Iterable[DocumentTables], address: str | Path, schema: Schema | None, *, replace: bool) -> None:
    psycopg = import_extra("psycopg", extra="postgres")
    settings = _read_address(address, psycopg)
    name = f"the database {settings['dbname']!r}" if "dbname" in settings else "the database"
    settings = {"connect_timeout": 10} | settings | {"client_encoding": "utf8"}
    try:
        # A prepared statement would keep the plan that it got while its table was still small.
        with psycopg.connect(**settings, prepare_threshold=None) as connection:
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
            update(Postgres(connection, name), documents, schema, replace=replace)
    except psycopg.Error as error:
        cause = " ".join(str(error).split())
        for secret in filter(None, (settings.get("password"), settings.get("sslpassword"))):
            cause = cause.replace(secret, "***")
        raise OonpError(f"Cannot export to {name}, and nothing was changed. PostgreSQL says: {cause}") from None


def _read_address(address: str | Path, psycopg: Any) -> dict[str, Any]:
    # With a stray @, or a / before the @, part of a password would be read as the host and be named in an error.
    if not isinstance(address, str) or not address.strip() or re.search("://.*[@/?].*@", address, re.DOTALL):
        raise OonpError(_BAD_ADDRESS)
    try:
        return psycopg.conninfo.conninfo_to_dict(address.strip())
    except (psycopg.Error, UnicodeError):
        raise OonpError(_BAD_ADDRESS) from None


class Postgres(Database):
    types = {str: "TEXT", int: "BIGINT", float: "DOUBLE PRECISION"}
    reference_clause = " DEFERRABLE INITIALLY DEFERRED"

    def __init__(self, connection: Any, name: str) -> None:
        self._connection, self.name = connection, name

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        cursor = self._connection.execute(sql.replace("?", "%s") if parameters else sql, parameters or None)
        return cursor.fetchall() if cursor.description else []

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self._connection.cursor().executemany(sql.replace("?", "%s"), rows)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        with self._connection.cursor().copy(f"COPY {table} ({', '.join(rows[0])}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(list(row.values()))

    def names(self) -> dict[str, bool]:
        found = self.execute(
            "SELECT relname, relkind FROM pg_class JOIN pg_namespace AS space ON space.oid = relnamespace "
            "WHERE nspname = current_schema() ORDER BY lower(relname) = relname"
        )
        return {name.lower(): kind == "v" for name, kind in found}

    def columns(self, table: str) -> list[str]:
        return [column.name for column in self._connection.execute(f"TABLE {table} LIMIT 0").description]

    def put_view(self, name: str, query: str, *, only_grows: bool) -> None:
        if not only_grows:  # the server refuses this while a view of the user's depends on it
            self.execute(f"DROP VIEW IF EXISTS {self.quote(name)}")
        self.execute(f"CREATE OR REPLACE VIEW {self.quote(name)} AS {query}")

    def literal(self, text: str) -> str:
        return import_extra("psycopg.sql", extra="postgres").Literal(text).as_string(self._connection)

    def join_texts(self, column: str, separator: str) -> str:
        return f"string_agg({column}, {self.literal(separator)})"

    def quote(self, name: str) -> str:
        """In lower case, as the server reads a name without quotes: SELECT * FROM Person finds it."""
        return super().quote(re.sub("[A-Z]+", lambda match: match[0].lower(), name))

    def storable(self, documents: Iterable[DocumentTables]) -> Iterator[DocumentTables]:
        count = 0
        for tables in documents:
            for row in (row for rows in tables.values() for row in rows):
                for column, value in row.items():
                    if isinstance(value, str) and "\0" in value:
                        row[column], count = value.replace("\0", "\ufffd"), count + 1
            yield tables
        if count:
            message = f"PostgreSQL cannot hold the character NUL. In {count:,} cells it became U+FFFD."
            warnings.warn(message, OonpWarning, stacklevel=1)
