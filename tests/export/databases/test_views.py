import pytest

from spacy_oonp import OonpWarning, Schema
from tests.export.samples import SCHEMA, STORY, identified, named


def test_a_class_has_typed_columns(db):
    db.export([identified("a"), identified("b")])
    assert db.run("SELECT * FROM Item WHERE document_id = 'a'") == [
        {"id": "a#i1", "document_id": "a", "label": "bike", "score": None, "kb_id": None, "kb_score": None}
        | {"value": 90, "value_text": "$90", "value_unit": "USD", "type": "vehicle"}
    ]
    assert db.rows("SELECT value_unit, sum(value) FROM Item WHERE value < 100 GROUP BY value_unit") == [("USD", 180)]


def test_the_schema_parses_and_gives_columns_that_no_record_fills(db):
    pytest.importorskip("babel")
    db.export([STORY], schema=Schema.from_dict(SCHEMA))
    db.export([STORY | {"id": "b", "objects": [], "links": []}])
    assert db.rows("SELECT value, value_unit FROM Item") == [(90, "USD")]
    assert db.rows("SELECT suspect, victim FROM Event") == [("Ann", None)]


def test_an_event_has_the_roles_that_hold_in_either_direction(db):
    text = "Add salt, oil. Mix."
    spans = [{"index": 1, "start": 0, "end": 3}, {"index": 2, "start": 15, "end": 18}]
    mentions = [{"start": 4, "end": 8, "label": "R"}, {"start": 10, "end": 13, "label": "R"}]
    objects = [{"id": f"e{i}", "type": "Action", "event": i} for i in (1, 2)]
    objects += [{"id": f"r{i}", "type": "Reagent", "mentions": [i]} for i in (0, 1)]
    links = [("acts_on", "e1", "r0", None), ("acts_on", "r1", "e1", None), ("acts_on", "e2", "r0", 19)]
    links = [dict(zip(("type", "source", "target", "until"), link)) for link in [*links, ("after", "e2", "e1", None)]]
    db.export([{"text": text, "event_spans": spans, "mentions": mentions, "objects": objects, "links": links}])
    events = db.rows('SELECT label, acts_on, "after" FROM "action" ORDER BY id')
    assert events == [("Add", "oil; salt", None), ("Mix", None, "Add")]
    roles = db.rows("SELECT role, type, label FROM Action_roles ORDER BY 1, 3")
    assert roles == [("acts_on", "Reagent", "oil"), ("acts_on", "Reagent", "salt"), ("after", "Action", "Add")]


def test_the_users_view_outlives_new_columns(db):
    db.export([named("x")])
    db.run("CREATE VIEW mine AS SELECT name FROM Thing")
    later = named("y", "e")
    later["objects"][0]["properties"] = {"born": {"value": "May 2019", "date": "2019-05"}, "name": "y"}
    db.export([later])
    assert db.rows("SELECT * FROM mine ORDER BY 1") == [("x",), ("y",)]
    assert db.rows("SELECT born, born_text FROM Thing WHERE born >= '2019'") == [("2019-05", "May 2019")]


def test_a_column_becomes_typed_and_says_which_rows_lack_a_value(db):
    db.export([STORY])
    assert db.rows("SELECT value FROM Item") == [("$90",)]
    with pytest.warns(OonpWarning, match="1 values of Item.value have no number.*--schema"):
        db.export([identified("b")])
    assert db.rows("SELECT value, value_text FROM Item ORDER BY id") == [(None, "$90"), (90, "$90")]


def test_the_users_names_are_left_alone(db):
    db.run("CREATE TABLE person AS SELECT 'mine' AS note")
    db.run("CREATE TABLE entities AS SELECT 'mine' AS note")
    with pytest.warns(OonpWarning, match="'Person' is taken.*'class_Person'"):
        db.export([identified("a")])
    db.export([identified("b")])
    assert db.rows("SELECT * FROM person UNION ALL SELECT * FROM entities") == [("mine",), ("mine",)]
    assert db.rows("SELECT DISTINCT name, documents FROM class_Person, oonp_entities") == [("Ann", 2)]


@pytest.mark.filterwarnings("ignore:The name .* is taken")
def test_any_names_stay_text_and_stay_apart(db):
    names = ['a"; DROP TABLE objects; --', "it's 100%s ?\\", "Links", "id", "ID", "", "sqlite_x", "名" * 40, "名" * 41]
    values = {name: str(i) for i, name in enumerate(names)}
    db.export(
        [{"text": "x", "objects": [{"id": id, "type": name, "properties": values} for name, id in values.items()]}]
    )
    for view in ['"a""; drop table objects; --"', "class_Links", "class_sqlite_x", "名" * 16, f"class_{'名' * 14}"]:
        [row] = db.rows(f"SELECT * FROM {view}")
        assert row[6:] == tuple(values.values())


def test_views_and_columns_have_a_limit(sqlite, monkeypatch):
    monkeypatch.setattr("spacy_oonp.export.databases.views.MAX_ENTRIES", 1)
    objects = [{"id": type, "type": type, "properties": {"a": "1", "b": "2"}} for type in "AB"]
    with pytest.warns(OonpWarning) as caught:
        sqlite.export([{"text": "x", "objects": objects}])
    assert ["The tables hold the rest" in str(warning.message) for warning in caught] == [True, True]
    assert sqlite.rows("SELECT count(*) FROM properties") == [(4,)]


def test_a_view_that_the_user_redefined_is_left_alone(db):
    db.export([STORY])
    db.run("DROP VIEW Item")
    db.run("CREATE VIEW Item AS SELECT 'mine' AS note")
    with pytest.warns(OonpWarning, match="that view is called 'class_Item'"):
        db.export([identified()])
    assert db.rows("SELECT * FROM Item, (SELECT value FROM class_Item) AS ours") == [("mine", 90)]
