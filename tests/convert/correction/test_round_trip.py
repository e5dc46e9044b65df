"""Records go out to Label Studio and brat, and come back."""

import json

import pytest

from spacy_oonp import Record, Schema, read_records, score_records, weaken, write_records
from spacy_oonp.training.gold_files import read_training
from tests.components.samples import oonp
from tests.corpora import ROOT, external

THEFTS = ROOT / "assets" / "theft-en"
TOOLS = pytest.mark.parametrize("tool", ["labelstudio", "brat"])
ODD_SCHEMA = """
objects:
  人: {mentions: [NAME], properties: {full name: {type: text}, text: {type: category, values: [$a, "b+<c>"]}}}
  Ship: {mentions: [NAME], properties: {name: {type: text}}}
  NAME: {event: true, properties: {fee: {type: text, from: [SUM]}}}
links:
  same_as: {source: 人, target: NAME}
  on board: {source: 人, target: Ship, changes: true}
"""
TEXT = "😀 Ann\r\nLee left Vega.\n\nAnn paid $5. Orion sank.\nShe sailed."


def span(word, label, after=0):
    start = TEXT.index(word, after)
    return {"start": start, "end": start + len(word), "label": label}


ODD = {
    "id": "../a b/CON",
    "text": TEXT,
    "mentions": [
        span("Ann\r\nLee", "NAME"),
        span("Vega", "NAME") | {"kb_id": "Q1"},
        span("Ann", "NAME", 9),
        span("$5", "SUM"),
        span("Orion", "NAME"),
    ],
    "event_spans": [
        span("Vega.\n\nAnn paid $5.", None) | {"index": 1},
        span("She sailed.", None) | {"index": 1},
    ],
    "objects": [
        {"id": "ann", "type": "人", "mentions": [0, 2], "properties": {"full name": {"mention": 2}, "text": "b+<c>"}},
        {"id": "vega", "type": "Ship", "mentions": [1], "properties": {"name": {"mention": 1}}},
        {"id": "trip", "type": "NAME", "event": 1, "properties": {"fee": {"mention": 3}}},
    ],
    "links": [
        {"type": "same_as", "source": "ann", "target": "trip"},
        {"type": "on board", "source": "ann", "target": "vega", "since": 3, "until": 20},
    ],
    "snapshots": [21],
    "meta": {"court": "<b>"},
    "batch": 7,
}


def export(folder, records, tool, schema):
    write_records(folder / "in.jsonl", records)
    result = oonp("export", folder / "in.jsonl", "--to", tool, "--schema", schema, "-o", folder / tool)
    assert result.exit_code == 0, result.output
    return result.output


def submit(folder, change=lambda results: results):
    tasks = json.loads((file := folder / "labelstudio" / "tasks.json").read_text("utf-8"))
    done = [
        task | {"id": n, "annotations": [{"result": change(task["predictions"][0]["result"])}]}
        for n, task in enumerate(tasks)
    ]
    file.write_text(json.dumps(done))


def bring_back(folder, tool, schema, *options):
    result = oonp("convert", folder / tool, "--from", tool, "--schema", schema, "-o", folder / "back.jsonl", *options)
    assert result.exit_code == 0, result.output
    return list(read_records(folder / "back.jsonl", Schema.from_file(schema))), result.output


@TOOLS
@pytest.mark.parametrize("corpus", ["theft-en", "theft-zh"])
def test_gold_returns_whole(tmp_path, tool, corpus):
    corpus = THEFTS if corpus == "theft-en" else external(corpus)
    gold = list(read_records(corpus / "dev.jsonl"))
    assert "cannot hold" not in export(tmp_path, gold, tool, corpus / "schema.yml")
    back, _ = bring_back(tmp_path, tool, corpus / "schema.yml", "--strict")
    scores = score_records(gold, back)
    assert scores["ont_acc"] == scores["order_acc"] == 100
    assert {r.id: {obj.id for obj in r.objects} for r in back} == {r.id: {obj.id for obj in r.objects} for r in gold}


@TOOLS
def test_odd_names_and_all_that_a_tool_cannot_show_return(tmp_path, tool):
    (schema := tmp_path / "schema.yml").write_text(ODD_SCHEMA, "utf-8")
    assert "cannot hold ended links" in export(tmp_path, [ODD], tool, schema)
    if tool == "labelstudio":
        submit(tmp_path)
    (back,), _ = bring_back(tmp_path, tool, schema, "--strict")
    for link in back.links:
        link.evidence = None
    assert back == Record.from_dict(ODD)


def test_label_studio_accepts_the_config_and_every_prediction(tmp_path):
    interface = pytest.importorskip("label_studio_sdk.label_interface")
    (schema := tmp_path / "schema.yml").write_text(ODD_SCHEMA, "utf-8")
    for records, used in (([ODD], schema), (read_records(THEFTS / "dev.jsonl"), THEFTS / "schema.yml")):
        export(tmp_path, records, "labelstudio", used)
        config = interface.LabelInterface((tmp_path / "labelstudio" / "config.xml").read_text("utf-8"))
        config.validate()
        for task in json.loads((tmp_path / "labelstudio" / "tasks.json").read_text("utf-8")):
            assert config.validate_task({"data": task["data"]})
            assert config.validate_prediction(task["predictions"][0], return_errors=True) == []


def test_a_corrected_weak_record_takes_the_models_place(tmp_path):
    schema = THEFTS / "schema.yml"
    bare = {"mentions": None, "event_spans": None, "meta": {"model_labelled": "m"}}
    weak = [weaken(r, Schema.from_file(schema)).model_copy(update=bare) for r in read_records(THEFTS / "dev.jsonl")][:6]
    export(tmp_path, weak, "labelstudio", schema)
    untouched, output = bring_back(tmp_path, "labelstudio", schema)
    assert score_records(weak, untouched)["ont_acc"] == 100
    assert "no task has been annotated" in output and untouched[0].meta == {"model_labelled": "m"}

    wrong = {"type": "relation", "from_id": "r0", "to_id": "r1", "labels": ["stolen"]}
    submit(tmp_path, lambda results: [*(one for one in results if one.get("labels") != ["victim"]), wrong])
    corrected, output = bring_back(tmp_path, "labelstudio", schema)
    assert "links that the schema does not allow (6)" in output and corrected[0].meta == {"corrected_from": "m"}
    assert not any(link.type == "victim" for record in corrected for link in record.links)
    assert read_training([tmp_path / "back.jsonl", tmp_path / "in.jsonl"]) == corrected
