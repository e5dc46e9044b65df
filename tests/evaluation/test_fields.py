"""Scores for a document's fields, for lists of values, and for values that are equal in meaning."""

import pytest

from spacy_oonp import Record, Schema, count_errors, least_certain, score_records
from spacy_oonp.evaluation.calibration import KINDS, fact_outcomes, rescore
from spacy_oonp.evaluation.commonest import score_commonest
from spacy_oonp.evaluation.metrics import Comparison
from spacy_oonp.values import add_values

pytest.importorskip("pint")

TEXT = "ACME, Inc. (Acme Inc) and Bo Diaz agree on the 18th day of April, 2001 to pay EUR 4,000, not $4,000, to Cy."
FIELDS = {
    "party": {"type": "text", "from": ["party"], "many": True},
    "day": {"type": "text", "from": ["day"], "parse": "date"},
    "fee": {"type": "text", "from": ["fee"], "parse": "money"},
    "grade": {"type": "category", "values": ["A.B", "AB"]},
}
SCHEMA = Schema.from_dict({"objects": {"Deed": {"document": True, "properties": FIELDS}}})


def row(**cells):
    return Record.from_dict({"text": TEXT, "objects": [{"id": "row", "type": "Deed", "properties": cells}]})


def read(**fields):
    """A pipeline's output, with these spans for each field. Each value has a lower score than the one before it."""
    mentions = []

    def entry(name, words):
        if name == "grade":
            return {"value": words, "score": 0.5}
        mentions.append({"start": TEXT.index(words), "end": TEXT.index(words) + len(words), "label": name})
        return {"mention": len(mentions) - 1, "score": 1 - len(mentions) / 8}

    properties = {
        name: {"values": [entry(name, one) for one in words]} if name == "party" else entry(name, words)
        for name, words in fields.items()
    }
    objects = [{"id": "d", "type": "Deed", "document": True, "properties": properties}]
    record = {"text": TEXT, "mentions": mentions, "objects": objects, "links": []}
    add_values(record, SCHEMA)
    return Record.from_dict(record)


def f1(gold, predicted, **options):
    return score_records([gold], [predicted], schema=SCHEMA, **options).get("fact_f1")


@pytest.mark.parametrize(
    ("name", "cell", "span", "wanted"),
    [
        ("day", "2001-04-18", "18th day of April, 2001", 100),
        ("day", "2001-04-19", "18th day of April, 2001", 0),
        ("day", "2001-04-18", "2001", 0),
        ("fee", "4000", "EUR 4,000", 100),
        ("fee", "€4000", "4,000", 100),
        ("fee", "€4000", "$4,000", 0),
        ("fee", {"value": "4000", "unit": "GBP"}, "EUR 4,000", 0),
        ("fee", {"value": "the fee", "aliases": ["4000"]}, "EUR 4,000", 100),
        ("party", ["Acme Inc"], ["ACME, Inc."], 100),
        ("grade", "A.B", "AB", 0),
    ],
)
def test_a_cell_is_equal_to_what_means_the_same(name, cell, span, wanted):
    assert f1(row(**{name: cell}), read(**{name: span})) == wanted


def test_each_distinct_value_of_a_list_is_one_fact():
    gold = row(party=["Acme Inc.", "acme inc", "Bo Diaz"])
    scores = score_records([gold], [read(party=["ACME, Inc.", "Acme Inc", "Cy", "Cy."])])
    assert scores["per_type"] == {
        "object": {},
        "property": {"Deed.party": {"p": 50, "r": 50, "f1": 50, "support": 2}},
        "link": {},
    }
    assert "link_f1" not in scores


def test_a_missing_cell_is_unknown_and_an_empty_one_is_none():
    found = read(party=["Cy"], grade="AB")
    assert [f1(row(grade="AB", **cell), found) for cell in ({}, {"party": []})] == [100, 66.67]


def test_annotated_fields_match_wherever_they_stand_and_a_missing_one_is_none():
    scores = score_records([read(party=["Acme Inc"])], [read(party=["ACME, Inc."], grade="AB")], schema=SCHEMA)
    assert (scores["fact_p"], scores["fact_r"], scores.get("order_acc")) == (50, 100, None)


def test_the_document_pairs_by_its_class_even_if_no_value_is_right():
    assert Comparison(row(grade="AB"), read(grade="A.B")).pairs == {"d": "row"}
    assert f1(row(party=[]), read()) is None
    assert score_records([row(grade="AB")], [], schema=SCHEMA)["per_type"]["object"] == {}


def test_a_weak_object_pairs_by_the_meaning_of_its_values():
    schema = Schema.from_dict({"objects": {"Deed": {"event": True, "properties": FIELDS}}})
    found = read(day="18th day of April, 2001")
    found.objects[0].document, found.objects[0].event = None, 1
    assert score_records([row(day="2001-04-18")], [found], schema=schema)["fact_f1"] == 100


def test_overlap_works_for_each_of_many_values_and_for_parsed_ones():
    gold, found = row(party=["Acme Inc.", "Bo Diaz"], day="2001-04-18"), read(party=["ACME", "Diaz"], day="2001")
    assert (f1(gold, found), f1(gold, found, overlap=True)) == (0, 100)


def test_each_value_has_its_own_cause():
    gold = row(party=["Acme Inc.", "Bo Diaz", "Di Eve"], day="2001-04-18", fee="4000")
    found = read(party=["Acme Inc", "Cy"], day="2001", fee="EUR 4,000")
    wanted = {"span_wrong": 2, "span_missed": 1, "not_in_text": 1, "property": 1}
    assert count_errors([(gold, found)], schema=SCHEMA) == wanted
    annotated = read(party=["Acme Inc", "Bo Diaz"])
    assert count_errors([(annotated, read(party=["Acme Inc", "Cy"]))]) == {"span_missed": 1, "span_spurious": 1}
    assert count_errors([(row(party=["Cy"]), Record(text=TEXT))], schema=SCHEMA) == {"span_missed": 1}


def test_each_value_is_calibrated_and_the_document_is_not():
    found = read(party=["ACME, Inc.", "Acme Inc", "Cy"], day="18th day of April, 2001")
    outcomes, support = fact_outcomes([row(party=["Acme Inc"], day="2001-04-18")], [found], schema=SCHEMA)
    assert sorted(outcomes["property"]) == [(0.5, True), (0.625, False), (0.875, True)]
    assert (outcomes["object"], support["object"], support["property"]) == ([], 0, 2)
    rescore(record := found.to_dict(), dict.fromkeys(KINDS, (0, 0)))
    assert {entry["score"] for entry in record["objects"][0]["properties"]["party"]["values"]} == {0.5}


def test_review_counts_each_value_and_ranks_a_document_without_any():
    doubts = least_certain([read(party=["Cy", "Bo Diaz"])] * 3 + [read(party=[])])
    assert (doubts[0].is_empty, doubts[0].facts) == (True, 0)
    assert (doubts[1].facts, doubts[1].weakest) == (2, "party(Deed) = Bo Diaz")


def test_always_giving_the_commonest_value():
    rows = [row(grade="AB", day="2001-04-18"), row(grade="AB", day="18 April 2001"), row(grade="A.B", day=None), row()]
    assert score_commonest([Comparison(gold, read(), schema=SCHEMA) for gold in rows]) == {
        "Deed.day": {"value": "2001-04-18", "f1": 80},
        "Deed.grade": {"value": "AB", "f1": 66.67},
    }
