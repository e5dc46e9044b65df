"""A history comes back from an annotation tool whole, or its loss is named."""

import json

import pytest

from spacy_oonp import Ontology, Record
from spacy_oonp.convert.correction.histories import carry_histories
from tests.convert.correction.test_round_trip import TOOLS, bring_back, export, submit
from tests.ontology.medication import FOLDER, medication, periods
from tests.ontology.samples import changed

SCHEMA = FOLDER / "schema.yml"
RECORD = changed(medication(), "objects.2", ...)


def round_trip(folder, tool, change=lambda results: results, stored=RECORD):
    """The histories of `stored` are put in the hidden field."""
    export(folder, [RECORD], tool, SCHEMA)
    histories = {"histories": carry_histories(Record.from_dict(stored))}
    file = folder / tool / ("oonp.json" if tool == "brat" else "tasks.json")
    data = json.loads(file.read_text("utf-8"))
    if tool == "brat":
        data["oonp"] = {stem: carried | histories for stem, carried in data["oonp"].items()}
    else:
        data[0]["data"]["oonp"] = json.dumps(json.loads(data[0]["data"]["oonp"]) | histories)
    file.write_text(json.dumps(data))
    if tool == "labelstudio":
        submit(folder, change)
    (back,), output = bring_back(folder, tool, SCHEMA)
    return Ontology.from_dict(back), output


@TOOLS
def test_histories_return_unchanged(tmp_path, tool):
    back, output = round_trip(tmp_path, tool)
    for returned, sent in zip(back["objects"], RECORD["objects"], strict=True):
        assert all(returned["properties"][name] == sent["properties"][name] for name in ("status", "dose"))
    assert "Dropped" not in output


def test_a_corrected_value_stays_without_its_history(tmp_path):
    def change(results):
        return json.loads(json.dumps(results).replace('["stopped"]', '["paused"]'))

    back, output = round_trip(tmp_path, "labelstudio", change)
    assert back.object("d2")["status"] == "paused" and list(back.object("d2").histories) == ["dose"]
    assert "d2.status" in output


@pytest.mark.parametrize(("stored", "said"), [(RECORD, "kept without one"), (medication(), "d3.status")])
def test_a_deleted_span_or_object_is_named(tmp_path, stored, said):
    def change(results):
        return [result for result in results if result.get("value", {}).get("text") != "10 mg"]

    back, output = round_trip(tmp_path, "labelstudio", change, stored)
    assert periods(back) == periods(Ontology(RECORD)) and said in output
    assert [period.mention and period.mention.text for period in back.history("d1", "dose")] == ["5 mg", None, "2.5 mg"]
