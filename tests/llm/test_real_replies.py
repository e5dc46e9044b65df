"""`oonp label` copes with how servers and models reply, and stops when they all fail."""

import json

import pytest

from spacy_oonp.llm.job import MAX_FAILURES
from spacy_oonp.llm.tokens import is_cut
from spacy_oonp.running.origin import note_of
from tests.components.samples import oonp
from tests.llm.stand_in import completion, serve
from tests.llm.test_label import NOTHING, SCHEMA, arguments, labelled

ANN = {"id": "p", "properties": {"name": "Ann", "age": 40}}
LINK = {"source": "p", "target": 1}
REPLY = {"objects": {"Person": [ANN], "Loan": [{"id": 1}]}, "links": {"borrower": [LINK]}}
JSON, DRAFT = json.dumps(REPLY), '{"objects": {}}'
TEXTS = [f"Ann, 40, borrowed ladder {n}." for n in range(30)]
GOOD = {
    "reasoning": f"<think>Perhaps {DRAFT}?</think>\n{JSON}",
    "only the closing tag": f"Perhaps {DRAFT}?\n</think>\n{JSON}",
    "square tags": f"[THINK]{DRAFT}[/THINK]{JSON}",
    "remarks": f"Here it is {{as asked}}:\n```JSON\n{JSON}\n```\nAnything else?",
    "chunks": [{"type": "thinking", "text": DRAFT}, {"type": "text", "text": JSON[:9]}, {"text": JSON[9:]}],
    "wrapped": {"record": REPLY},
    "extra keys": REPLY | {"note": "</think>", "links": {"borrower": [LINK | {"why": "said"}], "other": None}},
    "flat lists": {
        "objects": [{"type": "Person", "id": "p", "name": "Ann", "age": "40"}, {"type": "Loan", "id": "1"}],
        "links": [LINK | {"type": "borrower"}],
    },
}
BAD = {
    "two answers": f"{JSON} or else {DRAFT}",
    "unfinished reasoning": f"<think>Perhaps {DRAFT}",
    "links elsewhere": {"objects": REPLY["objects"], "relations": REPLY["links"]},
    "other classes": {"objects": {"people": [ANN]}},
    "nothing": None,
}


@pytest.mark.parametrize("kind", GOOD)
def test_the_answer_is_found_in_the_reply(tmp_path, kind):
    with serve(lambda _: completion(GOOD[kind])) as (url, _):
        assert oonp(*arguments(tmp_path, TEXTS[:1], url)).exit_code == 0
    record = labelled(tmp_path)[TEXTS[0]]
    assert [prop.value for prop in record.objects[0].properties.values()] == ["Ann", "40"]
    assert [(link.type, link.source, link.target) for link in record.links] == [("borrower", "o1", "o2")]


def test_null_is_an_empty_list(tmp_path):
    with serve(lambda _: completion({"objects": {"Person": [ANN], "Loan": None}, "links": None})) as (url, _):
        assert oonp(*arguments(tmp_path, TEXTS[:1], url)).exit_code == 0
    assert [obj.type for obj in labelled(tmp_path)[TEXTS[0]].objects] == ["Person"]


@pytest.mark.parametrize("kind", BAD)
def test_a_doubtful_reply_gives_no_record(tmp_path, kind):
    with serve(lambda _: completion(BAD[kind])) as (url, _):
        assert oonp(*arguments(tmp_path, TEXTS[:1], url)).exit_code == 3
    assert not labelled(tmp_path)


@pytest.mark.parametrize(
    ("part", "complaint"),
    [
        ('"json_schema"', "This server has no json_schema response_format."),
        ('"response_format"', "Unknown field: response_format"),
        ('"max_tokens"', "This model takes 'max_completion_tokens', not 'max_tokens'."),
        ('"system"', "System role not supported"),
    ],
)
def test_a_refused_form_of_request_is_changed_once(tmp_path, part, complaint):
    with serve(lambda _: completion(REPLY), lambda body: part in json.dumps(body) and complaint) as (url, requests):
        assert oonp(*arguments(tmp_path, TEXTS[:5], url, "--max-tokens", 4000, "--workers", 1)).exit_code == 0
    assert len(labelled(tmp_path)) == 5 and len(requests) <= 7
    last = requests[-1]["body"]
    assert 4000 in last.values() and "Who took it" in last["messages"][0]["content"]


