import pytest

from spacy_oonp import OonpError
from spacy_oonp.ontology.records.draft import draft_schema
from tests.convert.annotations.results import from_brat

TEXT = "Ann met Bo. She paid Bo."
SPANS = ["T1\tPerson 0 3\tAnn", "T2\tPerson 8 10\tBo", "T3\tPerson 12 15\tShe", "T4\tPerson 21 23\tBo"]
RELATIONS = ["R1\tCoref Arg1:T3 Arg2:T1", "R2\tpaid Arg1:T3 Arg2:T4", "R3\tNo-rel Arg1:T2 Arg2:T3"]


def test_options_say_what_labels_mean(tmp_path):
    options = {"same_as": ["coref"], "no_relation": ["NO-REL"], "merge_equal_strings": True}
    result = from_brat(tmp_path, TEXT, *SPANS, *RELATIONS, **options)
    assert result.links == [("Ann=She", "paid", "Bo=Bo")]
    assert result.report.warnings == result.report.losses == []


def test_without_them_nothing_is_guessed_but_they_are_suggested(tmp_path):
    result = from_brat(tmp_path, TEXT, *SPANS, *RELATIONS)
    assert (len(result.objects), len(result.links)) == (4, 3)
    for warning, option in zip(
        result.report.warnings, ["--same-as 'Coref'", "--no-relation 'No-rel'", "--merge-equal-strings"], strict=True
    ):
        assert option in warning


def test_a_label_that_never_occurs_and_a_corpus_with_no_links_get_warnings(tmp_path):
    first, second = from_brat(tmp_path, TEXT, *SPANS[:3], RELATIONS[0], same_as=["Coref", "Alias"]).report.warnings
    assert first == "no relation is labelled 'Alias'. The labels are: Coref."
    assert "no links at all" in second


def test_a_label_cannot_mean_both(tmp_path):
    with pytest.raises(OonpError, match="both --same-as and --no-relation"):
        from_brat(tmp_path, TEXT, *SPANS, same_as=["x"], no_relation=["X"])


RECIPE = "Add 5 ml buffer and 5 ml cold water."
PARTS = ["T1\tAction 0 3\tAdd", "T2\tAmount 4 8\t5 ml", "T3\tReagent 9 15\tbuffer", "E1\tAction:T1 Acts-on:T3"]
MORE = ["T4\tAmount 20 24\t5 ml", "T5\tHeat 25 29\tcold", "T6\tReagent 30 35\twater"]


@pytest.mark.parametrize(
    ("ends", "option"), [("Arg1:T3 Arg2:T2", "as_property"), ("Arg1:T2 Arg2:T3", "as_property_of")]
)
def test_a_relation_becomes_a_property_and_its_value_no_object(tmp_path, ends, option):
    result = from_brat(tmp_path, RECIPE, *PARTS, f"R1\tMeasure {ends}", "#1\tNote T2\tabout", **{option: ["measure"]})
    assert result.mentions == [("Amount", "5 ml"), ("Reagent", "buffer")]
    assert result.objects == [("Reagent", "buffer"), ("Action", "Add#1")]
    assert (result.properties, result.links) == ({("buffer", "Measure"): "5 ml"}, [("Add#1", "Acts-on", "buffer")])
    spec = draft_schema(result.records).objects["Reagent"].properties["Measure"]
    assert (spec.type, spec.labels) == ("text", ["Amount"])


@pytest.mark.parametrize("merge", [False, True])
def test_events_have_such_properties_too_and_equal_values_are_one(tmp_path, merge):
    lines = ["R1\tMeasure Arg1:E1 Arg2:T2", "R2\tMeasure Arg1:E1 Arg2:T4", "R3\tMeasure Arg1:T3 Arg2:T2"]
    result = from_brat(tmp_path, RECIPE, *PARTS, MORE[0], *lines, as_property=["Measure"], merge_equal_strings=merge)
    assert result.properties == {("buffer", "Measure"): "5 ml", ("Add#1", "Measure"): "5 ml"}
    assert len(result.objects) == 2


def test_what_a_property_cannot_hold_stays_an_object_with_its_link(tmp_path):
    ends = [("T6", "T4"), ("T6", "T5"), ("T3", "E1"), ("T5", "T2")]
    lines = [f"R{n}\tMeasure Arg1:{a} Arg2:{b}" for n, (a, b) in enumerate(ends)] + ["R9\tlike Arg1:T2 Arg2:T3"]
    result = from_brat(tmp_path, RECIPE, *PARTS, *MORE, *lines, as_property=["Measure"])
    assert result.properties == {("cold", "Measure"): "5 ml", ("water", "Measure"): "5 ml"}
    assert {("water", "Measure", "cold"), ("buffer", "Measure", "Add#1"), ("5 ml", "like", "buffer")} < set(
        result.links
    )
    assert (len(result.kinds("NOTED")), result.dropped) == (2, {})
