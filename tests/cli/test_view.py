import json
import re

import pytest
from typer.testing import CliRunner

from spacy_oonp.cli import app
from tests.viewer import samples

LINES = "".join(json.dumps({"id": id, "text": f"文 {id}"}, ensure_ascii=False) + "\n" for id in ("a", 2, "c"))


@pytest.fixture
def view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, content=LINES, output="out/page.html"):
        (tmp_path / "records.jsonl").write_bytes(content.encode())
        return CliRunner().invoke(app, ["view", "records.jsonl", "--output", output, *options])

    return run


def html(folder):
    return (folder / "out" / "page.html").read_text(encoding="utf-8")


def shown(folder, key="text"):
    return [doc[key] for doc in json.loads(re.search('application/json">(.*)</script>', html(folder))[1])["documents"]]


@pytest.mark.parametrize("content", [LINES, "\ufeff" + LINES.replace("\n", "\r\n\r\n")])
def test_it_writes_every_document(view, tmp_path, content):
    assert view(content=content).output == "Wrote 3 documents to out/page.html\n"
    assert shown(tmp_path) == ["文 a", "文 2", "文 c"]


def test_it_chooses_by_id(view, tmp_path):
    assert view("--id", "c", "--id", "2").exit_code == 0
    assert shown(tmp_path) == ["文 2", "文 c"]


def test_it_says_when_the_limit_leaves_documents_out(view, tmp_path):
    assert "Warning" not in view("--limit", "3").output
    assert "holds only the first" not in html(tmp_path)
    assert "more documents than the 2 shown" in view("--limit", "2").output
    assert shown(tmp_path) == ["文 a", "文 2"]
    assert "holds only the first 2 of the documents" in html(tmp_path)


def test_a_schema_adds_parsed_values(view, tmp_path):
    pytest.importorskip("babel")
    properties = "{value: {type: text, from: [MONEY], parse: money}}"
    schema = f"currency: USD\nobjects:\n  Item:\n    mentions: [ITEM]\n    properties: {properties}"
    (tmp_path / "schema.yml").write_text(schema)
    assert view("--schema", "schema.yml", content=json.dumps(samples.theft())).exit_code == 0
    value = shown(tmp_path, "objects")[0][2]["properties"]["value"]
    assert (value["value"], value["number"], value["unit"]) == ("$90", 90, "USD")


def test_a_selection_is_ranked_as_review_ranks_the_whole_file(view, tmp_path):
    empty = {"id": "empty", "text": "A long report of something. " * 9, "objects": []}
    content = "\n".join(map(json.dumps, [*(samples.theft() | {"id": str(n)} for n in range(9)), empty]))
    view(content=content)
    doubts = shown(tmp_path, "doubt")
    view("--id", "0", "--id", "empty", content=content)
    assert shown(tmp_path, "doubt") == [doubts[0], doubts[-1]]
    CliRunner().invoke(app, ["review", "records.jsonl", "--limit", "2", "--output", "doubtful.jsonl"])
    view(content=(tmp_path / "doubtful.jsonl").read_text())
    assert shown(tmp_path, "doubt") == [doubts[-1], doubts[0]]


@pytest.mark.parametrize(
    ("options", "content", "message"),
    [
        (["--id", "z"], LINES, "no record has the id 'z'"),
        ([], "\n", "holds no records"),
        ([], LINES + "{", "records.jsonl, line 4: not valid JSON"),
    ],
)
def test_bad_input_gets_one_message_and_no_page(view, tmp_path, options, content, message):
    result = view(*options, content=content)
    assert result.exit_code == 1 and message in result.output
    assert not (tmp_path / "out").exists()


def test_it_never_writes_over_the_records(view, tmp_path):
    assert "is the input" in view(output="records.jsonl").output
    assert (tmp_path / "records.jsonl").read_text(encoding="utf-8") == LINES
