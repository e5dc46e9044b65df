import shutil
import sqlite3
from contextlib import closing

import pytest

from spacy_oonp import OonpError, OonpWarning, read_records
from tests.corpora import ROOT
from tests.export.samples import STORY, identified, medication

RELEASED = ROOT / "tests" / "compatibility" / "v1" / "spancat"
TABLES = ["documents", "objects", "mentions", "properties", "links", "evidence"]


@pytest.fixture
def released(sqlite):
    shutil.copy(RELEASED / "records.db", sqlite.address)
    sqlite.run("ALTER TABLE objects ADD COLUMN note TEXT")
    sqlite.run("UPDATE objects SET note = label")
    return sqlite


@pytest.mark.parametrize("records", [[], list(read_records(RELEASED / "records.jsonl"))], ids=["alone", "again"])
def test_a_released_database_is_migrated_whole(released, records):
    before = {table: released.run(f"SELECT * FROM {table}") for table in TABLES}
    with pytest.warns(OonpWarning, match="3 values of Item.value have no number"):
        released.export([*records, identified(), medication()])
    for table, rows in before.items():
        assert released.run(f"SELECT {', '.join(rows[0])} FROM {table} LIMIT {len(rows)}") == rows
    assert released.rows("SELECT version FROM oonp_export") == [(3,)]
    assert released.rows("SELECT status, suspect FROM Theft WHERE id = 't0#t1'") == [("alleged", "Ed Stone")]
    assert released.rows("SELECT number, unit FROM properties WHERE number") == [(90, "USD")]
    assert released.rows("SELECT count(*) FROM property_history") == [(4,)]
    assert released.rows("PRAGMA foreign_key_check") == []


def test_a_failed_export_undoes_the_migration(released):
    before = released.address.read_bytes()
    with pytest.raises(OonpError, match="record 2"):
        released.export([STORY, {}])
    assert released.address.read_bytes() == before


def test_the_migration_takes_no_column_of_the_users(released):
    released.run("ALTER TABLE properties ADD COLUMN Number REAL")
    before = released.address.read_bytes()
    with pytest.raises(OonpError, match="RENAME COLUMN number TO my_number"):
        released.export([STORY])
    assert released.address.read_bytes() == before


def test_a_database_that_appears_meanwhile_gets_both_exports(sqlite):
    def records():
        yield STORY
        sqlite.export([STORY | {"id": "other"}])

    sqlite.export(records())
    assert sqlite.rows("SELECT id FROM documents ORDER BY id") == [("a",), ("other",)]


@pytest.mark.parametrize("statements", ["BEGIN IMMEDIATE", "BEGIN; SELECT * FROM objects"], ids=["writer", "reader"])
def test_an_export_waits_for_another_program(sqlite, monkeypatch, statements):
    sqlite.export([STORY])
    monkeypatch.setattr("spacy_oonp.export.databases.sqlite._SECONDS_PER_TRY", 0.001)
    with closing(sqlite3.connect(sqlite.address, isolation_level=None)) as other:
        other.executescript(statements)
        monkeypatch.setattr("warnings.warn", lambda message, *_, **__: "waits" in message and other.rollback())
        sqlite.export([STORY | {"id": "b"}])
    assert sqlite.rows("SELECT count(*) FROM documents") == [(2,)]


@pytest.mark.parametrize("size", [1, 600, 9000])
def test_a_file_that_is_no_database_is_left_alone(sqlite, size):
    sqlite.address.write_text("x" * size)
    with pytest.raises(OonpError, match="is not an SQLite database"):
        sqlite.export([STORY])
    assert sqlite.address.read_text() == "x" * size


def test_a_view_keeps_its_triggers(sqlite):
    sqlite.export([STORY])
    sqlite.run("CREATE TRIGGER mine INSTEAD OF DELETE ON item BEGIN SELECT 1; END")
    sqlite.export([identified()])
    assert sqlite.rows("SELECT name FROM sqlite_master WHERE type = 'trigger'") == [("mine",)]


def test_the_documents_of_a_released_database_may_gain_ids(released):
    records = [record.to_dict() for record in read_records(RELEASED / "records.jsonl")]
    records[0]["objects"][0]["kb_id"] = "Q1"
    released.export(records)
    assert released.rows("SELECT id, objects FROM entities") == [("Q1", 1)]
