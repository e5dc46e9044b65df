"""Both databases give the same guarantees."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_oonp import KnownThing, OonpError, OonpWarning, Record, Schema, add_values, link_records, to_tables
from spacy_oonp.ontology.records.derived import MatchedRecord
from tests.export.samples import SCHEMA, STORY, identified, in_order, named, shuffled


def test_it_holds_the_tables_and_takes_the_same_export_again(db):
    records = [identified(), named("'); DROP TABLE objects; --\t\\N %s ?\r\n张😀", "x'%")]
    for _ in range(2):
        db.export(records)
        assert db.stored() == in_order(to_tables(records))


def test_other_documents_and_tables_stay(db):
    db.run("CREATE TABLE notes AS SELECT 'mine' AS note")
    db.export([named("x"), STORY | {"links": []}])
    db.export([STORY, named("y", "e")])
    assert db.stored() == in_order(to_tables([named("x"), STORY, named("y", "e")]))
    assert db.rows("SELECT * FROM notes, oonp_export") == [("mine", 3)]


def test_a_fault_undoes_everything(db, monkeypatch):
    monkeypatch.setattr("spacy_oonp.export.databases.updating._DOCUMENTS_PER_BATCH", 1)
    db.export([STORY])
    with pytest.raises(OonpError, match="record 3: text"):
        db.export([identified(), named("x"), {"id": "b"}])
    assert db.stored() == in_order(to_tables([STORY]))


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (named("Another text.", "a"), "another text under 1 of these ids, such as 'a'"),
        ({"id": "a", "text": STORY["text"]}, "rows of objects: 3; .*rows of links: 2.*document 'a'"),
        (identified() | {"links": None}, "rows of links: 2;.*lack objects, links"),
        (identified() | {"objects": STORY["objects"]}, "values of properties.number: 1"),
        (identified(kb_id=None), "values of objects.kb_id: 1"),
        (identified() | {"objects": [], "links": []}, "rows of objects: 3.*have no objects"),
    ],
    ids=["text", "unparsed", "no links", "number", "no id", "nothing found"],
)
def test_a_loss_that_looks_like_a_mistake_needs_the_flag(db, later, message):
    db.export([identified()])
    with pytest.raises(OonpError, match=f"{message}.*--replace"):
        db.export([identified("x"), later])
    assert db.stored() == in_order(to_tables([identified()]))
    with pytest.warns(OonpWarning, match="deletes from"):
        db.export([later], replace=True)
    assert db.stored() == in_order(to_tables([later]))


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (identified() | {"links": STORY["links"][:1]}, "rows of links: 1"),
        (identified(kb_id="Q2"), "rows of entities: 1"),
        (identified() | {"meta": None}, "values of documents.meta: 1"),
    ],
    ids=["link", "other id", "meta"],
)
def test_a_newer_reading_replaces_the_rows_and_says_what_goes(db, later, message):
    db.export([identified()])
    with pytest.warns(OonpWarning, match=message):
        db.export([later])
    assert db.stored() == in_order(to_tables([later]))


@pytest.mark.parametrize(
    ("table", "later"), [("links", identified() | {"links": STORY["links"][:1]}), ("entities", identified(kb_id="Q2"))]
)
def test_a_row_with_the_users_note_needs_the_flag_to_go(db, table, later):
    db.export([identified()])
    db.run(f'ALTER TABLE {table} ADD COLUMN "My note" TEXT')
    db.run(f'UPDATE {table} SET "My note" = type')
    with pytest.raises(OonpError, match=r"columns of your own.*--replace"):
        db.export([later])
    db.run(f'UPDATE {table} SET "My note" = NULL')
    with pytest.warns(OonpWarning, match=f"rows of {table}"):
        db.export([later])


def test_the_users_columns_stay_with_their_rows(db):
    copied = {"documents": "text", "objects": "label", "mentions": "text", "properties": "value", "links": "type"}
    copied |= {"entities": "label", "evidence": "document_id"}
    db.export([identified()])
    for table, column in copied.items():
        db.run(f"ALTER TABLE {table} ADD COLUMN note TEXT")
        db.run(f"UPDATE {table} SET note = {column}")
    for seed in range(4):
        db.export([record := shuffled(identified(), seed)])
        assert db.stored() == in_order(to_tables([record]))
    for table, column in copied.items():
        assert db.rows(f"SELECT count(*) FROM {table} WHERE note = {column}") == [(len(to_tables([record])[table]),)]


def test_a_note_does_not_pass_to_the_link_that_takes_its_id(db):
    db.export([STORY])
    db.run("ALTER TABLE links ADD COLUMN note TEXT")
    db.run("UPDATE links SET note = type")
    with pytest.warns(OonpWarning, match="rows of links: 1"):
        db.export([STORY | {"links": [STORY["links"][0] | {"type": "victim"}, STORY["links"][1]]}], replace=True)
    assert db.rows("SELECT type, note FROM links ORDER BY id") == [("victim", None), ("held_by", "held_by")]


def test_entities_count_the_documents_of_every_export(db):
    db.export([identified("a"), identified("b", "Q2")])
    db.export([identified("c")])
    assert db.rows("SELECT id, label, documents FROM entities ORDER BY id") == [("Q1", "Ann", 2), ("Q2", "Ann", 1)]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("CREATE TABLE Documents (x TEXT)", "'documents' that is not an export"),
        ("CREATE TABLE oonp_export AS SELECT 4 AS version", "holds export version 4.*Upgrade"),
        ("CREATE TABLE oonp_export AS SELECT 2 AS version", "its table 'documents' is gone"),
    ],
)
def test_it_leaves_what_it_does_not_know(db, sql, message):
    db.run(sql)
    with pytest.raises(OonpError, match=message):
        db.export([STORY])
    db.run("CREATE TABLE objects (x TEXT)")  # the name is still free


def test_exports_at_the_same_time_take_turns(db):
    if db.to == "postgres":
        db.address += "%20-cdefault_transaction_isolation%3Dserializable"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(db.export, ([identified(f"{id}{i}") for i in range(10)] for id in "abcd")))
    assert db.rows("SELECT documents FROM entities") == [(40,)]


def test_a_changed_currency_gives_the_new_values(db):
    pytest.importorskip("babel")
    for currency in ("USD", "CAD"):
        db.export([STORY], schema=Schema.from_dict(SCHEMA | {"currency": currency}))
        assert db.rows("SELECT value, value_unit FROM Item") == [(90, currency)]
    with pytest.warns(OonpWarning) as caught:
        db.export([STORY], schema=Schema.from_dict(SCHEMA | {"currency": None}))
    assert "values of properties.unit: 1" in str(caught[-1].message)
    assert db.rows("SELECT value, value_unit FROM Item") == [(90, None)]


def test_a_match_that_the_new_table_no_longer_gives_is_emptied(db):
    matched = identified(kb_id=None)
    matched["objects"][1] |= {"kb_id": "P1", "kb_score": 0.9}
    db.export([matched])
    assert db.rows("SELECT kb_id, kb_score FROM Person UNION SELECT kb_id, kb_score FROM Event_roles") == [("P1", 0.9)]
    with pytest.warns(OonpWarning, match="values of objects.kb_id: 1"):
        db.export([MatchedRecord(identified(kb_id=None))])
    assert db.stored() == in_order(to_tables([identified(kb_id=None)]))


def test_what_an_earlier_step_derived_in_the_records_is_derived_again(db):
    pytest.importorskip("babel")
    record = Record.from_dict(STORY).to_dict()
    add_values(record, Schema.from_dict(SCHEMA))
    (record,) = map(dict, link_records([record], [KnownThing("P1", "Ann")]))  # as if it were saved and read again
    db.export([record])
    query = "SELECT value_unit, Person.kb_id FROM Item, Person"
    assert db.rows(query) == [("USD", "P1")]
    for name, kb_id in [("Ann", "P2"), ("Bo", None)]:
        with pytest.warns(OonpWarning):
            matched = link_records([record], [KnownThing("P2", name)])
            db.export(matched, schema=Schema.from_dict(SCHEMA | {"currency": "CAD"}))
        assert db.rows(query) == [("CAD", kb_id)]
