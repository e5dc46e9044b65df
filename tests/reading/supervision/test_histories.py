"""The oracle for properties that change, and for links that change where neither end is named."""

import random

import pytest

from project import parcels, ward
from project.notes import Notes, without_mentions
from project.worlds import WORLDS, tell_story
from spacy_oonp import Record, Schema
from spacy_oonp.ontology.records.conformance import violations
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.given_objects import GivenObject, with_given_objects
from spacy_oonp.reading.histories import HistoryMenu
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.settings import READING
from spacy_oonp.reading.state import State
from spacy_oonp.reading.supervision.histories import judge_history
from spacy_oonp.reading.supervision.reach import fit_reach
from spacy_oonp.reading.supervision.weak_gold import place
from spacy_oonp.weak_labels.locator import locate_records
from tests.reading.kilns import KILN, histories, kiln_notes
from tests.reading.samples import OraclePolicy, document_of, marked, replay

WARD, PARCELS = Schema.from_dict(ward.SCHEMA), Schema.from_dict(parcels.SCHEMA)


def told(world, count=20):
    rng = random.Random(0)
    return [world.tell(rng, "train").to_record(str(number)) for number in range(count)]


def links_by_sentence(record, ends):
    record = Record.from_dict(record)
    names = {obj.id: min(obj.mentions, default=obj.id) for obj in record.objects}
    return [
        {
            (link.type, names[link.source], names[link.target])
            for link in record.links
            if (link.since or 0) <= end and (link.until is None or end < link.until)
        }
        for end in ends
    ]


@pytest.mark.parametrize("is_weak", [False, True], ids=["annotated", "weak"])
@pytest.mark.parametrize(
    ("world", "schema", "are_given"), [(ward, WARD, False), (parcels, PARCELS, True)], ids=["ward", "parcels"]
)
def test_replay_rebuilds_histories(world, schema, are_given, is_weak):
    records = golds = told(world)
    if is_weak:
        golds = locate_records(list(map(without_mentions, records)), schema, are_given=are_given)
    outputs = replay(golds, schema, are_given=are_given)
    assert list(map(histories, outputs)) == list(map(histories, records))
    assert not [fault for output in outputs for fault in violations(Record.from_dict(output), schema)]


def test_the_record_has_evidence_a_final_value_and_a_trace():
    notes = kiln_notes("Jug")
    notes.say("{pot} went on {shelf}.", pot="Jug", shelf="oak")
    notes.set("Jug", "shelf", "oak")
    notes.say("All went on {shelf}.", shelf="pine")
    notes.set("Jug", "shelf", "pine")
    notes.say("All was sold.")
    notes.set("Jug", "shelf", None)
    (output,) = replay([notes.to_record("a")], KILN)
    assert output["objects"][0]["properties"] == {
        "name": {"mention": 0, "value": "Jug"},
        "heat": {"value": None, "history": []},
        "shelf": {
            "value": None,
            "history": [
                {"mention": 1, "value": "oak", "since": 16, "until": 34, "evidence": [0, 1]},
                {"mention": 2, "value": "pine", "since": 34, "until": 48, "evidence": [2]},
            ],
        },
    }
    trace = [(a["offset"], a["action"], a["entry"]) for a in output["actions"] if a.get("property") == "shelf"]
    assert trace == [(16, "update", 0), (34, "update", 1), (48, "clear", 1)]


@pytest.mark.parametrize("name", ["heat", "shelf"])
def test_a_change_to_something_unnamed_differs_from_a_gap(name):
    history = [{"value": None, "since": 9, "until": 18}, {"value": None, "since": 26}]
    record = marked("[Jug:POT=a] went. It left. It was.", a={name: {"history": history}})
    assert histories(replay([record], KILN)[0]) == {("jug", name): [(None, 9, 18), (None, 26, None)]}


