import pytest

from spacy_oonp import Record, Schema, read_records
from spacy_oonp.errors import SchemaError
from spacy_oonp.ontology.records.conformance import violations
from spacy_oonp.ontology.records.draft import draft_schema
from tests.corpora import THEFT_EN

TEXT = "Ann sold a bike for $90."
MENTIONS = [
    {"start": 0, "end": 3, "label": "PERSON"},
    {"start": 11, "end": 15, "label": "ITEM"},
    {"start": 20, "end": 23, "label": "MONEY"},
]


def draft(*parts):
    records = [Record.from_dict({"text": TEXT, "mentions": MENTIONS} | part) for part in parts]
    schema = draft_schema(records)
    assert [message for record in records for message in violations(record, schema)] == []
    return schema.to_dict()


def test_it_recovers_the_written_schema_of_the_english_corpus_but_for_its_limits():
    written = Schema.from_file(THEFT_EN / "schema.yml")
    for link in written.links.values():
        link.max_targets = None
    assert draft_schema(read_records(THEFT_EN / "dev.jsonl")).to_dict() == written.to_dict()


def test_events_keep_labels_other_than_their_name_and_values_become_categories():
    spans = [{"index": 1, "start": 4, "end": 8, "label": "Sale"}, {"index": 2, "start": 4, "end": 8, "label": "DEAL"}]
    objects = [
        {"id": "a", "type": "Sale", "event": 1, "properties": {"status": "proven"}},
        {"id": "b", "type": "Sale", "event": 2, "properties": {"status": "alleged", "price": {"mention": 2}}},
    ]
    properties = {
        "status": {"type": "category", "values": ["alleged", "proven"]},
        "price": {"type": "text", "from": ["MONEY"]},
    }
    assert draft({"event_spans": spans, "objects": objects})["objects"] == {
        "Sale": {"event": True, "mentions": ["DEAL"], "properties": properties}
    }


def test_weak_objects_take_their_labels_from_their_values():
    objects = [
        {"id": "i", "type": "Item", "properties": {"name": "bike", "value": "$90"}},
        {"id": "e", "type": "Event"},
    ]
    assert draft({"objects": objects})["objects"] == {
        "Event": {"event": True},
        "Item": {
            "mentions": ["ITEM"],
            "properties": {"name": {"type": "text"}, "value": {"type": "text", "from": ["MONEY"]}},
        },
    }


def test_a_value_that_the_text_has_with_other_quotes_and_hyphens_is_no_category():
    objects = [{"id": "e", "type": "Visit", "properties": {"place": "St Anne's-on-Sea"}}]
    record = Record.from_dict({"text": "We met at ST ANNE’S ON SEA.", "objects": objects})
    assert draft_schema([record]).objects["Visit"].properties["place"].type == "text"


def test_spellings_are_merged_and_a_dated_link_changes():
    def record(person, link):
        objects = [{"id": "p", "type": person, "mentions": [0]}, {"id": "i", "type": "Item", "mentions": [1]}]
        return {"objects": objects, "links": [{"type": link, "source": "p", "target": "i", "since": 15}]}

    schema = draft(record("person", "OWNS"), record("Person", "owns"), record("Person", "owns"))
    assert schema["links"] == {"owns": {"source": ["Person"], "target": ["Item"], "changes": True}}


def test_without_objects_each_label_is_a_class():
    assert draft({})["objects"] == {label: {"mentions": [label]} for label in ("ITEM", "MONEY", "PERSON")}


def test_a_class_cannot_be_both_an_event_and_mentioned():
    with pytest.raises(SchemaError, match="'Sale' is an event in record"):
        draft({"objects": [{"id": "a", "type": "Sale", "event": 1}, {"id": "b", "type": "Sale", "mentions": [0]}]})


def test_plain_texts_give_no_schema():
    with pytest.raises(SchemaError, match="no objects or mentions"):
        draft({"mentions": None})


@pytest.mark.parametrize("spelling", ["Socie\u0301te\u0301", "Ｓｏｃｉété", " SOCIÉTÉ"])
def test_the_spellings_of_a_name_are_one_class(spelling):
    parts = [{"objects": [{"id": "a", "type": name, "mentions": [0]}]} for name in ("Société", "Société", spelling)]
    assert list(draft(*parts)["objects"]) == ["Société"]


@pytest.mark.parametrize("key", ["classes", "link types", "properties of 'A'"])
def test_more_names_than_a_schema_holds_get_a_cause_and_a_remedy(key):
    def record(n):
        names = {kind: f"n{n}" if kind == key else "A" for kind in ("classes", "link types", "properties of 'A'")}
        obj = {"id": "a", "type": names["classes"], "properties": {names["properties of 'A'"]: "x"}}
        links = [{"type": names["link types"], "source": "a", "target": "a"}]
        return Record.from_dict({"text": "x", "objects": [obj], "links": links})

    with pytest.raises(SchemaError, match=rf"have 1,001 {key}, such as 'n0'.* holds 1,000\. .*(Label|Name) each"):
        draft_schema(map(record, range(1001)))


def test_the_name_of_a_weak_object_stands_for_its_mentions_in_any_order():
    person = {"id": "a", "type": "Person", "properties": {"born": {"value": "1970"}, "name": {"value": "Ann"}}}
    schema = draft_schema([Record.from_dict({"text": "Ann was born in 1970.", "objects": [person]})])
    assert {name: spec.labels for name, spec in schema.objects["Person"].properties.items()} == {
        "born": ["Person.born"],
        "name": [],
    }
