import pytest
from typer.testing import CliRunner

from spacy_oonp import read_records, write_records
from spacy_oonp.cli import app
from spacy_oonp.evaluation.review import least_certain


def record(id, person, name, link):
    return {
        "id": id,
        "text": "Ann\nLee left.",
        "mentions": [{"start": 0, "end": 7, "label": "PERSON"}],
        "objects": [
            {"id": "e1", "type": "Event", "event": 1},
            {
                "id": "p1",
                "type": "Person",
                "mentions": [0],
                "properties": {"name": {"mention": 0, "score": name}},
                "score": person,
            },
        ],
        "links": [{"type": "actor", "source": "p1", "target": "e1", "since": 7, "until": 13, "score": link}],
    }


RECORDS = [record("sure", 0.9, 1, 1), record("name", 0.7, 0.5, 0.6), {"text": "None."}, record("link", 1, 1, 0)]


def review(folder, records, *options):
    write_records(folder / "in.jsonl", records)
    return CliRunner().invoke(app, ["review", str(folder / "in.jsonl"), *options], catch_exceptions=False)


def test_documents_rank_by_expected_errors():
    assert [(doubt.ontology["id"], *doubt[1:]) for doubt in least_certain(RECORDS)] == [
        ("name", pytest.approx(1.2), 3, "name(Ann\nLee) = Ann\nLee", 0.5),
        ("link", 1, 3, "actor(Ann\nLee, Event 1)", 0),
        ("sure", pytest.approx(0.1), 3, "Person Ann\nLee", 0.9),
    ]


def test_it_lists_and_writes_the_least_certain(tmp_path):
    options = ["--limit", "2", "--output", str(tmp_path / "out.jsonl")]
    lines = [" ".join(line.split()) for line in review(tmp_path, RECORDS, *options).stdout.splitlines()]
    assert lines[2:] == [
        "name 1.20 0.00 3 0.50 name(Ann Lee) = Ann Lee",
        "link 1.00 0.00 3 0.00 actor(Ann Lee, Event 1)",
        "",
        "2 of 4 documents. Nothing was found in 1.",
    ]
    assert [found.id for found in read_records(tmp_path / "out.jsonl")] == ["name", "link"]
    corrected = (tmp_path / "out.jsonl").read_text().replace("Person", "Witness")
    (tmp_path / "out.jsonl").write_text(corrected)
    backup = tmp_path / ".oonp-backups" / "out.jsonl.1"
    assert str(backup) in review(tmp_path, RECORDS, *options).stderr and backup.read_text() == corrected


def test_a_text_in_which_little_was_found_is_not_the_safest():
    usual = [record(str(n), 0.95, 1, 1) for n in range(9)]
    unlinked = record("unlinked", 1, 1, 1) | {"links": []}
    empty = {"id": "empty", "text": "A long report of something. " * 9, "objects": []}
    assert [doubt.ontology["id"] for doubt in least_certain([*usual, unlinked, empty], 2)] == ["empty", "unlinked"]


def test_a_stored_estimate_is_dropped_once_the_scores_change():
    stored = {"oonp_doubt": {"expected_errors": 1, "missed": 7.0}}
    doubts = least_certain([record("same", 1, 1, 0) | stored, record("parsed again", 1, 1, 0.5) | stored])
    assert [doubt.missed for doubt in doubts] == [7, 0]


def test_corrected_texts_are_not_listed_again(tmp_path):
    other = record("other", 0.9, 1, 1) | {"text": "Bob\nLee left."}
    by_model = {"text": other["text"], "objects": [], "meta": {"model_labelled": "m"}}
    write_records(tmp_path / "gold.jsonl", [{"text": RECORDS[1]["text"], "objects": []}, by_model])
    printed = review(tmp_path, [RECORDS[1], other], "--skip-corrected", str(tmp_path / "gold.jsonl")).stdout
    assert "other" in printed and "1 of 1 documents" in printed


def test_records_without_scores_get_a_message(tmp_path):
    result = review(tmp_path, [record("gold", None, None, None)])
    assert result.exit_code == 1 and "has a score" in result.stderr
