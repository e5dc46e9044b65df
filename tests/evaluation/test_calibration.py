import random

import pytest

from spacy_oonp.evaluation.calibration import KINDS, Outcome, fit_curve, rescore


def through(curve, *scores):
    record = {"objects": [], "links": [{"score": score} for score in scores]}
    rescore(record, dict.fromkeys(KINDS, curve))
    return [link["score"] for link in record["links"]]


def test_scores_that_are_too_sure_become_the_share_that_is_right():
    chance = random.Random(0)
    shares = {0.6: 0.55, 0.99: 0.9, 1.0: 0.98}
    outcomes = [Outcome(score, chance.random() < share) for score, share in shares.items() for _ in range(2000)]
    assert through(fit_curve(outcomes), *shares) == pytest.approx(list(shares.values()), abs=0.02)


def test_with_no_outcomes_scores_stay():
    assert through(fit_curve([]), 0.2, 0.5, 0.9) == [0.2, 0.5, 0.9]


@pytest.mark.parametrize("right", [(True, True), (False, False), (True, False)])
def test_the_order_of_scores_is_kept(right):
    curve = fit_curve([Outcome(0.1, right[0]), Outcome(0.9, right[1])] * 50)
    low, high = through(curve, 0.1, 0.9)
    assert 0 <= low < high <= 1


def test_each_kind_has_its_own_curve_and_a_fact_without_a_score_gets_none():
    record = {"objects": [{"score": 0.5, "properties": {"a": {"score": 0.5}, "b": {}}}], "links": [{"score": 0.5}]}
    rescore(record, {"object": [1, 1], "event": [1, 0], "property": [1, 0], "link": [1, -1]})
    assert record == {
        "objects": [{"score": 0.731, "properties": {"a": {"score": 0.5}, "b": {}}}],
        "links": [{"score": 0.269}],
    }
