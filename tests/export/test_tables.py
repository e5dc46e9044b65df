import pytest

from spacy_oonp import Ontology, read_records
from spacy_oonp.errors import RecordError
from spacy_oonp.export.nodes import flat_objects
from spacy_oonp.export.tables import COLUMNS, to_tables
from tests.corpora import THEFT_EN
from tests.export.samples import STORY, identified, named


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_version_1_has_these_rows():
    tables = Ontology.from_dict(STORY).to_tables()
    assert tables.pop("entities") == tables.pop("property_history") == tables.pop("history_evidence") == []
    released = {"documents": 4, "objects": 7, "mentions": 9, "properties": 7, "links": 8, "evidence": 3}
    assert {name: [tuple(row.values())[: released[name]] for row in rows] for name, rows in tables.items()} == {
        "documents": [("a", STORY["text"], '{"court": "北区"}', '{"url": "file-7"}')],
        "objects": [
            ("a#e1", "a", "e1", "Event", "Event 1", 1, None),
            ("a#p1", "a", "p1", "Person", "Ann", None, 0.5),
            ("a#i1", "a", "i1", "Item", "bike", None, None),
        ],
        "mentions": [
            ("a#mention/0", "a", "a#p1", "mention", "PERSON", "Ann", 0, 3, None),
            ("a#mention/1", "a", "a#i1", "mention", "ITEM", "bike", 11, 15, None),
            ("a#mention/2", "a", None, "mention", "MONEY", "$90", 22, 25, "[[22, 23], [23, 25]]"),
            ("a#event_span/0", "a", "a#e1", "event_span", None, "Ann took a bike worth $90.", 0, 26, None),
        ],
        "properties": [
            ("a#property/p1/name", "a", "a#p1", "name", "Ann", "a#mention/0", None),
            ("a#property/i1/value", "a", "a#i1", "value", "$90", "a#mention/2", 0.123456789),
            ("a#property/i1/type", "a", "a#i1", "type", "vehicle", None, None),
        ],
        "links": [
            ("a#link/0", "a", "suspect", "a#p1", "a#e1", None, None, 0.75),
            ("a#link/1", "a", "held_by", "a#i1", "a#p1", 15, 38, None),
        ],
        "evidence": [("a", "a#link/0", "a#mention/0"), ("a", "a#link/0", "a#mention/1")],
    }
    assert all(list(rows[0]) == list(COLUMNS[name]) for name, rows in tables.items())


def test_values_and_ids_have_columns_and_entities_span_documents():
    fuller = named("Ann\nLee", "c")
    fuller["objects"][0] |= {"type": "Person", "kb_id": "Q1", "kb_score": 0.9}
    tables = to_tables([identified("a"), identified("b", "Q2"), fuller])
    assert cells(tables["properties"], "value", "number", "unit", "date")[1] == ("$90", 90, "USD", None)
    assert cells(tables["mentions"], "kb_id")[:2] == [("Q1",), (None,)]
    assert cells(tables["objects"], "kb_id", "kb_score")[-3:] == [("Q2", None), (None, None), ("Q1", 0.9)]
    assert [tuple(row.values()) for row in tables["entities"]] == [
        ("Q1", "Person", "Ann Lee", 2, 2),
        ("Q2", "Person", "Ann", 1, 1),
    ]


def test_an_equal_name_makes_no_entity():
    assert to_tables([STORY, STORY | {"id": "b"}])["entities"] == []


@pytest.mark.parametrize(("span", "label"), [((0, 3), "Add"), ((0, 11), "Action 1"), (None, "Action 1")])
def test_an_event_is_labelled_by_its_trigger(span, label):
    record = {
        "text": "Add buffer.",
        "mentions": [{"start": 4, "end": 10, "label": "Reagent"}],
        "event_spans": span and [{"index": 1, "start": span[0], "end": span[1]}],
        "objects": [{"id": "e", "type": "Action", "event": 1}],
    }
    assert cells(to_tables([record])["objects"], "label") == [(label,)]


def test_a_corpus_loses_nothing():
    records = list(read_records(THEFT_EN / "dev.jsonl"))
    tables = to_tables(records)
    assert len(tables["objects"]) == sum(len(record.objects) for record in records)
    assert len(tables["links"]) == sum(len(record.links) for record in records)
    texts = dict(cells(tables["documents"], "id", "text"))
    assert all(texts[m["document_id"]][m["start_char"] : m["end_char"]] == m["text"] for m in tables["mentions"])


def test_ids_cannot_collide():
    tables = to_tables([named("b#c", "a"), named("c", "a#b"), named("c", "a%23b"), named("mention/0", "e")])
    ids = [row["id"] for name in ("objects", "mentions", "properties", "links") for row in tables[name]]
    assert len(set(ids)) == len(ids) == 16


def test_records_without_ids_stay_apart_across_calls():
    one, two = (to_tables([{"text": text}])["documents"][0]["id"] for text in ("One.", "Two."))
    assert one != two
    assert cells(to_tables([{"text": "Two."}, {"text": "Two."}])["documents"], "id") == [(two,), (f"{two}-2",)]


def test_a_weak_record_keeps_its_values():
    weak = {"id": 1, "text": "x", "objects": [{"id": "p", "type": "P", "properties": {"name": "Ann", "age": None}}]}
    assert cells(to_tables([weak])["properties"], "value", "mention_id") == [("Ann", None), (None, None)]


def test_a_property_never_hides_a_column():
    values = {"type": "a", "property_type": "b", "colour": "c"}
    [row] = flat_objects(to_tables([{"text": "x", "objects": [{"id": "o", "type": "T", "properties": values}]}]))
    assert cells([row], "type", "property_type", "property_property_type", "colour") == [("T", "a", "b", "c")]


def test_parsed_parts_never_hide_a_property():
    values = {"n": {"value": "two", "number": 2}, "n.number": "x", "kb_id": "mine"}
    [row] = flat_objects(to_tables([{"text": "x", "objects": [{"id": "o", "type": "T", "properties": values}]}]))
    assert cells([row], "n", "n.number", "n%2Enumber", "property_kb_id", "kb_id") == [("two", 2, "x", "mine", None)]


@pytest.mark.parametrize(
    ("second", "message"),
    [({"id": "1", "text": "y"}, "the id '1' is used"), ({"id": 2, "text": "y", "meta": "\ud83d"}, ".*surrogate")],
)
def test_faults_name_the_record(second, message):
    with pytest.raises(RecordError, match=f"record 2: {message}"):
        to_tables([{"id": 1, "text": "x"}, second])
