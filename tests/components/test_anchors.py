"""The reader decides the events: from triggers, from passages, and from values alone."""

from pathlib import Path

import pytest
import spacy

from spacy_oonp import Record, Schema, parse_records, read_records, score_records, weaken
from tests.cli.training import command, train
from tests.components.samples import oonp, write_schema
from tests.reading.samples import thefts

HERE = Path(__file__).parent
TWO_TRIGGERS = list(read_records(HERE / "two_triggers.jsonl"))


@pytest.fixture(scope="module")
def breaches(tmp_path_factory):
    schema = (HERE / "two_triggers.yml").read_text("utf-8")
    return train(tmp_path_factory.mktemp("triggers"), steps=80, records=TWO_TRIGGERS[:30], schema=schema)


def test_two_triggers_are_one_event(breaches):
    for record in parse_records(breaches, TWO_TRIGGERS[30:]):
        assert [span["index"] for span in record["event_spans"]] == [1, 1]
        (event,) = (obj for obj in record["objects"] if "event" in obj)
        assert all(link["score"] <= event["score"] for link in record["links"])


def test_the_users_own_events_are_taken_as_they_are(breaches):
    doc = breaches(TWO_TRIGGERS[30].text, disable=["oonp"])
    doc.spans["events"] = list(doc.spans["events"])
    events = breaches.get_pipe("oonp")(doc)._.ontology.objects("Breach")
    assert [(event.event, event.score) for event in events] == [(1, 1), (2, 1)]


def test_a_text_with_names_and_no_event_has_none(from_raw_text):
    record = thefts(1, seed=5)[0]
    preamble = record.text[: record.event_spans[0].start]
    assert from_raw_text(record.text)._.ontology["event_spans"]
    assert from_raw_text(preamble)._.ontology["event_spans"] == []


def test_text_and_values_alone_train_the_whole_pipeline(tmp_path):
    schema = Schema.from_file(write_schema(tmp_path))

    def bare(records):
        return [weaken(r, schema).model_copy(update={"mentions": None, "event_spans": None}) for r in records]

    empty = Record.from_dict({"id": "none", "text": "The court sat today.", "objects": []})
    records = thefts(48)
    nlp = train(tmp_path, steps=160, records=[*bare(records[:40]), *records[40:], empty])
    unseen = bare(thefts(10, seed=3))
    found = list(parse_records(nlp, unseen))
    assert score_records(unseen, found)["fact_f1"] > 85
    assert all(Record.from_dict(record).event_spans for record in found)
    assert nlp(empty.text)._.ontology["objects"] == []
    labels = {span.label_ for record in unseen for span in nlp(record.text).ents}
    assert labels == {m["label"] for record in found for m in record["mentions"]} == {"PERSON", "ITEM", "MONEY"}


def test_no_score_for_spans_is_shown_where_the_development_records_have_none(tmp_path):
    bare = [weaken(record).model_copy(update={"mentions": None, "event_spans": None}) for record in thefts(8)]
    assert "ENTS_F" not in oonp(*command(tmp_path, records=bare)).output
    assert "ents_f" not in spacy.load(tmp_path / "out" / "model-best").meta["performance"]


def test_weak_records_may_have_no_event_at_all(tmp_path):
    people = [{"id": "p", "type": "Person", "properties": {"name": "Ann"}}]
    nlp = train(tmp_path, records=[Record.from_dict({"text": "Ann sat down.", "objects": people})] * 4)
    assert not nlp("Ann sat down.")._.ontology.objects("Theft")
