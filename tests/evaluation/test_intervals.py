import numpy as np
import pytest
from scipy.stats import binom

from spacy_oonp import score_records
from spacy_oonp.evaluation.intervals import count_by_document, interval, resample
from spacy_oonp.evaluation.metrics import Comparison
from tests.reading.samples import thefts


def test_the_counts_add_up_to_the_scores():
    gold = thefts(12)
    found = [record.model_copy(update={"links": record.links[n % 3 :]}) for n, record in enumerate(gold)]
    scores = score_records(gold, found)
    by_document = count_by_document(map(Comparison, gold, found))
    assert interval(by_document["change_f1"]) == [0, 0]
    for name in ("fact_f1", "link_f1", "ont_acc"):
        counts = by_document[name]
        assert 100 * counts[:, 0].sum() / counts[:, 1].sum() == pytest.approx(scores[name], abs=0.01)
        low, high = interval(counts)
        assert low < scores[name] < high


def test_the_interval_of_a_share_is_the_binomial_one():
    counts = np.array([(n < 30, 1) for n in range(100)])
    assert interval(counts) == pytest.approx(binom.interval(0.95, 100, 0.3), abs=1)


def test_two_scores_are_drawn_on_the_same_documents():
    counts = np.array([(n % 7, 10) for n in range(20)])
    assert resample(counts + np.array([1, 0])) - resample(counts) == pytest.approx(10)
