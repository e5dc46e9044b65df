import json
import re

import pytest
from spacy.tokens import DocBin

from spacy_oonp import make_example, read_records, score_records, write_records
from spacy_oonp.ontology.records.weak import weaken
from tests.components.samples import oonp
from tests.reading.samples import THEFT, marked, thefts

LINKS = ("suspect ann e1", "stolen bike e1", "victim bo e1")
# The model's ruler finds "bike" only.
RED_BIKE = marked(
    "The court sat today. {[Ann Lee:PERSON=ann] took a [red bike:ITEM=bike] from [Bo Diaz:PERSON=bo].}",
    *LINKS,
    e1={"status": "proven"},
)


@pytest.fixture
def evaluate(trained_path, tmp_path):
    def run(records, *options):
        write_records(tmp_path / "gold.jsonl", records)
        result = oonp("evaluate", trained_path, tmp_path / "gold.jsonl", "-o", tmp_path / "new" / "m.json", *options)
        assert result.exit_code == 0, result.output
        return result.output, json.loads((tmp_path / "new" / "m.json").read_text())

    return run


def test_the_table_the_scores_the_predictions_and_the_report_agree(evaluate, tmp_path):
    records = thefts(6)
    records[0].links = [link for link in records[0].links if link.type != "victim"]
    files = "--predictions", tmp_path / "found.jsonl", "--report", tmp_path / "report.html"
    output, scores = evaluate(records, "--given", "mentions,events", *files)
    stages = {"mentions": "given", "events": "given", "objects": "predicted"}
    intervals, commonest = scores.pop("intervals"), scores.pop("commonest")
    assert list(intervals)[:4] == ["fact_f1", "link_f1", "ont_acc", "conll_f1"]
    for name, (low, high) in intervals.items():
        assert low <= scores[name] <= high and f"interval {low:.1f} to {high:.1f}" in output
    assert scores == score_records(records, read_records(tmp_path / "found.jsonl")) | stages
    assert (scores["docs"], scores["link_r"]) == (6, 100)
    victim = scores["per_type"]["link"]["victim"]
    assert victim["p"] < 100
    assert re.search(rf"link +victim +{victim['p']:.1f} +100.0 +{victim['f1']:.1f} +{victim['support']}", output)
    status = next(row for name, row in commonest.items() if name.endswith(".status"))
    assert re.search(rf"status .* {status['f1']:.1f} +{status['value']}", output)
    assert re.search(r"object +Person +100.0", output)
    assert re.search(rf"fact_f1 +{scores['fact_f1']:.2f}", output)
    assert records[0].text in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "source", "recall"),
    [([], "predicted", 0), (["--overlap"], "predicted", 100), (["--given", "Mentions"], "given", 100)],
)
def test_a_shifted_span_counts_only_by_overlap_or_when_it_is_given(evaluate, options, source, recall):
    output, scores = evaluate([RED_BIKE], *options)
    assert scores["per_type"]["object"]["Item"]["r"] == recall
    assert f"mentions {source}, events predicted" in output


def test_weak_gold(evaluate):
    assert evaluate([weaken(record, THEFT) for record in thefts(4)])[1]["fact_f1"] == 100


def test_gold_in_a_spacy_file(trained, trained_path, tmp_path):
    docs = [make_example(trained, record).reference for record in thefts(3)]
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "gold.spacy")
    assert re.search(
        r"3 documents.*ont_acc +100.00", oonp("evaluate", trained_path, tmp_path / "gold.spacy").output, re.S
    )


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ("", [], "no records"),
        ('{"id": "a", "text": "x"}', [], "record 'a' has no gold 'objects'"),
        ('{"id": "a", "text": "x", "objects": []}', ["--given", "mentions"], "no 'mentions'"),
        (json.dumps(RED_BIKE), ["--given", "links"], "unknown stage 'links'"),
        (json.dumps(RED_BIKE), ["--output", "./gold.jsonl"], "is the input"),
        (json.dumps(RED_BIKE), ["--output", "a", "--predictions", "./a"], "two outputs"),
    ],
    ids=["empty", "no gold", "no mentions", "unknown stage", "over the gold", "over each other"],
)
def test_bad_input_gives_one_message(trained_path, tmp_path, monkeypatch, lines, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.jsonl").write_text(lines)
    result = oonp("evaluate", trained_path, "gold.jsonl", *options)
    assert result.exit_code == 1
    assert re.fullmatch(f"Error: .*{message}.*\n", result.output)
    assert (tmp_path / "gold.jsonl").read_text() == lines


def test_a_missing_model_or_file_is_named(trained_path, tmp_path):
    assert "nowhere: cannot load" in oonp("evaluate", tmp_path / "nowhere", tmp_path / "gold.jsonl").output
    assert re.match("Error: .*gold.jsonl", oonp("evaluate", trained_path, tmp_path / "gold.jsonl").output)
