"""Several schemas' records of the same texts in one database."""

import pytest

from spacy_oonp import OonpError, OonpWarning, Schema, to_tables
from tests.export.samples import SCHEMA, STORY, identified, in_order, named, rewritten

# These use the story's own ids, as another pipeline would.
SALES = rewritten(STORY, Person="Buyer", Item="Product", Event="Sale")
CYCLING = rewritten(STORY, Item="Bicycle", Event="Ride", suspect="rider", held_by="ridden_by")
PEOPLE = STORY | {"objects": STORY["objects"][1:2], "links": []}


def holds(db, record):
    stored = db.stored()
    return all(row in stored[table] for table, rows in to_tables([record]).items() for row in rows)


def test_both_schemas_rows_are_kept_and_each_updates_its_own(db):
    for record in (identified(), SALES, identified(), SALES):
        db.export([record])
    assert holds(db, identified())
    assert db.rows("SELECT id, suspect FROM Event UNION ALL SELECT id, suspect FROM Sale") == [
        ("a#e1", "Ann"),
        ("a#2#e1", "Ann"),
    ]
    with pytest.warns(OonpWarning, match="rows of links: 1"):
        db.export([SALES | {"links": SALES["links"][:1]}], replace=True)
    assert holds(db, identified())
    assert db.rows("SELECT id FROM links ORDER BY id") == [("a#2#link/0",), ("a#link/0",), ("a#link/1",)]


def test_schemas_may_share_a_class(db):
    db.export([STORY])
    for record in (CYCLING, STORY):
        with pytest.warns(OonpWarning, match="Both schemas have 'Person'"):
            db.export([record])
    assert holds(db, STORY)
    assert db.rows("SELECT rider FROM Ride") == [("Ann",)]


def test_the_whole_export_tells_whose_a_document_is(db):
    db.export([STORY | {"id": "b"}, PEOPLE, STORY | {"id": "c"}])
    nothing = STORY | {"objects": [], "links": []}
    db.export([nothing, nothing | {"id": "b"}, CYCLING | {"id": "d"}])
    assert holds(db, PEOPLE) and holds(db, STORY | {"id": "b"})


def test_the_first_schemas_meta_stays(db):
    db.export([STORY])
    with pytest.warns(OonpWarning, match="1 documents keep the meta"):
        db.export([SALES | {"meta": {"shop": 1}}])
    assert holds(db, STORY)


@pytest.mark.parametrize(
    ("later", "name"),
    [
        (PEOPLE, "event"),
        (rewritten(STORY, Item="Goods"), "item"),
        (rewritten(STORY, suspect="rider", held_by="ridden_by"), "held_by"),
        (rewritten(STORY, name="alias"), "person.name"),
        (STORY | {"links": []}, "held_by"),
    ],
    ids=["fewer classes", "renamed class", "other links", "other property", "no links"],
)
def test_what_may_be_another_schemas_is_not_deleted(db, later, name):
    db.export([STORY])
    with pytest.raises(OonpError, match=f"has no .*'{name}'.*another schema"):
        db.export([later])
    assert db.stored() == in_order(to_tables([STORY]))
    with pytest.warns(OonpWarning, match="deletes from"):
        db.export([later], replace=True)
    assert db.stored() == in_order(to_tables([later]))


def test_the_schema_shows_that_a_missing_class_is_its_own(db):
    pytest.importorskip("babel")
    db.export([STORY])
    with pytest.warns(OonpWarning, match="rows of objects: 2"):
        db.export([PEOPLE], schema=Schema.from_dict(SCHEMA))
    assert db.stored() == in_order(to_tables([PEOPLE]))


@pytest.mark.filterwarnings("ignore:.*values of Item.value have no number")
def test_a_schema_that_the_records_do_not_follow_is_not_believed(db):
    pytest.importorskip("babel")
    db.export([STORY])
    with pytest.warns(OonpWarning, match="do not fit the schema"):
        db.export([SALES], schema=Schema.from_dict(SCHEMA))
    assert holds(db, STORY)


@pytest.mark.parametrize("later", [STORY | {"objects": [], "links": []}, named("Another text.", "a")])
def test_emptying_a_document_or_changing_its_text_concerns_every_schema(db, later):
    db.export([STORY])
    db.export([SALES])
    with pytest.raises(OonpError, match=r"rows of objects: 6.*--replace"):
        db.export([later])
    with pytest.warns(OonpWarning, match="rows of objects: 6"):
        db.export([later], replace=True)
    db.export([later])
    assert db.stored() == in_order(to_tables([later]))
