"""`oonp convert --from muc`, and the scorer of its templates."""

import json
import os
import random
import subprocess
import sys

import pytest

from project.benchmarks.templates import score_templates
from spacy_oonp import Record, read_records, write_records
from tests.components.samples import oonp
from tests.corpora import external

FIRE = {"incident_type": "fire / flood", "Site": [[["the mill", 0], ["mill", 4]]], "Cause": []}
STORM = {"incident_type": "storm", "Site": [[["the mill", 0]], [["barn", 19]]], "Cause": [[["wind", 30]]]}


def converted(folder, templates):
    (folder / "in.json").write_text(json.dumps({"docid": "d", "doctext": "the mill...", "templates": templates}))
    result = oonp("convert", folder / "in.json", "--from", "muc", "-o", folder / "out.jsonl")
    return result, list(read_records(folder / "out.jsonl")) if not result.exit_code else None


def test_templates_become_events_that_share_their_entities(tmp_path):
    _, (record,) = converted(tmp_path, [FIRE, STORM])
    assert [obj.type for obj in record.objects] == ["fire", "storm", "Site", "Site", "Cause"]
    assert record.objects[2].properties["name"].spellings == ["the mill", "mill"]
    assert [(link.source, link.target) for link in record.links][:2] == [("o1", "e1"), ("o1", "e2")]
    assert record.meta["templates"][0] == {"type": "fire / flood", "Site": [["the mill", "mill"]], "Cause": []}


def test_a_role_of_another_form_is_named(tmp_path):
    result, _ = converted(tmp_path, [{"incident_type": "fire", "Site": "mill"}])
    assert result.exit_code == 1 and "line 1" in result.output and "Site" in result.output


def test_an_empty_file_is_refused(tmp_path):
    (tmp_path / "in.json").touch()
    result = oonp("convert", tmp_path / "in.json", "--from", "muc", "-o", tmp_path / "out.jsonl")
    assert result.exit_code == 1 and "found no document" in result.output
    assert not (tmp_path / "out.jsonl").exists()


def test_a_type_and_each_filler_count_once(tmp_path):
    _, gold = converted(tmp_path, [FIRE, STORM])
    objects = [{"id": "e", "type": "flood", "event": 1}]
    objects += [{"id": name, "type": "Site", "properties": {"name": name}} for name in ("A Mill.", "barn")]
    links = [{"type": "Site", "source": name, "target": "e"} for name in ("A Mill.", "barn")]
    predicted = Record.from_dict({"id": "d", "text": "the mill...", "objects": objects, "links": links})
    # The type and the mill are right: two of three predictions, and of six gold parts.
    wanted = {"template_p": 66.67, "template_r": 33.33, "template_f1": 44.44, "several_f1": 44.44}
    assert score_templates(gold, [predicted]) == wanted


def test_agreement_with_a_reference_scorer(tmp_path):
    """OONP_TEMPLATE_SCORER names a script that takes two files of records, and prints its scores as JSON."""
    if not (scorer := os.environ.get("OONP_TEMPLATE_SCORER")):
        pytest.skip("OONP_TEMPLATE_SCORER is not set")
    path, chance, predicted = external("muc4/dev.jsonl"), random.Random(0), []
    for record in map(Record.to_dict, read_records(path)):
        events = [obj for obj in record["objects"] if obj["type"] == "Incident"]
        for index, event in enumerate(events, 1):
            event["event"] = index
            record.setdefault("event_spans", []).append({"index": index, "start": 0, "end": 1})
        links = [link | {"target": chance.choice(events)["id"]} for link in record["links"] if chance.random() < 0.8]
        predicted.append(record | {"links": list({tuple(link.values()): link for link in links}.values())})
    write_records(tmp_path / "predicted.jsonl", predicted)
    wanted = json.loads(subprocess.check_output([sys.executable, scorer, path, tmp_path / "predicted.jsonl"]))
    found = score_templates(read_records(path), read_records(tmp_path / "predicted.jsonl"))
    assert found == {name: wanted[name] for name in found} and 50 < found["template_f1"] < 95
