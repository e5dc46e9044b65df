"""What `check` and `evaluate` say of histories and given objects."""

import json
import re
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from spacy_oonp import Schema, write_records
from spacy_oonp.cli import app
from tests.evaluation.histories import DOSES, SCHEMA, patient, record


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema.yml").write_text(SCHEMA)

    def run(gold, command):
        write_records("gold.jsonl", [gold])
        result = CliRunner().invoke(app, command.split())
        assert result.exit_code == 0, result.output
        return re.sub(" +", " ", result.output)

    return run


def test_check_surveys_histories(run):
    gold = record(patient(("5 mg", 0, 16), ("7 mg", 16, 40), (None, 40, 59)))
    output = run(gold, "check gold.jsonl --schema schema.yml")
    assert "property Patient.dose 3" in output
    assert "Patient.dose 4 1 1 1 of 2" in output
    assert "line 1: '7 mg'" in output and "line 1: 'p' at 40" in output
    assert "no links" not in output


@pytest.mark.parametrize(("keys", "warns"), [({"mentions": []}, False), ({"given": True}, False), ({}, True)])
def test_check_looks_for_no_name_that_the_text_is_said_to_lack(run, keys, warns):
    output = run(record(patient(name="Bo", **keys), spans=["Ann"]), "check gold.jsonl --schema schema.yml")
    assert ("'Bo'" in output) == warns


def test_evaluate_gives_the_changes_and_says_what_was_given(run, monkeypatch, tmp_path):
    found = record(patient(DOSES[0], ("10 mg", 32), given=True, mentions=[], score=0.5))
    reader = SimpleNamespace(schema=Schema.from_file("schema.yml"))
    monkeypatch.setattr("spacy_oonp.running.parsing.load_pipeline", lambda name: None)
    monkeypatch.setattr("spacy_oonp.running.parsing.find_reader", lambda nlp: reader)
    monkeypatch.setattr("spacy_oonp.running.parsing.parse_records", lambda nlp, records, given: [found])
    output = run(record(patient(*DOSES)), "evaluate model gold.jsonl --given objects -o scores.json")
    assert "events predicted, objects given" in output
    assert "property Patient.name (1 given) 100.0" in output
    assert "change Patient.dose 100.0 50.0 66.7 4" in output
    assert "change_f1 66.67 95% interval" in output
    assert "include 2 facts that were given, and not predicted. Without them, fact_f1 is 0.00." in output
    assert "conll_f1" not in output and "commonest value: Patient.name" not in output
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert (scores["objects"], scores["given_facts"]["count"]) == ("given", 2)
