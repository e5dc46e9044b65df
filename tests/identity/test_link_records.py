from itertools import product

import pytest

from spacy_oonp import OonpError, OonpWarning
from spacy_oonp.identity import KnownThing, link_records, near

pytestmark = pytest.mark.filterwarnings("ignore::spacy_oonp.OonpWarning")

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
        (["Jose\u0301 O’Neil"], ("jose", 1)),
        *[([name], (None, None)) for name in ("Aldous, Dominic", "Dominic Aldus", "Jose O'Neil")],
        (["Johnny Smith"], ("john-1", 1)),
        (["北京市第\n一医院", "医院"], ("hospital", 1)),
        *[([name], (None, None)) for name in ("Mary Richardson", "Mark", "Flat 100013", "北京市第二医院", "C++", "?")],
        (["Aldous", "Peter Aldous"], (None, None)),
    ],
)
def test_only_equal_names_match(names, match):
    assert ids([person(*names)], KNOWN) == [match]


NEAR = {
    **{"Daniela Smith": "Daniel Smith", "Andrea Wilson": "Andrew Wilson", "Frances Moore": "Francis Moore"},
    **{"Maria Fernandez": "Maria Hernandez", "Morgan James": "James Morgan", "Bank of Iceland": "Bank of Ireland"},
    **{"sodium nitrite": "sodium nitrate", "ethanol": "methanol", "Trần Văn Hưng": "Trần Văn Hùng"},
    **{"David Martins": "David Martin", "Aldous, Dominic": "Dominic Aldous", "Morgan, Tom": "Morgan Tom"},
}


@pytest.mark.parametrize(("name", "known"), NEAR.items())
def test_a_near_name_is_suggested_and_not_stored(name, known):
    with pytest.warns(OonpWarning, match=f"(?s)1 names are like a known one.*'{name}' is like '{known}' \\(K\\)"):
        assert ids([person(name)], [KnownThing("K", known)]) == [(None, None)]


def test_the_least_score_decides_what_is_suggested():
    with pytest.warns(OonpWarning, match="'Mary Richardson' is like 'Mark Richardson'"):
        assert ids([person("Mary Richardson")], KNOWN, min_score=0.7) == [(None, None)]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        *[("Smith-Jones", other, True) for other in ("Smith Jones", "SmithJones", "SMITH-\nJONES", "Smith–Jones")],
        *[("Acme, Inc.", "ACME INC", True), ("I.B.M.", "IBM", True), ("Ｗｕ", "Wu", True)],
        *[("Model 1.5", "Model 15", False), ("Flat 1-2", "Flat 12", False), ("C#", "C", False)],
    ],
)
def test_known_things_and_same_name_agree_on_what_is_equal(one, other, is_same):
    assert (ids([person(other)], [KnownThing("K", one)]) == [("K", 1)]) == is_same
    assert (len(set(ids([person(one), person(other)], same_name="Person"))) == 1) == is_same


def test_a_possessive_in_the_table_is_part_of_the_name():
    known = [KnownThing("shop", "Wendy's"), KnownThing("girl", "Wendy")]
    assert ids([person("Wendy’s"), person("Wendy")], known) == [("shop", 1), ("girl", 1)]
    assert ids([person("Wendy")], known[:1]) == [(None, None)]


def test_a_common_word_does_not_make_every_name_a_candidate(monkeypatch):
    compared = []
    monkeypatch.setattr(near, "similarity", lambda *pair: compared.append(pair) or 0)
    words = ["".join(letters) for letters in product("abcdefghijkl", repeat=3)]
    known = [KnownThing(word, f"{word}{word} Corporation") for word in words]
    assert ids([person("abcabc Corporation"), person("abcabd Corporation")], known) == [("abc", 1), (None, None)]
    assert 0 < len(compared) < 10


def test_the_class_narrows_matches():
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


def test_a_new_table_decides_again_in_the_classes_that_it_covers():
    saved = [person("Aldous", type=type, kb_id="old", kb_score=0.9) for type in ("Person", "Ship")]
    saved.append(person("Daniela", kb_id="daniel", kb_score=0.857))
    assert ids(saved, KNOWN[:1]) == [("dominic", 1), ("old", 0.9), (None, None)]


def test_one_table_can_be_applied_after_another():
    records = link_records([person("Aldous"), person("C")], KNOWN[:1])
    assert ids(records, KNOWN[1:]) == [("dominic", 1), ("c", 1)]


def test_an_object_without_mentions_goes_by_its_first_property():
    weak = {"text": "x", "objects": [{"id": "p", "type": "Person", "properties": {"name": "Aldous", "of": "C"}}]}
    assert ids([weak], KNOWN) == [("dominic", 1)]


def test_equal_names_join_only_on_request():
    records = [person("Ann Lee", "Lee"), person("ANN  LEE"), person("Ann Lee", type="Ship")]
    assert ids(records) == [(None, None)] * 3
    assert [id for id, _ in ids(records, same_name=["person"])] == ["person:ann lee", "person:ann lee", None]


@pytest.mark.parametrize("key", ["name", "title"])
def test_same_name_goes_by_the_name_property(key):
    pairs = [("IBM", "the company"), ("Shell", "the company"), ("Shell", "the oil major")]
    records = [person(*pair, type="Company", properties={key: {"mention": 0}}) for pair in pairs]
    assert [id for id, _ in ids(records, same_name="Company")] == ["company:ibm", "company:shell", "company:shell"]


def test_an_object_without_one_name_is_joined_to_no_other():
    names = [["the company"], ["The Company"], ["it"], ["该公司"], ["IBM", "Big Blue"]]
    records = [person(*texts, type="Company") for texts in names]
    records.append({"text": "x", "objects": [{"id": "c", "type": "Company", "properties": {"city": "Oslo", "a": "b"}}]})
    with pytest.warns(OonpWarning, match="6 objects are joined to no other"):
        assert ids(records, same_name="Company") == [(None, None)] * 6
    assert ids([person("IBM", "the company", type="Company")], same_name="Company") == [("company:ibm", None)]


def test_what_matches_nothing_is_reported():
    with pytest.warns(OonpWarning, match="No object is of the class 'Persn'"):
        ids([person("Ann")], same_name=["Persn"])
    with pytest.warns(OonpWarning, match="matches any of the 8 known things"):
        ids([person("Ann")], KNOWN)
