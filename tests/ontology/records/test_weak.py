import random

from spacy_oonp import Record, Schema, read_records, score_records
from spacy_oonp.ontology.records.weak import weaken
from tests.corpora import THEFT_EN
from tests.evaluation.damage import renumber
from tests.ontology.samples import library_record, library_schema


def test_only_values_and_final_links_remain():
    record = Record.from_dict(library_record() | {"meta": 1, "actions": []})
    weak = weaken(record, library_schema()).to_dict()
    book = {"price": {"value": "$9"}, "state": {"value": None}, "title": {"value": "Emma"}}
    assert weak.pop("objects") == [
        {"id": "o1", "type": "Book", "properties": book},
        {"id": "o2", "type": "Person", "properties": {"name": {"value": "Ann"}}},
        {"id": "o3", "type": "Person", "properties": {"name": {"value": "Bob"}}},
        {"id": "o4", "type": "Visit"},
        {"id": "o5", "type": "Visit"},
    ]
    assert weak.pop("links") == [
        {"type": "lent_to", "source": "o1", "target": "o3"},
        {"type": "about", "source": "o2", "target": "o4"},
        {"type": "about", "source": "o3", "target": "o5"},
    ]
    assert weak == {key: library_record()[key] for key in ("id", "text", "mentions", "event_spans")} | {"meta": 1}
    assert record.to_dict()["objects"] == library_record()["objects"]


def test_what_is_unknown_stays_unknown():
    weak = weaken(Record.from_dict(library_record()))
    assert "state" not in weak.objects[0].properties
    assert weaken(weak, library_schema()) == weak
    assert weaken(Record(text="a")).to_dict() == {"text": "a"}


def test_the_order_and_ids_of_the_source_leave_no_trace():
    rng = random.Random(0)
    for record in read_records(THEFT_EN / "dev.jsonl"):
        data = renumber(record.to_dict(), rng)
        rng.shuffle(data["objects"])
        rng.shuffle(data["links"])
        assert weaken(Record.from_dict(data)) == weaken(record)


def test_the_source_is_a_perfect_prediction_of_its_weak_form():
    schema = Schema.from_file(THEFT_EN / "schema.yml")
    records = list(read_records(THEFT_EN / "dev.jsonl"))
    assert score_records([weaken(record, schema) for record in records], records)["ont_acc"] == 100


def test_a_weak_object_is_never_given():
    record = {"text": "Ann.", "mentions": [], "objects": [{"id": "a", "type": "A", "given": True, "mentions": []}]}
    assert weaken(Record.from_dict(record)).to_dict()["objects"] == [{"id": "o1", "type": "A"}]
