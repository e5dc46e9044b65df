import os
import random
import runpy

import pytest

from spacy_oonp import Record, score_records
from spacy_oonp.evaluation.coreference import METRICS, mean_f1
from spacy_oonp.evaluation.intervals import count_by_document, interval
from spacy_oonp.evaluation.metrics import Comparison


def clustered(*clusters, type="A", length=1):
    """Each number stands for a word. A number that comes twice gives two mentions with the same offsets."""
    mentions, objects = [], []
    for n, cluster in enumerate(clusters):
        own = range(len(mentions), len(mentions) + len(cluster))
        objects.append({"id": str(n), "type": type, "mentions": list(own)})
        mentions += [{"start": 3 * word, "end": 3 * word + length, "label": "A"} for word in cluster]
    return {"text": "ab " * max(30, len(mentions)), "mentions": mentions, "objects": objects}


def random_records(rng):
    return [clustered(*(rng.sample(range(30), rng.randint(1, 6)) for _ in range(rng.randrange(7)))) for _ in range(12)]


def test_a_worked_example_in_which_classes_play_no_part():
    gold, found = clustered([0, 1, 2], [3, 4, 5, 6]), clustered([0, 1], [2, 3], [5, 6, 7, 8], type="B")
    scores = score_records([gold], [found])
    # B-cubed has a recall of (5/3 + 5/4) / 7 and a precision of 4/8. CEAF-e aligns 4/5 + 1/2, of 2 and 3 clusters.
    assert [scores[name] for name in METRICS] == [45.82, 40, 45.45, 52, 80]


def test_overlap_forgives_boundaries():
    gold, found = clustered([0, 1]), clustered([0, 1], length=2)
    assert [score_records([gold], [found], overlap=overlap)["conll_f1"] for overlap in (False, True)] == [0, 100]


def test_weak_gold_adds_nothing():
    found = clustered([0, 1])
    weak = {"text": found["text"], "objects": [{"id": "x", "type": "A", "properties": {"name": "ab"}}]}
    assert not METRICS.keys() & score_records([weak], [found]).keys()
    assert score_records([weak, found], [found, found])["conll_f1"] == 100


def test_many_clusters_in_one_text():
    record = clustered(*([word, word + 1] for word in range(0, 6000, 2)))
    assert score_records([record], [record])["conll_f1"] == 100


def test_the_counts_by_document_give_the_scores_and_their_intervals():
    rng = random.Random(0)
    gold, found = ([*map(Record.from_dict, random_records(rng))] for _ in range(2))
    scores, counts = score_records(gold, found), count_by_document(map(Comparison, gold, found))
    for name in METRICS:
        assert mean_f1(counts[name].sum(0)) == pytest.approx(scores[name], abs=0.01)
        low, high = interval(counts[name])
        assert low < scores[name] < high


def test_agreement_with_a_reference_scorer():
    """OONP_COREF_SCORER names a Python file with the functions clusters(record) and score(pairs of clusters)."""
    if not (path := os.environ.get("OONP_COREF_SCORER")):
        pytest.skip("OONP_COREF_SCORER is not set")
    scorer, rng = runpy.run_path(path), random.Random(0)
    for _ in range(10):
        gold, found = random_records(rng), random_records(rng)
        wanted = scorer["score"]([tuple(map(scorer["clusters"], pair)) for pair in zip(gold, found)])
        scores = score_records(gold, found)
        assert {name: scores[name] for name in METRICS} == wanted
