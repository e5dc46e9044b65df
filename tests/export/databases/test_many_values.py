"""Properties with many values, in the tables and the views."""

import pytest

from spacy_oonp import OonpError, OonpWarning


def contract(party, id="a"):
    obj = {"id": "c1", "type": "Contract", "document": True, "properties": {"party": party}}
    return {"id": id, "text": "A contract.", "objects": [obj]}


def test_the_view_joins_them_in_the_order_of_the_record(db):
    parties = list("lkjihgfedcba")
    db.export([contract(parties), contract([], "b")])
    assert db.rows("SELECT label, party FROM Contract ORDER BY id") == [
        ("Contract", "; ".join(parties)),
        ("Contract", None),
    ]


def test_a_column_is_joined_from_the_first_list_on(db):
    db.export([contract("Acme")])
    db.run("CREATE VIEW mine AS SELECT party FROM Contract")
    db.export([contract(["Bolt", "Cog"], "b")])
    db.export([contract("Dyn", "c")])
    assert db.rows("SELECT party FROM mine ORDER BY 1") == [("Acme",), ("Bolt; Cog",), ("Dyn",)]


def test_so_is_a_column_of_numbers(db):
    db.export([contract({"value": "one", "number": 1.5})])
    db.export([contract([{"value": "two", "number": 2.5}, {"value": "three", "number": 3.5}], "b")])
    assert db.rows("SELECT party, party_text FROM Contract ORDER BY id") == [("1.5", "one"), ("2.5; 3.5", "two; three")]


def test_a_note_stays_with_its_value(db):
    db.export([contract(["Acme", "Bolt"])])
    db.run("ALTER TABLE properties ADD COLUMN note TEXT")
    db.run("UPDATE properties SET note = 'checked' WHERE value = 'Bolt'")
    with pytest.warns(OonpWarning, match="rows of properties: 1"):
        db.export([contract(["Bolt", "Cog"])])
    assert db.rows("SELECT value, note FROM properties ORDER BY id") == [("Bolt", "checked"), ("Cog", None)]
    with pytest.raises(OonpError, match="columns of your own"):
        db.export([contract(["Cog"])])


@pytest.mark.parametrize(
    ("correction", "parties"),
    [
        ("UPDATE properties SET value = 'Bolt Ltd' WHERE value = 'Bolt'", "Acme; Bolt Ltd"),
        ("DELETE FROM properties WHERE value = 'Acme'", "Bolt"),
    ],
)
def test_a_correction_of_one_value_is_kept(db, correction, parties):
    db.export([contract(["Acme", "Bolt"])])
    db.run(correction)
    with pytest.warns(OonpWarning, match="changed by hand, and stay"):
        db.export([contract(["Acme", "Bolt"])])
    with pytest.raises(OonpError, match="changed by hand"):
        db.export([contract(["Bolt", "Acme"])])
    assert db.rows("SELECT party FROM Contract") == [(parties,)]


def test_their_parsed_values_are_not_emptied_unasked(db):
    db.export([contract([{"value": "one", "number": 1}, {"value": "two", "number": 2}])])
    with pytest.raises(OonpError, match="--schema"):
        db.export([contract(["one", "two"])])
