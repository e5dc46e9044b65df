"""Histories and given objects in calibration, review and the list of errors."""

import pytest

from spacy_oonp import Record, least_certain
from spacy_oonp.errors import RecordError
from spacy_oonp.evaluation.calibration import KINDS, fact_outcomes, rescore
from spacy_oonp.evaluation.diagnosis import diagnose
from tests.evaluation.histories import DOSES, patient, record


def scored(*entries):
    """A given patient, whose entries have the scores 0.9, 0.8 and so on."""
    obj = patient(*entries, given=True, mentions=[0])
    for n, entry in enumerate(obj["properties"]["dose"]["history"]):
        entry["score"] = (9 - n) / 10
    return Record.from_dict(record(obj, spans=["Ann", "5 mg"], version=3))


def test_each_entry_is_judged_and_what_was_given_is_passed_over():
    outcomes, support = fact_outcomes([record(patient(*DOSES))], [scored(DOSES[0], ("9 mg", 32))])
    assert outcomes == {kind: [] for kind in KINDS} | {"change": [(0.9, True), (0.8, False)]}
    assert support == dict.fromkeys(KINDS, 0) | {"change": 3}
    assert not any(fact_outcomes([record(patient(*DOSES))], [scored()])[0].values())


def test_against_a_final_value_only_the_last_entry_is_judged():
    gold = record({"id": "p", "type": "Patient", "properties": {"name": "Ann", "dose": "10 mg"}})
    outcomes, support = fact_outcomes([gold], [scored(DOSES[0], ("10 mg", 32))])
    assert (outcomes["change"], outcomes["property"], support["change"]) == ([(0.8, True)], [], 1)


def test_a_history_without_scores_is_refused():
    with pytest.raises(RecordError, match=r"a Patient\.dose has no score"):
        fact_outcomes([record(patient(*DOSES))], [record(patient(*DOSES))])


@pytest.mark.parametrize(("curve", "wanted"), [({"change": [0, 1]}, [0.731, 0.731]), ({}, [0.9, 0.8])])
def test_the_value_at_the_end_keeps_the_score_of_its_entry(curve, wanted):
    found = scored(DOSES[0], ("10 mg", 32)).to_dict() | {"links": []}
    rescore(found, {kind: [0, -1] for kind in KINDS if kind != "change"} | curve)
    name, dose = found["objects"][0]["properties"].values()
    assert [entry["score"] for entry in dose["history"]] == wanted
    assert (dose["score"], name) == (wanted[-1], {"value": "Ann"})


def test_review_counts_each_change_once_and_ranks_a_text_without_any():
    (doubt,) = least_certain([scored(DOSES[0], ("10 mg", 32))])
    assert (doubt.facts, doubt.expected_errors) == (2, pytest.approx(0.3))
    assert least_certain([scored(*DOSES)])[0].weakest == "dose(Ann) = (unnamed) from 47"
    (doubt,) = least_certain([scored(), record(patient()), record(patient(*DOSES))])
    assert doubt.is_empty


@pytest.mark.parametrize("annotated", [False, True])
def test_wrong_and_missed_changes_have_a_stage_and_a_time(annotated):
    gold = record(patient(*DOSES))
    if annotated:
        entries = ({"mention": 1}, 15, 32), ({"mention": 2}, 32, 47), DOSES[2]
        gold = record(patient(*entries, name={"mention": 0}, mentions=[0]), spans=["Ann", "5 mg", "10 mg"])
    errors = diagnose(Record.from_dict(gold), scored(("5 mg", 32, 50)))
    assert [(e.stage, e.missing, e.fact.value, e.offset) for e in errors] == [
        ("span_missed", True, "10 mg", 32),
        ("change", True, None, 47),
        ("change_time", True, "5 mg", 15),
        ("change_time", False, "5 mg", 32),
    ]
    (error,) = diagnose(scored(("5 mg", 15)), scored(("5 mg", 15, 40)))[1:]
    assert (error.stage, error.missing, error.fact.value, error.offset) == ("change_end", False, "5 mg", 40)


def test_the_changes_of_a_wrong_object_have_its_stage():
    found = record(patient(("5 mg", 15, 59), id="x", name="It", mentions=[0], score=0.5), spans=["It"])
    errors = diagnose(Record.from_dict(record(patient(*DOSES))), Record.from_dict(found))
    assert {(error.stage, error.fact.subject) for error in errors} == {("span_missed", "p"), ("unlisted", "x")}