def test_events_and_documents_have_histories_and_a_text_may_come_from_its_own_mentions():
    stage = {"type": "category", "values": ["open", "shut"], "changes": True}
    classes = {
        "Person": {"mentions": ["PERSON"], "properties": {"called": {"type": "text", "changes": True}}},
        "Theft": {"event": True, "properties": {"stage": stage}},
        "File": {"document": True, "properties": {"stage": stage}},
    }
    stages = {"history": [{"value": "open", "since": 10, "until": 24}, {"value": "shut", "since": 24}]}
    called = {"history": [{"mention": 0, "since": 10, "until": 24}, {"mention": 1, "since": 24}]}
    record = marked("{[Ann:PERSON=a] stole.} [Mrs Lee:PERSON=a] fled. End.", e1={"stage": stages})
    record["objects"][1]["properties"] = {"called": called}
    record["objects"].append({"id": "f", "type": "File", "document": True, "properties": {"stage": stages}})
    (output,) = replay([record], Schema.from_dict({"objects": classes}))
    found = {
        obj["type"]: [(entry["value"], entry["since"]) for entry in prop["history"]]
        for obj in output["objects"]
        for prop in obj["properties"].values()
    }
    opened = [("open", 10), ("shut", 24)]
    assert found == {"File": opened, "Theft": opened, "Person": [("Ann", 10), ("Mrs Lee", 24)]}


def test_a_final_value_without_a_history_says_nothing_of_earlier_sentences():
    record = Record.from_dict(marked("[Jug:POT=a] was fired. It sat. It cooled.", a={"heat": "cold"}))
    state = State(document_of(record, action_space := ActionSpace(KILN)))
    rollout([state], OraclePolicy({state: (gold := place(record, state.document))}))
    states = judge_history(HistoryMenu(state), action_space.changing[0], gold).states
    assert states.tolist() == [[True] * 4, [True] * 4, [False, False, True, False]]


def test_replay_rebuilds_links_that_change_with_neither_end_named():
    records = list(map(with_given_objects, told(parcels, 40)))
    settings = fit_reach(READING, records)
    assert settings.unnamed_links == {"carried_by"}
    outputs = replay(records, PARCELS, settings=settings, are_given=True)
    for record, output in zip(records, outputs):
        assert links_by_sentence(output, record.snapshots) == links_by_sentence(record, record.snapshots), record.text


@pytest.mark.parametrize("form", ["{courier} left {parcel}.", "{courier} left {parcel} with {other} watching."])
def test_a_link_that_is_dated_to_the_end_of_a_sentence_changes_in_that_sentence(form):
    notes = Notes({"parcel": "PARCEL", "courier": "COURIER", "other": "COURIER"})
    for name, type in (("Box", "Parcel"), ("Ann", "Courier"), ("Bo", "Courier")):
        notes.add(name, type)
    for said, carrier in (("{other} took {parcel}.", "Bo"), ("All was dropped.", None)):
        notes.say(said, parcel="Box", other="Bo")
        notes.link("carried_by", "Box", carrier)
    for said, carrier in (("{courier} took {parcel}.", "Ann"), (form, None), ("It rained.", None)):
        notes.say(said, parcel="Box", courier="Ann", other="Bo")
        notes.link("carried_by", "Box", carrier)
    record = notes.to_record("a")
    (output,) = replay([record], PARCELS, settings=fit_reach(READING, [record]))
    assert links_by_sentence(output, record.snapshots) == links_by_sentence(record, record.snapshots)


@pytest.mark.parametrize("world", WORLDS)
def test_links_that_rules_change_are_rebuilt_with_the_fitted_settings(world):
    rng = random.Random(0)
    records = [tell_story(WORLDS[world], rng, str(number)) for number in range(10)]
    for record, output in zip(records, replay(records, WORLDS[world].schema, settings=fit_reach(READING, records))):
        assert links_by_sentence(output, record.snapshots) == links_by_sentence(record, record.snapshots)


def test_a_given_object_that_is_never_mentioned_can_be_linked_to_anything_in_a_long_text():
    classes = {
        "Person": {"mentions": ["PERSON"]},
        "Pot": {"mentions": ["POT"], "properties": {"name": {"type": "text"}}},
    }
    schema = Schema.from_dict({"objects": classes, "links": {"owns": {"source": "Person", "target": "Pot"}}})
    record = marked(" ".join(f"[Pot{n}:POT=p{n}]." for n in range(200)), "owns ann p3", "owns ann p150")
    record["objects"].append({"id": "ann", "type": "Person", "mentions": []})
    document = document_of(record, ActionSpace(schema), given=[GivenObject("ann", 0, {}, [], [])])
    state = State(document)
    rollout([state], OraclePolicy({state: place(with_given_objects(Record.from_dict(record)), document)}))
    assert len(state.periods) == 2
