"""Properties that change, in both databases."""

import pytest

from spacy_oonp import OonpError, OonpWarning, to_tables
from tests.corpora import ROOT
from tests.export.samples import STORY, history_of, in_order, medication, rewritten


def test_the_queries_in_the_docs_give_the_tables_shown(db):
    db.export([medication(), STORY])
    assert db.stored() == in_order(to_tables([medication(), STORY]))
    db.assert_gives_the_tables_shown((ROOT / "docs" / "databases.md").read_text(encoding="utf-8"), 2)


def test_views_have_only_the_value_at_the_end(db):
    db.export([medication()])
    rows = db.rows("SELECT label, dose, status FROM Drug ORDER BY label")
    assert rows == [("Aspirin", None, None), ("Heparin", None, "withdrawn")]


def test_an_added_column_follows_its_entry_to_another_id(db):
    earlier = medication()
    del history_of(earlier, 0, "dose")[0]
    db.export([earlier])
    db.run("ALTER TABLE property_history ADD COLUMN note TEXT")
    db.run("UPDATE property_history SET note = 'checked' WHERE number = 150")
    db.export([medication()])
    assert db.stored() == in_order(to_tables([medication()]))
    sql = "SELECT id, number FROM property_history WHERE note = 'checked'"
    assert db.rows(sql) == [("note#history/d1/dose/1", 150)]

    later = medication()
    del history_of(later, 0, "dose")[1]
    with pytest.raises(OonpError, match="columns of your own"):
        db.export([later])


def test_a_corrected_entry_stays(db):
    db.export([record := medication()])
    db.run("UPDATE property_history SET number = 100 WHERE number = 150")
    history_of(record, 0, "dose")[0]["score"] = 0.5
    with pytest.warns(OonpWarning, match="1 rows .* changed by hand"):
        db.export([record])
    sql = "SELECT number, score FROM property_history WHERE name = 'dose' ORDER BY since"
    assert db.rows(sql) == [(75, 0.5), (100, 0.8)]
    history_of(record, 0, "dose")[1]["score"] = 0.5
    with pytest.raises(OonpError, match="changed by hand"):
        db.export([record])


def test_an_absent_history_replaces_none_and_an_empty_one_does(db):
    db.export([record := medication()])
    record["objects"][0]["properties"]["dose"] = {"value": None}
    with pytest.raises(OonpError, match=r"without its history.*--replace"):
        db.export([record])
    assert db.stored() == in_order(to_tables([medication()]))
    record["objects"][0]["properties"]["dose"]["history"] = []
    with pytest.warns(OonpWarning, match="rows of property_history: 2; rows of history_evidence: 3"):
        db.export([record])
    assert db.stored() == in_order(to_tables([record]))


def test_parsed_values_of_the_past_are_not_emptied_by_mistake(db):
    db.export([record := medication()])
    del history_of(record, 0, "dose")[0]["number"]
    with pytest.raises(OonpError, match=r"property_history.number.*--schema"):
        db.export([record])


def test_an_entry_that_the_user_refers_to_is_not_renumbered(db):
    db.export([record := medication()])
    db.run("CREATE TABLE mine AS SELECT id FROM property_history WHERE number = 150")
    del history_of(record, 0, "dose")[0]
    with pytest.raises(OonpError, match="Your own rows hold ids"):
        db.export([record])


def test_each_schema_has_its_own_histories(db):
    other = rewritten(medication(), Drug="Order")
    for record in (medication(), other, medication(), other):
        db.export([record])
    rows = db.rows("SELECT DISTINCT history_id FROM history_evidence WHERE history_id LIKE '%/0'")
    assert sorted(rows) == [("note#2#history/d1/dose/0",), ("note#history/d1/dose/0",)]
