"""Create the tables, or bring those of an earlier release up to date."""

from collections.abc import Collection, Sequence

from ...errors import OonpError
from ..tables import COLUMNS, Tables
from .connection import Database

# It is kept in the table oonp_export, since SQLite's own `user_version` belongs to the user.
DATABASE_VERSION = 3

DOCUMENT_TABLES = [table for table in COLUMNS if table != "entities"]
_ADDED_IN_2 = {"objects": ["kb_id", "kb_score"], "mentions": ["kb_id"], "properties": ["number", "unit", "date"]}
REFERENCES = {
    "document_id": "documents",
    "object_id": "objects",
    "source_id": "objects",
    "target_id": "objects",
    "mention_id": "mentions",
    "link_id": "links",
}


def prepare(db: Database) -> int:
    """Make the database ready for rows, and return the version that it had. That is 0 if it held no export."""
    present = db.names()
    version = db.execute("SELECT max(version) FROM oonp_export")[0][0] if "oonp_export" in present else 0
    if version not in range(DATABASE_VERSION + 1):
        raise OonpError(
            f"{db.name} holds export version {version}, and this spacy-oonp writes version {DATABASE_VERSION}. "
            "Upgrade spacy-oonp, or export into a new database."
        )
    if version and (missing := [table for table in DOCUMENT_TABLES if table not in present]):
        raise OonpError(
            f"{db.name} holds export version {version}, but its table {missing[0]!r} is gone. "
            "Restore it, or export into a new database."
        )
    if version == 0:
        _create_first_tables(db, present)
    if version == 1:
        _add_columns(db)
    if version < 2:
        _create(db, "entities", "oonp_entities" if "entities" in present else "entities")
        db.execute("CREATE INDEX oonp_objects_kb_id ON objects (kb_id)")
        db.execute("CREATE TABLE oonp_views (class TEXT PRIMARY KEY NOT NULL, layout TEXT NOT NULL)")
    if version < 3:
        db.execute("CREATE TABLE oonp_vocabularies (id TEXT PRIMARY KEY NOT NULL, names TEXT NOT NULL)")
        db.execute(
            "CREATE TABLE oonp_readings (document_id TEXT NOT NULL, number INTEGER NOT NULL, "
            "vocabulary TEXT NOT NULL, digests TEXT NOT NULL, PRIMARY KEY (document_id, number))"
        )
        db.execute("UPDATE oonp_export SET version = ?", [DATABASE_VERSION])
    return version


def key_columns(table: str) -> list[str]:
    return ["link_id", "mention_id"] if table == "evidence" else ["id"]


def entities_table(db: Database) -> str:
    """The name of our table of entities. It is oonp_entities if the user had a table `entities` first."""
    return "oonp_entities" if "oonp_entities" in db.names() else "entities"


def read_documents(db: Database, ids: Sequence[str]) -> dict[str, Tables]:
    """The rows that the database holds of these documents."""
    found: dict[str, Tables] = {}
    for row in db.select("documents", "id", ids):
        found[row["id"]] = {table: [row] if table == "documents" else [] for table in DOCUMENT_TABLES}
    for table in DOCUMENT_TABLES[1:]:
        for row in db.select(table, "document_id", list(found)):
            found[row["document_id"]][table].append(row)
    return found


def _create_first_tables(db: Database, present: Collection[str]) -> None:
    if taken := [table for table in DOCUMENT_TABLES if table in present]:
        raise OonpError(
            f"{db.name} has a table {taken[0]!r} that is not an export. Rename it, or export into a new database."
        )
    db.execute("CREATE TABLE oonp_export (version INTEGER NOT NULL)")
    db.execute("INSERT INTO oonp_export (version) VALUES (0)")
    for table in DOCUMENT_TABLES:
        _create(db, table, table)


def _create(db: Database, table: str, name: str) -> None:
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
    reference = f" REFERENCES {REFERENCES[column]} (id){db.reference_clause}" if column in REFERENCES else ""
    return f"{column} {db.types[COLUMNS[table][column]]}{reference}"
