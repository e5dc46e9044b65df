"""Create the tables, or bring those of an earlier release up to date."""

from collections.abc import Collection, Sequence

from ...errors import OonpError
from ..tables import COLUMNS, Tables
from .connection import Database

# It is kept in the table oonp_export, since SQLite's own `user_version` belongs to the user.
DATABASE_VERSION = 3

DOCUMENT_TABLES = [table for table in COLUMNS if table != "entities"]
_FIRST_TABLES = ["documents", "objects", "mentions", "properties", "links", "evidence"]
_ADDED_IN_2 = {"objects": ["kb_id", "kb_score"], "mentions": ["kb_id"], "properties": ["number", "unit", "date"]}
REFERENCES = {
    "document_id": "documents",
    "object_id": "objects",
    "source_id": "objects",
    "target_id": "objects",
    "mention_id": "mentions",
    "link_id": "links",
    "history_id": "property_history",
}
_KEYS = {"evidence": ["link_id", "mention_id"], "history_evidence": ["history_id", "mention_id"]}


def prepare(db: Database) -> int:
    """Make the database ready for rows, and return the version that it had. That is 0 if it held no export."""
    present = db.names()
    version = db.execute("SELECT max(version) FROM oonp_export")[0][0] if "oonp_export" in present else 0
    if version not in range(DATABASE_VERSION + 1):
        raise OonpError(
            f"{db.name} holds export version {version}, and this spacy-oonp writes version {DATABASE_VERSION}. "
            "Upgrade spacy-oonp, or export into a new database."
        )
    names = table_names(db)
    expected = _FIRST_TABLES if version < 3 else DOCUMENT_TABLES
    if version and (missing := [table for table in expected if names[table] not in present]):
        raise OonpError(
            f"{db.name} holds export version {version}, but its table {missing[0]!r} is gone. "
            "Restore it, or export into a new database."
        )
    if version == 0:
        _create_first_tables(db, present)
    if version == 1:
        _add_columns(db)
    if version < 2:
        _create(db, "entities")
        db.execute("CREATE INDEX oonp_objects_kb_id ON objects (kb_id)")
        db.execute("CREATE TABLE oonp_views (class TEXT PRIMARY KEY NOT NULL, layout TEXT NOT NULL)")
    if version < 3:
        _create(db, "property_history")
        _create(db, "history_evidence")
        db.execute("CREATE TABLE oonp_vocabularies (id TEXT PRIMARY KEY NOT NULL, names TEXT NOT NULL)")
        db.execute(
            "CREATE TABLE oonp_readings (document_id TEXT NOT NULL, number INTEGER NOT NULL, "
            "vocabulary TEXT NOT NULL, digests TEXT NOT NULL, PRIMARY KEY (document_id, number))"
        )
        db.execute("UPDATE oonp_export SET version = ?", [DATABASE_VERSION])
    return version


def key_columns(table: str) -> list[str]:
    return _KEYS.get(table, ["id"])


def table_names(db: Database) -> dict[str, str]:
    """What our tables are called. One that a later version added starts with oonp_ if its name was taken by then."""
    present = db.names()
    moved = {table for table in COLUMNS if table not in _FIRST_TABLES and f"oonp_{table}" in present}
    return {table: f"oonp_{table}" if table in moved else table for table in COLUMNS}


def read_documents(db: Database, ids: Sequence[str]) -> dict[str, Tables]:
    """The rows that the database holds of these documents."""
    found: dict[str, Tables] = {}
    for row in db.select("documents", "id", ids):
        found[row["id"]] = {table: [row] if table == "documents" else [] for table in DOCUMENT_TABLES}
    names = table_names(db)
    for table in DOCUMENT_TABLES[1:]:
        for row in db.select(names[table], "document_id", list(found)):
            found[row["document_id"]][table].append(row)
    return found


def _create_first_tables(db: Database, present: Collection[str]) -> None:
    if taken := [table for table in _FIRST_TABLES if table in present]:
        raise OonpError(
            f"{db.name} has a table {taken[0]!r} that is not an export. Rename it, or export into a new database."
        )
    db.execute("CREATE TABLE oonp_export (version INTEGER NOT NULL)")
    db.execute("INSERT INTO oonp_export (version) VALUES (0)")
    for table in _FIRST_TABLES:
        _create(db, table)


def _create(db: Database, table: str) -> None:
    name = f"oonp_{table}" if table in db.names() else table
    db.execute(f"CREATE TABLE {name} ({', '.join(_declare(db, table, column) for column in COLUMNS[table])})")
    for column in filter(REFERENCES.__contains__, COLUMNS[table]):
        db.execute(f"CREATE INDEX {name}_{column} ON {name} ({column})")


def _add_columns(db: Database) -> None:
    for table, added in _ADDED_IN_2.items():
        for column in added:
            if column in db.columns(table):
                raise OonpError(
                    f"{db.name} has your own column {table}.{column}, and exports now need that name. Nothing was "
                    f"changed. Rename yours: ALTER TABLE {table} RENAME COLUMN {column} TO my_{column}"
                )
            db.execute(f"ALTER TABLE {table} ADD COLUMN {_declare(db, table, column)}")


def _declare(db: Database, table: str, column: str) -> str:
    if column == "id":
        return "id TEXT PRIMARY KEY NOT NULL"
    declaration = f"{column} {db.types[COLUMNS[table][column]]}"
    if column not in REFERENCES:
        return declaration
    return f"{declaration} REFERENCES {table_names(db)[REFERENCES[column]]} (id){db.reference_clause}"
