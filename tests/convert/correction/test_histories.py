"""A history comes back from an annotation tool whole, or its loss is named."""

import json

import pytest

from spacy_oonp import Ontology
from tests.convert.correction.test_round_trip import TOOLS, bring_back, export, submit
from tests.ontology.medication import FOLDER, medication, periods
from tests.ontology.samples import changed

SCHEMA = FOLDER / "schema.yml"
RECORD = changed(medication(), "objects.2", ...)


def round_trip(folder, tool, change=lambda results: results, record=RECORD):
    export(folder, [record], tool, SCHEMA)
    if tool == "labelstudio":
        submit(folder, change)
    (back,), output = bring_back(folder, tool, SCHEMA)
    return Ontology.from_dict(back), output


@TOOLS
def test_histories_return_unchanged(tmp_path, tool):
    back, output = round_trip(tmp_path, tool, record=medication())
    for returned, sent in zip(back["objects"], RECORD["objects"], strict=True):
        assert all(returned["properties"][name] == sent["properties"][name] for name in ("status", "dose"))
    assert "Dropped" not in output


def test_a_corrected_value_stays_without_its_history(tmp_path):
    def change(results):
        return json.loads(json.dumps(results).replace('["stopped"]', '["paused"]'))

    back, output = round_trip(tmp_path, "labelstudio", change)
    assert back.object("d2")["status"] == "paused" and list(back.object("d2").histories) == ["dose"]
    assert "d2.status" in output


def without(*texts):
    return lambda results: [result for result in results if result.get("value", {}).get("text") not in texts]


def test_a_value_whose_span_was_deleted_stays(tmp_path):
    back, output = round_trip(tmp_path, "labelstudio", without("10 mg"))
    assert periods(back) == periods(Ontology(RECORD)) and "kept without one" in output
    assert [period.mention and period.mention.text for period in back.history("d1", "dose")] == ["5 mg", None, "2.5 mg"]


def test_the_history_of_a_deleted_object_is_named(tmp_path):
    back, output = round_trip(tmp_path, "labelstudio", without("sertraline", "It"))
    assert [obj.id for obj in back.objects()] == ["d1"] and "d2.status" in output


@pytest.mark.parametrize("has_changes", [True, False])
def test_what_a_pipeline_said_of_given_objects_does_not_return_as_gold(tmp_path, has_changes):
    history = [{"value": "taken", "since": 90, "score": 0.9}] if has_changes else []
    drug = {
        "id": "d",
        "type": "Drug",
        "given": True,
        "mentions": [0],
        "properties": {"name": "ramipril", "status": {"history": history}},
    }
    back, _ = round_trip(tmp_path, "brat", record=RECORD | {"version": 3, "objects": [drug]})
    assert back["meta"]["model_labelled"] == "spacy-oonp" and back["objects"][0]["given"]
