import os
import random
import runpy
import tracemalloc

import pytest

from spacy_oonp import OonpWarning, Record, Schema, read_records, score_records
from spacy_oonp.errors import RecordError
from spacy_oonp.evaluation.metrics import Comparison
from spacy_oonp.ontology.records.weak import weaken
from tests.corpora import THEFT_EN, external
from tests.evaluation.damage import damage, remove_object, renumber
from tests.ontology.samples import changed, library_record


@pytest.fixture(scope="module")
def thefts():
    return [record.to_dict() for record in read_records(THEFT_EN / "dev.jsonl")]


def score(path, value, **options):
    return score_records([library_record()], [changed(library_record(), path, value)], **options)


def test_gold_scores_100_and_nothing_scores_0(thefts):
    for predicted, wanted in ((thefts, 100), ([], 0)):
        scores = score_records(thefts, predicted)
        assert {scores[key] for key in ("fact_f1", "link_f1", "ont_acc", "ont_acc_95")} == {wanted}
        assert "mdp_acc" not in scores


def test_a_missing_link():
    scores = score("links.3", ...)  # of 5 objects, 4 values and 3 final links
    assert [scores[key] for key in ("fact_p", "fact_r", "link_f1", "ont_acc", "ont_acc_95")] == [100, 91.67, 80, 0, 100]
    assert scores["per_type"]["link"]["about"] == {"p": 100, "r": 50, "f1": 66.67, "support": 2}


def test_a_missed_assign_counts_against_order_alone():
    scores = score("objects.0.mentions", [0])
    assert (scores["order_acc"], scores["fact_f1"]) == (80, 100)


def test_a_wrong_past_counts_at_snapshots_alone():
    scores = score("links.0", ...)
    assert (scores["ont_acc"], scores["step_r"], scores["mdp_acc"]) == (100, 83.33, 0)


def test_steps_count_the_links_at_each_snapshot():
    rng, gold = random.Random(0), library_record() | {"snapshots": list(range(len(library_record()["text"])))}
    for _ in range(30):
        comparison = Comparison(Record.from_dict(gold), Record.from_dict(damage(gold, rng)))
        wanted = [(len(a & b), len(a), len(b)) for a, b in map(comparison.links_at, gold["snapshots"])]
        assert [(step.right, step.gold, step.predicted) for step in comparison.count_steps()] == wanted


