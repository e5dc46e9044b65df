import pytest

from spacy_oonp import OonpError, OonpWarning
from spacy_oonp.identity import KnownThing, link_records

pytestmark = pytest.mark.filterwarnings("ignore:No object without an id")

KNOWN = [
    KnownThing("dominic", "Dominic Aldous", ["Aldous", "The Ferret"], "person"),
    KnownThing("mark", "Mark Richardson"),
    KnownThing("jose", "José O'Neil"),
    KnownThing("john-1", "John Smith", ["Johnny Smith"]),
    KnownThing("john-2", "John Smith"),
    KnownThing("flat", "Flat 100012"),
    KnownThing("hospital", "北京市第一医院"),
    KnownThing("c", "C"),
]


def person(*names, type="Person", **keys):
    text = " / ".join(names)
    mentions = [{"start": text.rindex(name), "end": text.rindex(name) + len(name), "label": "P"} for name in names]
    objects = [{"id": "p", "type": type, "mentions": list(range(len(names))), **keys}]
    return {"text": text, "mentions": mentions, "objects": objects}


def ids(records, *known, **options):
    return [
        (obj.get("kb_id"), obj.get("kb_score"))
        for r in link_records(records, *known, **options)
        for obj in r["objects"]
    ]


@pytest.mark.parametrize(
    ("names", "match"),
    [
        (["Dominic Aldous", "he"], ("dominic", 1)),
        (["DOMINIC\xa0\n Aldous’s"], ("dominic", 1)),
        (["Dominic Al-\ndous"], ("dominic", 1)),
        (["the ferret"], ("dominic", 1)),
        (["Aldous, Dominic"], ("dominic", 0.9)),
        (["Dominic Aldus"], ("dominic", 0.833)),
        (["Jose O’Neil"], ("jose", 1)),
        (["Johnny Smith"], ("john-1", 1)),
        (["北京市第\n一医院", "医院"], ("hospital", 1)),
        *[([name], (None, None)) for name in ("Mary Richardson", "Mark", "Flat 100013", "北京市第二医院", "C++", "?")],
        (["Aldous", "Peter Aldous"], (None, None)),
    ],
)
def test_names_match_with_a_score(names, match):
    assert ids([person(*names)], KNOWN) == [match]


def test_the_least_score_and_the_class_narrow_matches():
    assert ids([person("Dominic Aldus")], KNOWN, min_score=1) == [(None, None)]
    assert ids([person("Aldous", type="Ship"), person("Aldous")], KNOWN) == [(None, None), ("dominic", 1)]
    with pytest.raises(OonpError, match="at most 1"):
        ids([], KNOWN, min_score=90)


@pytest.mark.parametrize("names", [["John Smith"], ["Mark Richardson", "The Ferret"]])
def test_two_that_fit_alike_stay_unmatched(names):
    with pytest.warns(OonpWarning, match="1 objects stay unmatched, since several known things fit alike"):
        assert ids([person(*names)], KNOWN, same_name=["Person"]) == [(None, None)]


def test_an_id_from_upstream_stays_and_the_input_is_not_changed():
    linked, plain = person("Aldous"), person("Aldous")
    linked["mentions"][0]["kb_id"] = "Q9"
    assert ids([person("Aldous", kb_id="Q1"), linked, plain], KNOWN) == [("Q1", None), ("Q9", None), ("dominic", 1)]
    assert plain == person("Aldous")


def test_an_object_without_mentions_goes_by_its_first_property():
    weak = {"text": "x", "objects": [{"id": "p", "type": "Person", "properties": {"name": "Aldous", "of": "C"}}]}
    assert ids([weak], KNOWN) == [("dominic", 1)]


def test_equal_names_join_only_on_request():
    records = [person("Ann Lee", "Lee"), person("ANN  LEE"), person("Ann Lee", type="Ship")]
    assert ids(records) == [(None, None)] * 3
    assert [id for id, _ in ids(records, same_name=["person"])] == ["person:ann lee", "person:ann lee", None]


def test_what_matches_nothing_is_reported():
    with pytest.warns(OonpWarning, match="No object is of the class 'Persn'"):
        ids([person("Ann")], same_name=["Persn"])
    with pytest.warns(OonpWarning, match="matches any of the 8 known things"):
        ids([person("Ann")], KNOWN)
