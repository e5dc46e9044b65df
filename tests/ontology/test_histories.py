"""Properties that change: in files, in queries, and in whatever rewrites a record."""

import json

import pytest

from spacy_oonp import (
    KnownThing,
    Ontology,
    OonpError,
    Parsed,
    Record,
    Schema,
    add_values,
    link_records,
    read_records,
    weaken,
)
from spacy_oonp.ontology.records.conformance import conform
from spacy_oonp.ontology.records.draft import draft_schema
from spacy_oonp.ontology.records.joining import join_records
from spacy_oonp.viewer.replay import derive_actions
from tests.ontology.medication import WITHDRAWN, medication, medication_schema, periods
from tests.ontology.samples import changed

DOSE = "objects.0.properties.dose"


def traced():
    actions = derive_actions(Record.from_dict(medication()))
    return medication() | {"actions": [action.model_dump(exclude_none=True) for action in actions]}


def parsed(record=None, schema=None):
    pytest.importorskip("pint")
    add_values(record := record or medication(), schema or medication_schema())
    return record


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (f"{DOSE}.history.0.until", 300, "while the entry from 90 still holds"),
        (f"{DOSE}.history.0.until", ..., "while the entry from 90 still holds"),
        (f"{DOSE}.history.0.until", 10, "lies before since"),
        (f"{DOSE}.history.2.since", 999, "beyond a text of 474 characters"),
        (f"{DOSE}.history.2.until", 999, "beyond a text of 474 characters"),
        (f"{DOSE}.history.0.evidence", [99], "there is no mention 99"),
        (f"{DOSE}.history.0.mention", 0, "Add that label"),
        (f"{DOSE}.value", "9 mg", "its history ends with '2.5 mg'"),
        ("objects.0.properties.status.history.0.value", "lost", "unknown value 'lost'"),
        ("objects.0.properties.name.history", [{"mention": 0, "since": 90}], "name cannot change"),
        ("actions", [{"offset": 0, "action": "clear", "object": "d1", "property": "dose", "entry": 3}], "lacks"),
    ],
)
def test_a_faulty_history_is_refused_with_its_file_and_line(tmp_path, path, value, said):
    lines = [json.dumps(record) for record in (medication(), changed(medication(), path, value))]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    with pytest.raises(OonpError, match=f"a.jsonl, line 2: .*{said}"):
        list(read_records(tmp_path / "a.jsonl", medication_schema()))


def test_a_list_cannot_change(tmp_path):
    text = "objects:\n  A:\n    mentions: [A]\n    properties:\n      b: {type: text, many: true, changes: true}"
    (tmp_path / "s.yml").write_text(text)
    with pytest.raises(OonpError, match=r"s.yml, line 5: .*one value at a time"):
        Schema.from_file(tmp_path / "s.yml")


def test_entries_are_put_in_order_and_give_the_value_at_the_end():
    history = medication()["objects"][0]["properties"]["dose"]["history"]
    assert Record.from_dict(changed(medication(), DOSE, {"history": history[::-1]})).to_dict() == medication()


@pytest.mark.parametrize(
    ("offset", "state"),
    [
        (0, {"aspirin": ("taken", None)}),
        (89, {"ramipril": (None, None), "aspirin": ("taken", None)}),
        (90, {"ramipril": ("taken", "5 mg"), "aspirin": ("taken", None)}),
        (276, {"ramipril": ("taken", "10 mg"), "sertraline": ("paused", None), "aspirin": ("taken", None)}),
        (WITHDRAWN, dict.fromkeys(["ramipril", "sertraline", "aspirin"], ("stopped", None))),
    ],
)
def test_at_gives_the_values_of_that_time(offset, state):
    then = Ontology.from_dict(Ontology.from_dict(medication()).at(offset))
    assert {obj["name"]: (obj["status"], obj["dose"]) for obj in then.objects()} == state
    assert all((until or since) <= offset for history in periods(then).values() for _, since, until in history)


def test_at_gives_the_scores_and_parsed_values_of_that_time():
    ontology = Ontology.from_dict(parsed(changed(medication(), f"{DOSE}.history.1.score", 0.7)))
    then = ontology.at(300).object("d1")
    assert (then.parsed["dose"], then.property_scores["dose"]) == (Parsed(10, "mg"), 0.7)
    assert then.property_evidence["dose"].text == "10 mg"
    assert periods(ontology.at(474)) == periods(ontology) and ontology.object("d1").parsed["dose"].number == 2.5


def test_history_lists_a_propertys_values():
    ontology = Ontology.from_dict(medication())
    first = ontology.history("d1", "dose")[0]
    assert (first.mention.text, [span.text for span in first.evidence]) == ("5 mg", ["ramipril", "5 mg"])
    assert [str(period) for period in ontology.history("d3", "dose")] == ["dose = (unnamed)"]
    assert [(period.value, period.since) for period in ontology.history("d1", "name")] == [("ramipril", None)]
    assert ontology.history("d1") == ontology.history("d1", "colour") == []


