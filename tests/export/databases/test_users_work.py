"""An export keeps what a person wrote in the database, or is refused."""

import pytest

from spacy_oonp import OonpError, OonpWarning, to_tables
from tests.export.samples import STORY, identified, in_order, rewritten

SWAPPED = rewritten(identified(), p1="i1", i1="p1")


@pytest.mark.parametrize(
    "correction",
    [
        "UPDATE properties SET value = 'Anne' WHERE name = 'name'",
        "UPDATE properties SET number = NULL",
        "UPDATE objects SET type = 'Vehicle' WHERE type = 'Item'",
        "UPDATE links SET source_id = 'a#i1'",
        "UPDATE documents SET text = 'withheld', meta = NULL",
        "UPDATE entities SET label = 'Ann Lee'",
        "DELETE FROM links WHERE type = 'held_by'",
        "DELETE FROM evidence",
        "INSERT INTO links (id, document_id, type) VALUES ('a#link/2', 'a', 'knows')",
    ],
)
def test_a_correction_stays_until_it_is_replaced(db, correction):
    db.export([identified()])
    db.run(correction)
    corrected = db.stored()
    for _ in range(2):
        with pytest.warns(OonpWarning, match="changed by hand, and stay"):
            db.export([identified()])
        assert db.stored() == corrected
    with pytest.warns(OonpWarning, match="deletes from.*rows changed by hand"):
        db.export([identified()], replace=True)
    assert db.stored() == in_order(to_tables([identified()]))


def test_other_rows_are_updated_around_a_correction(db):
    db.export([STORY])
    db.run("UPDATE properties SET value = 'Anne' WHERE name = 'name'")
    with pytest.warns(OonpWarning, match="1 rows .* changed by hand"):
        db.export([identified()])
    assert db.rows("SELECT name, Person.kb_id, value FROM Person, Item") == [("Anne", "Q1", 90)]


@pytest.mark.parametrize("later", [rewritten(identified(), USD="CAD"), SWAPPED], ids=["same row", "other ids"])
def test_a_new_reading_that_meets_a_correction_is_refused(db, later):
    db.export([identified()])
    db.run("UPDATE properties SET number = 900 WHERE number = 90")
    with pytest.raises(OonpError, match=r"changed by hand.*document 'a'.*--replace"):
        db.export([later])
    assert db.rows("SELECT value, value_unit FROM Item") == [(900, "USD")]


def test_a_correction_that_the_record_has_too_is_no_longer_one(db):
    db.export([identified()])
    db.run("UPDATE properties SET unit = 'CAD' WHERE unit = 'USD'")
    db.export([rewritten(identified(), USD="CAD")])
    db.export([SWAPPED])
    assert db.stored() == in_order(to_tables([SWAPPED]))


def test_a_refusal_says_what_else_replacing_would_undo(db):
    db.export([STORY, STORY | {"id": "b"}])
    db.run("UPDATE objects SET label = 'Anne' WHERE id = 'a#p1'")
    with pytest.raises(OonpError, match="also undoes 1 other rows"):
        db.export([STORY, STORY | {"id": "b", "objects": [], "links": []}])


def test_a_document_that_the_user_deleted_can_be_exported_again(db):
    db.export([STORY])
    for table in ("evidence", "links", "properties", "mentions", "objects", "documents"):
        db.run(f"DELETE FROM {table}")
    db.export([STORY])
    assert db.stored() == in_order(to_tables([STORY]))


@pytest.mark.parametrize("score", [-0.0, 1, 1e-320, 0.1 + 0.2, 1e300])
def test_no_number_looks_corrected_after_it_was_stored(db, score, recwarn):
    for _ in range(2):
        db.export([{"text": "x", "objects": [{"id": "o", "type": "T", "score": score}]}])
    assert not recwarn


@pytest.mark.parametrize(
    ("declaration", "id", "later"),
    [
        ("objects (id)", "a#p1", SWAPPED),
        ("objects ON DELETE CASCADE", "a#p1", identified() | {"objects": [], "links": []}),
        ("links (id) ON DELETE SET NULL", "a#link/1", identified() | {"links": STORY["links"][:1]}),
        ("entities ON DELETE CASCADE", "Q1", identified(kb_id="Q2")),
        ("documents ON DELETE CASCADE", "a", {"id": "a", "text": "Another text."}),
    ],
)
def test_a_row_that_a_foreign_key_refers_to_keeps_its_id(db, declaration, id, later):
    db.export([identified()])
    db.run(f"CREATE TABLE notes (about TEXT REFERENCES {declaration})")
    db.run(f"INSERT INTO notes VALUES ('{id}')")
    db.export([rewritten(identified(), USD="CAD", e1="e2")])  # other rows may change and move
    before = db.stored()
    for replace in (False, True):
        with pytest.raises(OonpError, match=rf"'{id}'.*notes.? has a foreign key"):
            db.export([later], replace=replace)
    assert (db.stored(), db.rows("SELECT * FROM notes")) == (before, [(id,)])


@pytest.mark.parametrize(
    "statements",
    [
        ['CREATE TABLE "My notes?" ("100%" TEXT)', """INSERT INTO "My notes?" VALUES ('a#p1')"""],
        ["ALTER TABLE objects ADD COLUMN same_as TEXT", "UPDATE objects SET same_as = 'a#p1' WHERE id = 'b#p1'"],
        ["INSERT INTO links (id, document_id, source_id, target_id) VALUES ('b#link/9', 'b', 'b#p1', 'a#p1')"],
    ],
    ids=["table", "column", "link"],
)
def test_ids_in_the_users_data_are_noticed_without_a_foreign_key(db, statements):
    db.export([identified("a"), identified("b")])
    for sql in statements:
        db.run(sql)
    with pytest.raises(OonpError, match=r"ids that .* refers to: 1.*--replace"):
        db.export([SWAPPED])
    assert db.rows("SELECT label FROM objects WHERE id = 'a#p1'") == [("Ann",)]