@pytest.mark.parametrize("size", [1, 2500])
def test_a_long_document_needs_little_memory_whatever_the_size_of_its_objects(size):
    mentions = [{"start": 2 * i, "end": 2 * i + 1, "label": "A"} for i in range(2500)]
    objects = [{"id": str(i), "type": "A", "mentions": list(range(i, i + size))} for i in range(0, 2500, size)]
    record = Record.from_dict({"text": "a " * 2500, "mentions": mentions, "objects": objects})
    assert score_records([record], [record])["order_acc"] == 100
    tracemalloc.start()
    score_records([record], [record], overlap=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6


def test_overlap_forgives_a_boundary():
    assert [score("mentions.2.start", 22, overlap=overlap)["ont_acc"] for overlap in (False, True)] == [0, 100]


@pytest.mark.parametrize(("price", "wanted"), [({}, 100), ({"price": None}, 0), ({"price": "$9"}, 100)])
def test_in_weak_gold_missing_is_unknown_and_null_is_none(price, wanted):
    text, book = library_record()["text"], library_record()["objects"][1]
    gold = {"id": "a", "text": text, "objects": [{"id": "x", "type": "Book", "properties": {"title": "Emma"} | price}]}
    assert score_records([gold], [library_record() | {"objects": [book], "links": []}])["ont_acc"] == wanted


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize(
    ("written", "found", "wanted"),
    [
        ("Ann\r\nLee", "Ann Lee", 100),
        ("Ann\xa0Lee", "ANN  LEE", 100),
        ("moun\xad\ntain bike", "mountain bike", 100),
        ("moun-\ntain bike", "mountain bike", 100),
        ("Smith-\nJones", "Smith-Jones", 100),
        ("O’Neil’s “Emma”", "O'Neil's \"Emma\"", 100),
        ("自行\n车", "自行车", 100),
        ("o\ufb03ce cafe\u0301", "office café", 100),
        ("Ann", " Ann", 0),
        ("$3-5", "$35", 0),
        ("10²", "102", 0),
        ("Ann Lee", "Ann Lea", 0),
    ],
)
def test_values_are_equal_however_they_were_typeset(written, found, wanted, weak):
    def record(value, **more):
        obj = {"id": "x", "type": "A", "properties": {"name": value}} | more
        return {"text": written, "mentions": [{"start": 0, "end": len(written), "label": "A"}], "objects": [obj]}

    gold = record(written) if weak else record({"mention": 0}, mentions=[0])
    assert score_records([gold], [record({"mention": 0, "value": found}, mentions=[0])])["ont_acc"] == wanted


def test_overlap_forgives_the_boundary_of_a_value_that_was_tidied():
    def record(start, **value):
        obj = {"id": "x", "type": "A", "mentions": [0], "properties": {"name": {"mention": 0} | value}}
        return {"text": "a red\nbike", "mentions": [{"start": start, "end": 10, "label": "A"}], "objects": [obj]}

    assert score_records([record(0)], [record(2, value="red bike")], overlap=True)["ont_acc"] == 100


@pytest.mark.parametrize("upstream", [None, [], ["4,000"]], ids=["no mentions", "none found", "a short one"])
@pytest.mark.parametrize(
    ("value", "span", "exactly", "by_overlap"),
    [
        ("EUR 4,000", "EUR 4,000", 100, 100),
        ("EUR 4,000", "4,000", 0, 100),
        ("EUR 4,000", "paid EUR 4,000", 0, 100),
        ({"value": "four thousand", "aliases": ["eur 4,000"]}, "4,000", 0, 100),
        ("EUR 4,000", "EUR 9", 0, 0),
        ("EUR 4,000 net", "4,000", 0, 0),
    ],
)
def test_overlap_works_against_weak_gold(value, span, exactly, by_overlap, upstream):
    text = "They paid EUR 4,000, and not EUR 9."

    def mentions(words):
        return [{"start": text.index(word), "end": text.index(word) + len(word), "label": "A"} for word in words]

    gold = {"text": text, "objects": [{"id": "x", "type": "A", "properties": {"sum": value}}]}
    gold["mentions"] = None if upstream is None else mentions(upstream)
    found = {"id": "y", "type": "A", "mentions": [0], "properties": {"sum": {"mention": 0}}}
    predicted = {"text": text, "mentions": mentions([span]), "objects": [found]}
    scores = [score_records([gold], [predicted], overlap=overlap)["fact_f1"] for overlap in (False, True)]
    assert scores == [exactly, by_overlap]


def test_renumbering_leaves_scores_alone(thefts):
    rng = random.Random(0)
    predicted = [damage(data, rng) for data in thefts]
    scores = score_records(thefts, predicted)
    assert 50 < scores["fact_f1"] < 99
    assert score_records(*([renumber(data, rng) for data in side] for side in (thefts, predicted))) == scores


def test_removing_an_object_lowers_recall_and_not_precision(thefts):
    rng = random.Random(0)
    for gold in (data for data in thefts if len(data["objects"]) > 1):
        remove_object(predicted := renumber(gold, rng), rng)
        scores = score_records([gold], [predicted])
        assert scores["fact_r"] < scores["fact_p"] == 100


def test_records_pair_by_id_or_else_by_position(thefts):
    assert score_records(thefts, thefts[::-1])["ont_acc"] == 100
    unnamed = changed(library_record(), "id", ...)
    assert score_records([unnamed | {"id": 1}], [unnamed])["ont_acc"] == 100
    with pytest.raises(RecordError, match="'a' is used by two records"):
        score_records([library_record()] * 2, [])
    with pytest.raises(RecordError, match="'a' have different texts"):
        score_records([library_record()], [{"id": "a", "text": "Another."}])
    with pytest.raises(RecordError, match="'a' has the text of the prediction '1'"):
        score_records([library_record()], [unnamed])
    with pytest.warns(OonpWarning, match="such as 'a', have no prediction .* the prediction '1' has no gold"):
        assert score_records([library_record()], [{"text": "Another."}])["fact_f1"] == 0


@pytest.mark.parametrize("overlap", [False, True])
@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("name", ["theft-en/test", "theft-zh/test", "drug-zh/test", "babi/qa2-test"])
def test_agreement_with_a_reference_scorer(name, weak, overlap):
    """OONP_REFERENCE_SCORER names a Python file with a function score(gold, predicted, overlap)."""
    if not (scorer := os.environ.get("OONP_REFERENCE_SCORER")):
        pytest.skip("OONP_REFERENCE_SCORER is not set")
    path, rng = external(f"{name}.jsonl"), random.Random(f"{name} {weak} {overlap}")
    schema = Schema.from_file(path.with_name("schema.yml"))
    records = list(read_records(path))[:60]
    gold = [(weaken(record, rng.choice([schema, None])) if weak else record).to_dict() for record in records]
    predicted = [damage(record.to_dict(), rng) for record in records[1:]]
    wanted, found = (
        runpy.run_path(scorer)["score"](gold, predicted, overlap),
        score_records(gold, predicted, overlap=overlap),
    )
    assert {key: found[key] for key in wanted} == wanted
    assert 0 < wanted["ont_acc"] < 100
