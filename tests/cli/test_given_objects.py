"""A reader's real output for given objects, one of which is never mentioned, goes through the other commands."""

import json
import sqlite3
from contextlib import closing

import pytest

from spacy_oonp import Ontology
from tests.components.samples import oonp
from tests.ontology.medication import FOLDER
from tests.running.pipelines import follower

GOLD = FOLDER / "example.jsonl"
NAMES = ["ramipril", "sertraline", "aspirin"]


def run(*arguments):
    result = oonp(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    follower().to_disk(path := tmp_path_factory.mktemp("model"))
    return path


@pytest.fixture(scope="module", params=["--actions", "--no-actions"])
def parsed(request, model, tmp_path_factory):
    path = tmp_path_factory.mktemp("parsed") / "parsed.jsonl"
    run("parse", model, GOLD, "--given", "objects", "-o", path, request.param)
    return path


def test_they_are_there_from_the_outset(parsed):
    ontology = Ontology.from_dict(json.loads(parsed.read_text("utf-8")))
    assert list(map(str, ontology.at(0).objects())) == NAMES


def test_evaluate_and_its_report_say_what_was_given(model, tmp_path):
    output = run("evaluate", model, GOLD, "--given", "objects", "--report", tmp_path / "report.html")
    assert "include 6 facts that were given" in output
    assert "Given: objects" in (tmp_path / "report.html").read_text("utf-8")


def test_review_and_view(parsed, tmp_path):
    assert "Nothing was found in 1" in run("review", parsed)
    run("view", parsed, "-o", tmp_path / "page.html")


def test_a_database_has_each_under_its_name(parsed, tmp_path):
    run("export", parsed, "--to", "sqlite", "-o", tmp_path / "a.db")
    with closing(sqlite3.connect(tmp_path / "a.db")) as db:
        assert [label for (label,) in db.execute("SELECT label FROM objects ORDER BY id")] == NAMES


@pytest.mark.parametrize("tool", ["brat", "labelstudio"])
def test_a_tool_gets_those_that_are_mentioned(parsed, tmp_path, tool):
    assert "never mentions" in run("export", parsed, "--to", tool, "-o", tmp_path / tool)
