"""Databases that the second release wrote. The first wrote only SQLite, which test_sqlite.py covers."""

import shutil
from pathlib import Path

import pytest

from spacy_oonp import OonpError, OonpWarning, read_records
from tests.corpora import ROOT
from tests.export.samples import history_of, identified, medication, named

RELEASED = ROOT / "tests" / "compatibility" / "v2" / "known-things"
TABLES = ["documents", "objects", "mentions", "properties", "links", "evidence", "entities"]


@pytest.fixture
def records(db):
    """Fills the database as the release did, and gives the records that it exported."""
    if db.to == "sqlite":
        shutil.copy(RELEASED / "records.db", db.address)
        return [record.to_dict() for record in read_records(RELEASED / "records.jsonl")]
    db.run(Path(__file__).with_name("version2_postgres.sql").read_text(encoding="utf-8"))
    return [identified("a"), identified("b")]


def views(db):
    sql = "SELECT name FROM sqlite_master WHERE type = 'view'"
    if db.to == "postgres":
        sql = "SELECT viewname FROM pg_views WHERE schemaname = current_schema()"
    return {name: db.run(f"SELECT * FROM {name} ORDER BY 1, 2, 3, 4") for (name,) in db.rows(sql)}


@pytest.mark.parametrize("again", [False, True])
def test_it_opens_whole_and_its_views_gain_the_score_at_their_end(db, records, again):
    tables, before = db.stored(TABLES), views(db)
    db.export(records if again else [])
    assert (db.stored(TABLES), db.rows("SELECT version FROM oonp_export")) == (tables, [(3,)])
    after = views(db)
    assert after.keys() == before.keys()
    for name, rows in before.items():
        assert [list(row.items())[:-1] for row in after[name]] == [list(row.items()) for row in rows]
        assert {list(row)[-1] for row in after[name]} == {"kb_score"}


@pytest.mark.parametrize(
    "correction", ["UPDATE objects SET label = 'mine'", "UPDATE properties SET number = NULL", "DELETE FROM properties"]
)
def test_what_may_be_an_earlier_correction_is_not_undone(db, records, correction):
    tables = db.stored(TABLES)
    db.run(correction)
    db.export([named("x", "new")])
    with pytest.raises(OonpError, match=r"earlier release.*--replace"):
        db.export(records)
    with pytest.warns(OonpWarning, match="possible corrections"):
        db.export(records, replace=True)
    assert all(row in db.stored()["objects"] for row in tables["objects"])


def test_another_schema_joins_its_documents(db, records):
    tables = db.stored(TABLES)
    other = {key: records[0][key] for key in ("id", "text")} | {"objects": [{"id": "p1", "type": "Topic"}]}
    for export in ([other], records, [other]):
        db.export(export)
    assert db.stored()["links"] == tables["links"]
    assert db.rows("SELECT id FROM Topic") == [(f"{other['id']}#2#p1",)]


@pytest.mark.parametrize("is_taken", [False, True])
def test_it_gains_the_tables_of_histories_even_if_their_names_are_taken(db, records, is_taken):
    for table in ("property_history", "history_evidence") if is_taken else ():
        db.run(f"CREATE TABLE {table} AS SELECT 'mine' AS note")
    tables, prefix, later = db.stored(TABLES), "oonp_" * is_taken, medication()
    db.export([medication()])
    del history_of(later, 0, "dose")[0]
    with pytest.warns(OonpWarning, match="rows of property_history: 1"):
        db.export([*records, later])
    assert all(row in db.stored([table])[table] for table in TABLES for row in tables[table])
    sql = f"SELECT h.id, value FROM {prefix}property_history AS h JOIN {prefix}history_evidence ON history_id = h.id"
    assert db.rows(sql) == [("note#history/d1/dose/0", "150 mg")]
    if is_taken:
        assert db.rows("SELECT * FROM property_history") == db.rows("SELECT * FROM history_evidence") == [("mine",)]