@pytest.mark.parametrize(
    ("answer", "most", "remedy"),
    [
        ((400, {"error": "No."}), MAX_FAILURES, "Check --model"),
        ((200, {"error": "Upstream is down"}), MAX_FAILURES, "Upstream is down"),
        (completion("{", "length"), MAX_FAILURES, "Raise --max-tokens"),
        ((402, {}), 1, "Add credit"),
        ((429, {"error": {"code": "insufficient_quota"}}), 1, "Add credit"),
    ],
)
def test_a_run_stops_early_if_every_request_fails(tmp_path, answer, most, remedy):
    with serve(lambda _: answer) as (url, requests):
        result = oonp(*arguments(tmp_path, TEXTS, url, "--workers", 1, "--keep-going"))
    assert (result.exit_code, len(requests)) == (1, most) and remedy in result.output


def test_a_run_stops_if_the_server_breaks_down_midway(tmp_path):
    with serve(lambda text: NOTHING if text in TEXTS[:3] else (400, {})) as (url, requests):
        result = oonp(*arguments(tmp_path, TEXTS, url, "--workers", 1))
    assert (result.exit_code, len(requests)) == (1, 3 + MAX_FAILURES + 1) and "Labelled 3 documents" in result.output


def test_a_resumed_run_gets_past_documents_that_always_fail(tmp_path):
    with serve(lambda text: (400, {}) if text in TEXTS[1:20] else NOTHING) as (url, _):
        oonp(*arguments(tmp_path, TEXTS[:1], url))
        assert oonp(*arguments(tmp_path, TEXTS, url, "--resume", "--keep-going")).exit_code == 0
    assert len(labelled(tmp_path)) == 11


def test_a_document_fails_if_the_server_has_cut_its_prompt(tmp_path):
    with serve(lambda _: completion(DRAFT, tokens=2048)) as (url, _):
        result = oonp(*arguments(tmp_path, ["The hearing was put off to a later day. " * 400, "Short."], url))
    assert result.exit_code == 3 and "read only 2,048 tokens" in result.output
    assert list(labelled(tmp_path)) == ["Short."]


@pytest.mark.parametrize(
    ("opening", "text", "reported", "expected"),
    [
        ("", "张三偷了手机。" * 1000, 2050, True),
        ("", "张三偷了手机。" * 1000, 4000, False),
        ("an example " * 2000, "a text " * 300, 2048, True),
        ("an example " * 2000, "a text " * 300, 610, False),  # the opening was cached
        ("", "Name" + " " * 9000 + "." * 9000, 400, False),
        ("", "a text " * 3000, 0, False),
    ],
    ids=range(6),
)
def test_a_cut_is_told_from_a_thrifty_count(opening, text, reported, expected):
    assert is_cut([{"content": opening}, {"content": text}], text, reported) is expected


@pytest.mark.parametrize("note", ["current", "earlier", "absent"])
def test_resume_refuses_another_model(tmp_path, note):
    with serve(lambda _: NOTHING) as (url, requests):
        oonp(*arguments(tmp_path, TEXTS[:1], url))
        if note == "earlier":
            note_of(tmp_path / "out.jsonl").write_text("oonp label\n")
        elif note == "absent":
            note_of(tmp_path / "out.jsonl").unlink()
        result = oonp(*arguments(tmp_path, TEXTS[:2], url, "--resume", "--model", "other"))
        assert (result.exit_code, len(requests)) == (1, 1) and "another model" in result.output
        assert oonp(*arguments(tmp_path, TEXTS[:2], url, "--resume")).exit_code == 0


def test_resume_refuses_another_schema(tmp_path):
    with serve(lambda _: NOTHING) as (url, requests):
        oonp(*arguments(tmp_path, TEXTS[:1], url))
        command = arguments(tmp_path, TEXTS[:2], url, "--resume")
        (tmp_path / "schema.yml").write_text(SCHEMA + "  lender: {source: Person, target: Loan}\n")
        assert (oonp(*command).exit_code, len(requests)) == (1, 1)
        assert oonp(*command, "--mix-pipelines").exit_code == 0