def test_a_given_object_is_there_before_its_first_mention():
    record = changed(medication(), "objects.1.properties.name", "Sertraline")
    record["objects"][1]["given"] = True
    assert list(map(str, Ontology.from_dict(record).at(0).objects())) == ["Sertraline", "aspirin"]


@pytest.mark.parametrize("given", [True, None])
def test_only_its_key_shows_that_an_object_was_given(given):
    status = {"history": [{"value": "taken", "since": 90, "score": 0.9}]}
    drug = {"id": "a", "type": "Drug", "given": given, "mentions": [0], "properties": {"name": "X", "status": status}}
    ontology = Ontology.from_dict(medication() | {"version": 3, "objects": [drug]})
    assert [obj.id for obj in ontology.at(0).objects()] == (["a"] if given else [])


def test_a_given_object_of_a_joined_record_begins_with_its_part():
    given = {"id": "a", "type": "Drug", "given": True, "mentions": []}
    part = {"text": "One.", "objects": [given], "actions": [{"offset": 0, "action": "new_object", "object": "a"}]}
    ontology = Ontology.from_dict(join_records("One. One.", [(0, part), (5, json.loads(json.dumps(part)))]))
    assert [len(ontology.at(offset).objects()) for offset in (0, 4, 5)] == [1, 1, 2]


def test_the_trace_prints_each_value_as_it_was():
    lines = [" ".join(str(action).split()) for action in Ontology.from_dict(traced()).trace()]
    assert {"90 update d1.dose = '5 mg' [policy]", "393 clear d1.dose [policy]"} <= set(lines)


def test_the_trace_follows_a_property_that_is_respelled():
    record = json.loads(json.dumps(traced()).replace('"dose"', '"DOSE"'))
    assert Ontology.from_dict(conform(Record.from_dict(record), medication_schema()).to_dict()).trace()


@pytest.mark.parametrize("path", [f"{DOSE}.number", f"{DOSE}.history.2.number"])
def test_a_corrected_last_value_stays_in_both_places(path):
    record = changed(parsed(), path, 3)
    with pytest.raises(OonpError, match="Give both the same"):
        Record.from_dict(record)
    dose = parsed(parsed(record))["objects"][0]["properties"]["dose"]
    assert [entry["number"] for entry in (*dose["history"], dose)] == [5, 10, 3, 3]


def test_every_entry_is_parsed_again_under_another_schema():
    schema = Schema.from_dict(changed(medication_schema().to_dict(), "objects.Drug.properties.dose.parse", "date"))
    assert parsed(parsed(), schema)["objects"] == medication()["objects"]


def test_a_weak_history_has_values_and_times_alone():
    weak = weaken(Record.from_dict(parsed()), medication_schema())
    assert periods(Ontology.from_dict(weak)) == periods(Ontology.from_dict(medication()))
    assert not any(f'"{key}' in json.dumps(weak.to_dict()["objects"]) for key in ("mention", "evidence", "number"))
    assert weak.snapshots == medication()["snapshots"]
    reordered = medication() | {"objects": medication()["objects"][::-1]}
    assert weaken(Record.from_dict(reordered), medication_schema()).objects == weak.objects


def test_a_draft_has_the_changes():
    wanted = changed(medication_schema().to_dict(), "objects.Drug.properties.dose.parse", ...)
    wanted = changed(wanted, "objects.Drug.properties.status.values", ["paused", "stopped", "taken"])
    assert draft_schema([Record.from_dict(medication())]).to_dict() == wanted
    weak = weaken(Record.from_dict(medication())).model_copy(update={"mentions": None})
    properties = draft_schema([weak]).objects["Drug"].properties
    assert {name: (spec.type, spec.changes) for name, spec in properties.items()} == {
        "dose": ("text", True),
        "name": ("text", False),
        "status": ("category", True),
    }


def test_joined_parts_keep_their_histories():
    parts = [(0, traced()), (475, traced())]
    for _, part in parts:
        part["objects"][2]["given"] = True
    text = medication()["text"]
    whole = Ontology.from_dict(join_records(f"{text} {text}", parts))
    period = whole.history("2.d1", "dose")[0]
    assert (period.since, period.until, period.mention.start - 475) == (565, 691, text.index("5 mg"))
    assert (len(whole.at(474).objects()), len(whole.at(475).objects())) == (3, 4)


@pytest.mark.filterwarnings("ignore:.*objects")
@pytest.mark.filterwarnings("ignore:No object")
def test_a_value_that_changes_is_no_name():
    nameless = changed(medication(), "objects.2.properties.name", ...)
    (record,) = link_records([nameless], [KnownThing(id="k", name="stopped")], same_name=["Drug"])
    assert [obj.get("kb_id") for obj in record["objects"]] == ["drug:ramipril", "drug:sertraline", None]
    assert periods(Ontology(record)) == periods(Ontology(nameless))
