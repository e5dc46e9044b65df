"""Weak records' values are found in their texts."""

import pytest

from spacy_oonp import Record, Schema, score_records
from spacy_oonp.reading.supervision.located import LOCATED, UNFOUND
from spacy_oonp.text.search import TextSearch
from spacy_oonp.weak_labels.locator import locate_records
from tests.corpora import ROOT
from tests.reading.contracts import CONTRACT

SCHEMA = Schema.from_file(ROOT / "assets" / "theft-en" / "schema.yml")


@pytest.mark.parametrize(
    ("text", "value", "found"),
    [
        ("ANN  LEE met Ann\nLee.", "ann lee", ["ANN  LEE", "Ann\nLee"]),
        ("Joanna, Annabel and Ann's dog", "Ann", ["Ann"]),
        ("1,300 or 300.5 or 3000 or 300.", "300", ["300"]),
        ("O’Neil’s e-bike", "o'neil's ebike", ["O’Neil’s e-bike"]),
        ("被告人张三盗窃了３００元", "张 三", ["张三"]),
        ("盗窃了３００元", "300元", ["３００元"]),
        ("Rene\u0301 and René", "René", ["Rene\u0301", "René"]),
        ("a (b) c*", "(b) c*", ["(b) c*"]),
        ("anything", " ", []),
    ],
)
def test_search(text, value, found):
    assert [text[start:end] for start, end in TextSearch(text).find(value)] == found


def weak(text, things, links):
    events = [{"id": id, "type": "Event"} for id in dict.fromkeys(target for _, _, target in links)]
    objects = [{"id": id, "type": type, "properties": values} for id, (type, values) in things.items()]
    links = [dict(zip(("type", "source", "target"), link)) for link in links]
    return Record.from_dict({"id": "a", "text": text, "objects": events + objects, "links": links})


def locate(record):
    return locate_records([record], SCHEMA)[0]


def places(record, id):
    obj = next(obj for obj in record.objects if obj.id == id)
    spans = [record.mentions[i] for i in obj.mentions or ()] + [s for s in record.event_spans if s.index == obj.event]
    return [(span.start, record.text[span.start : span.end]) for span in spans]


def test_events_and_objects_of_one_name_go_where_their_clues_are():
    text = "Ann Lee is charged. Lee took a ring worth $9 from Bo. Mrs L took a ring worth $5 from Cy."
    things = {
        "ann": ("Person", {"name": {"value": "Ann Lee", "aliases": ["Mrs L"]}}),
        "cy": ("Person", {"name": "Cy"}),
        "bo": ("Person", {"name": "Bo"}),
        "cheap": ("Item", {"description": "ring", "value": "$5"}),
        "dear": ("Item", {"description": "ring", "value": "$9"}),
    }
    links = [("victim", "cy", "e2"), ("stolen", "cheap", "e2"), ("victim", "bo", "e1"), ("stolen", "dear", "e1")]
    record = weak(text, things, [*links, ("suspect", "ann", "e1"), ("suspect", "ann", "e2")])
    located = locate(record)
    assert places(located, "ann") == [(0, "Ann Lee"), (20, "Lee"), (54, "Mrs L")]
    assert places(located, "e1") == [(20, "Lee took a ring worth $9 from Bo.")]
    assert (places(located, "dear"), places(located, "cheap")) == ([(31, "ring")], [(67, "ring")])
    assert score_records([record], [located])["ont_acc"] == 100


def test_what_is_not_in_the_text_is_unknown():
    things = {"ann": ("Person", {"name": "Ann"}), "ring": ("Item", {"description": "ring", "value": "$5"})}
    located = locate(weak("A ring went missing.", things, [("suspect", "ann", "e"), ("stolen", "ring", "e")]))
    assert getattr(located, LOCATED) == ["Person"]
    assert [link.type for link in located.links] == ["stolen"]
    assert list(located.objects[1].properties) == ["description"]


def test_a_located_record_still_says_who_labelled_it():
    record = weak("A ring went missing.", {"ring": ("Item", {"description": "ring"})}, [("stolen", "ring", "e")])
    assert locate(record.model_copy(update={"meta": {"model_labelled": "m"}})).meta == {"model_labelled": "m"}


def test_a_kept_result_serves_once_and_only_for_equal_records():
    def record(text="A ring went missing."):
        return weak(text, {"ring": ("Item", {"description": "ring"})}, [("stolen", "ring", "e")])

    (kept,) = locate_records([record()], SCHEMA, keep=True)
    assert locate(record()) is kept
    assert locate(record()) is not kept
    locate_records([record()], SCHEMA, keep=True)
    assert places(locate(record("No ring.")), "ring") == [(3, "ring")]


def test_an_alias_is_as_right_as_the_value():
    gold = weak("Mrs L left.", {"p": ("Person", {"name": {"value": "Ann", "aliases": ["Mrs L"]}})}, [])
    scores = [
        score_records([gold], [weak(gold.text, {"p": ("Person", {"name": name})}, [])]) for name in ("mrs l", "L")
    ]
    assert [score["fact_f1"] for score in scores] == [100, 0]


def test_an_event_may_be_told_wherever_its_clues_are_and_one_with_none_anywhere():
    text = "A ring went missing. It rained. Police found the ring."
    record = weak(text, {"ring": ("Item", {"description": "ring"})}, [("stolen", "ring", "e")])
    record.objects.append(record.objects[0].model_copy(update={"id": "untold"}))
    located = locate(record)
    assert places(located, "e") == [(0, "A ring went missing."), (32, "Police found the ring.")]
    assert places(located, "untold") == [(0, text)]


def test_fields_are_found_by_their_meaning_and_what_is_not_found_is_unknown():
    cells = {"party": ["Acme Inc", "Nobody"], "signed": "2001-04-18", "place": "Mars", "kind": "lease"}
    text = "ACME, Inc. signs on the 18th day of April, 2001. Dated April 18, 2001."
    record = Record.from_dict({"text": text, "objects": [{"id": "d", "type": "Contract", "properties": cells}]})
    (located,) = locate_records([record], CONTRACT)
    fields = located.objects[0].properties
    assert [entry.mention is not None for entry in fields["party"].values] == [True, False]
    assert (located.value_of(fields["signed"]), fields["signed"].aliases) == (
        "18th day of April, 2001",
        ["April 18, 2001"],
    )
    assert "place" not in fields
    assert (fields["kind"].value, located.is_weak) == ("lease", False)
    assert getattr(located, UNFOUND) == ["PARTY", "PLACE"]


def test_namesakes_with_nothing_to_be_near_to_are_still_marked():
    things = {"a": ("Person", {"name": "Lee"}), "b": ("Person", {"name": {"value": "Lee", "aliases": ["Bo Lee"]}})}
    located = locate(weak("Lee met Lee.", things, []))
    assert sorted(places(located, "a") + places(located, "b")) == [(0, "Lee"), (8, "Lee")]
