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
from .connection import Database, ForeignKey
from .incoming import read_ahead
from .postgres_views import replace_view
from .updating import update

_LOCK = int.from_bytes(b"oonp")  # exports into one database take turns
_OUR_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"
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
        with (
            psycopg.connect(**settings, prepare_threshold=None) as connection,
            read_ahead(documents, schema, replace=replace) as incoming,
        ):
            # At a stricter level, an export that waited for its turn would not see what the one before it wrote.
            connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
            connection.execute("SET LOCAL extra_float_digits = 3")  # numbers must come back exactly
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
            update(Postgres(connection, name), incoming)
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
            f"SELECT relname, relkind FROM pg_class WHERE relnamespace = {_OUR_SCHEMA} "
            "ORDER BY lower(relname) = relname"
        )
        return {name.lower(): kind == "v" for name, kind in found}

    def columns(self, table: str) -> list[str]:
        return [column.name for column in self._connection.execute(f"TABLE {table} LIMIT 0").description]

    def put_view(self, name: str, query: str, *, only_grows: bool) -> None:
        replace_view(self, self.quote(name), query, only_grows=only_grows)

    def is_defined_as(self, view: str, query: str) -> bool:
        # The server keeps a view in its own wording, so it has to word the query too.
        self.execute(f"CREATE VIEW oonp_comparison AS {query}")
        sql = "SELECT pg_get_viewdef(to_regclass(?)) = pg_get_viewdef(to_regclass('oonp_comparison'))"
        ((is_same,),) = self.execute(sql, [self.quote(view)])
        self.execute("DROP VIEW oonp_comparison")
        return bool(is_same)

    def foreign_keys(self) -> list[ForeignKey]:
        def names(table: str, numbers: str) -> str:
            return (
                f"ARRAY(SELECT quote_ident(attname) FROM unnest({numbers}) WITH ORDINALITY AS k (number, place) "
                f"JOIN pg_attribute ON attrelid = {table} AND attnum = number ORDER BY place)"
            )

        found = self.execute(
            f"SELECT conrelid::regclass::text, {names('conrelid', 'conkey')}, relname, {names('confrelid', 'confkey')} "
            "FROM pg_constraint JOIN pg_class ON pg_class.oid = confrelid "
            f"WHERE contype = 'f' AND relnamespace = {_OUR_SCHEMA}"
        )
        return [ForeignKey(*row) for row in found]

    def text_columns(self) -> list[tuple[str, str]]:
        return self.execute(
            "SELECT attrelid::regclass::text, quote_ident(attname) FROM pg_attribute "
            "JOIN pg_class ON pg_class.oid = attrelid JOIN pg_type ON pg_type.oid = atttypid "
            f"WHERE relnamespace = {_OUR_SCHEMA} AND relkind = 'r' AND typcategory = 'S' AND NOT attisdropped "
            "AND has_column_privilege(attrelid, attnum, 'SELECT')"
        )

    def lock(self, tables: Iterable[str]) -> None:
        self.execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")  # others may still read

    def literal(self, text: str) -> str:
        return import_extra("psycopg.sql", extra="postgres").Literal(text).as_string(self._connection)

    def join_texts(self, column: str, separator: str) -> str:
        return f"string_agg({column}, {self.literal(separator)})"

    def quote(self, name: str) -> str:
        """The server reads a name without quotes in lower case. Ours are too, so SELECT * FROM Person works."""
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
