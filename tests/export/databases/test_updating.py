"""Both databases give the same guarantees."""

import copy
import random

import pytest

from spacy_oonp import OonpError, OonpWarning, to_tables
from spacy_oonp.export.tables import COLUMNS
from tests.export.samples import STORY, identified, named


def in_order(tables):
    return {name: sorted(rows, key=lambda row: str([row[c] for c in list(row)[:3]])) for name, rows in tables.items()}


def stored(db):
    return in_order({name: db.run(f"SELECT {', '.join(columns)} FROM {name}") for name, columns in COLUMNS.items()})


def test_it_holds_the_tables_and_takes_the_same_export_again(db):
    records = [identified(), named("'); DROP TABLE objects; --\t\\N %s ?\r\n张😀", "x'%")]
    for _ in range(2):
        db.export(records)
        assert stored(db) == in_order(to_tables(records))


def test_other_documents_and_tables_stay(db):
    db.run("CREATE TABLE notes AS SELECT 'mine' AS note")
    db.export([named("x"), STORY | {"links": []}])
    db.export([STORY, named("y", "e")])
    assert stored(db) == in_order(to_tables([named("x"), STORY, named("y", "e")]))
    assert db.rows("SELECT * FROM notes, oonp_export") == [("mine", 2)]


def test_a_fault_undoes_everything(db, monkeypatch):
    monkeypatch.setattr("spacy_oonp.export.databases.updating._DOCUMENTS_PER_BATCH", 1)
    db.export([STORY])
    with pytest.raises(OonpError, match="record 3: text"):
        db.export([identified(), named("x"), {"id": "b"}])
    assert stored(db) == in_order(to_tables([STORY]))


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (named("Another text.", "a"), "another text under 1 of these ids, such as 'a'"),
        ({"id": "a", "text": STORY["text"]}, "rows of objects: 3; .*rows of links: 2; .*document 'a'"),
        (identified() | {"links": None}, "rows of links: 2;.*lack objects, links"),
        (identified() | {"objects": STORY["objects"]}, "values of properties.number: 1"),
        (identified(kb_id=None), "values of objects.kb_id: 1"),
    ],
    ids=["text", "unparsed", "no links", "number", "no id"],
)
def test_a_loss_that_looks_like_a_mistake_needs_the_flag(db, later, message):
    db.export([identified()])
    with pytest.raises(OonpError, match=f"{message}.*--replace"):
        db.export([named("x"), later])
    assert stored(db) == in_order(to_tables([identified()]))
    with pytest.warns(OonpWarning, match="deletes from"):
        db.export([later], replace=True)
    assert stored(db) == in_order(to_tables([later]))


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (identified() | {"links": STORY["links"][:1]}, "rows of links: 1"),
        (identified() | {"mentions": [], "event_spans": [], "objects": [], "links": []}, "rows of objects: 3"),
        (identified(kb_id="Q2"), "rows of entities: 1"),
        (identified() | {"meta": None}, "values of documents.meta: 1"),
    ],
    ids=["link", "nothing found", "other id", "meta"],
)
def test_a_newer_reading_replaces_the_rows_and_says_what_goes(db, later, message):
    db.export([identified()])
    with pytest.warns(OonpWarning, match=message):
        db.export([later])
    assert stored(db) == in_order(to_tables([later]))


@pytest.mark.parametrize(
    ("table", "later"), [("links", identified() | {"links": []}), ("entities", identified(kb_id="Q2"))]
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


def test_a_row_that_the_user_added_is_not_deleted_silently(db):
    db.export([STORY])
    db.run("INSERT INTO links (id, document_id, type) VALUES ('mine', 'a', 'knows')")
    with pytest.raises(OonpError, match="rows of links: 1"):
        db.export([STORY])


def shuffled(record, seed):
    """The same facts under other ids and positions."""
    record, rng = copy.deepcopy(record), random.Random(seed)
    order = rng.sample(range(len(record["mentions"])), len(record["mentions"]))
    old_ids = [obj["id"] for obj in record["objects"]]
    ids = dict(zip(old_ids, rng.sample(old_ids, len(old_ids))))
    record["mentions"] = [record["mentions"][i] for i in order]
    for obj in record["objects"]:
        obj |= {"id": ids[obj["id"]], "mentions": [order.index(i) for i in obj.get("mentions", ())]}
        for prop in obj.get("properties", {}).values():
            prop |= {"mention": order.index(prop["mention"])} if "mention" in prop else {}
    for link in record["links"]:
        link |= {end: ids[link[end]] for end in ("source", "target")}
        link["evidence"] = [order.index(i) for i in link.get("evidence", ())]
    rng.shuffle(record["links"])
    return record


def test_the_users_columns_stay_with_their_rows(db):
    copied = {"documents": "text", "objects": "label", "mentions": "text", "properties": "value", "links": "type"}
    copied |= {"entities": "label", "evidence": "document_id"}
    db.export([identified()])
    for table, column in copied.items():
        db.run(f"ALTER TABLE {table} ADD COLUMN note TEXT")
        db.run(f"UPDATE {table} SET note = {column}")
    for seed in range(4):
        db.export([record := shuffled(identified(), seed)])
        assert stored(db) == in_order(to_tables([record]))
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
        ("CREATE TABLE oonp_export AS SELECT 3 AS version", "holds export version 3.*Upgrade"),
        ("CREATE TABLE oonp_export AS SELECT 2 AS version", "its table 'documents' is gone"),
    ],
)
def test_it_leaves_what_it_does_not_know(db, sql, message):
    db.run(sql)
    with pytest.raises(OonpError, match=message):
        db.export([STORY])
    db.run("CREATE TABLE objects (x TEXT)")  # the name is still free
