"""Weak records, which give values and no spans, in the viewer and in the report."""

import pytest

from spacy_oonp import Record, Schema, weaken
from spacy_oonp.viewer import render_page, render_report
from tests.viewer import samples
from tests.viewer.looking import caption, texts

SCHEMA = {
    "objects": {
        "Case": {
            "event": True,
            "properties": {
                "outcome": {"type": "category", "values": ["upheld"]},
                "damages": {"type": "text", "from": ["MONEY"]},
            },
        },
        "Person": {
            "mentions": ["PERSON"],
            "properties": {"born": {"type": "text", "from": ["DATE"]}, "name": {"type": "text"}},
        },
    },
    "links": {"applicant": {"source": "Person", "target": "Case"}},
}


def cases():
    people = {"ann": {"born": "1970", "name": "Ann Lee"}, "lee": {"name": "Lee"}, "bo": {"name": "Bo"}}
    return {
        "text": "ANN\nLEE, born in 1970, won EUR 40. So did Lee.",
        "objects": [
            {"id": "c1", "type": "Case", "properties": {"outcome": "upheld", "damages": "EUR 40"}},
            {"id": "c2", "type": "Case", "properties": {"outcome": "upheld"}},
            *({"id": id, "type": "Person", "properties": properties} for id, properties in people.items()),
        ],
        "links": [
            {"type": "applicant", "source": a, "target": b} for a, b in [("ann", "c1"), ("lee", "c2"), ("bo", "c2")]
        ],
    }


@pytest.mark.parametrize("schema", [None, Schema.from_dict(SCHEMA)], ids=["inferred", "declared"])
def test_values_are_marked_and_events_list_their_participants(show, schema):
    page = show(render_page([cases()], schema=schema))
    assert texts(page, ".mention") == ["ANN\nLEE", "1970", "EUR 40", "Lee"]
    assert texts(page, ".mention.value") == ["1970", "EUR 40"]
    assert texts(page, ".row.head .name") == ["Case 1", "Case 2", "Ann Lee", "Lee", "Bo"]
    assert texts(page, ".card:has-text('Case 2') .link .name") == ["Lee", "Bo not in the text"]
    page.click(".node:has-text('Case 1')")
    assert texts(page, ".evidence") == ["ANN\nLEE", "EUR 40"]
    page.click(".mention:text-is('Lee')")
    assert texts(page, ".row.current .name") == ["Lee"]


def test_an_absent_value_stands_out_and_a_category_does_not(show):
    page = show(render_page([cases(), samples.weak()], schema=Schema.from_dict(SCHEMA)))
    assert texts(page, "#summary .absent-value") == ["1 value not in the text"]
    assert texts(page, ".row.property:has(.absent-value)") == ["nameBo not in the text"]
    assert texts(page, ".node.lacking b") == ["Bo"]
    assert ["not in the text" in entry for entry in page.locator("#document option").all_text_contents()] == [
        True,
        False,
    ]
    page.click(".node.lacking")
    assert "This value is not in the text." in caption(page)


def test_each_object_of_one_name_can_be_reached_from_the_text(show):
    twins = [{"id": id, "type": "Person", "properties": {"name": "Ann"}} for id in "ab"]
    page = show(render_page([{"text": "Ann met her namesake.", "objects": twins}]))
    for id in "ab":
        page.click(".mention")
        assert texts(page, ".card:has(.current) .id") == [id]


def named_thefts(*passages, **events):
    record = samples.two_thefts(*passages, **events)
    for obj in record["objects"][-2:]:
        obj["properties"] = {"name": {"mention": obj["mentions"][0]}}
    return record


def test_a_passage_takes_no_number_from_an_event_that_is_not_tied_to_it(show):
    page = show(render_page([weaken(Record.from_dict(named_thefts(samples.BIKE, samples.SAW)))]))
    assert page.locator(".badge").evaluate_all("all => all.map(badge => badge.dataset.name)") == ["Passage"] * 2
    assert texts(page, ".owned") == ["bike", "saw"] and texts(page, ".stacked") == []


def test_the_report_gives_causes_and_one_name_to_each_event(show):
    gold = weaken(Record.from_dict(named_thefts(samples.BIKE, samples.SAW)))
    gold.mentions = gold.event_spans = None
    predicted = named_thefts("The court sat.", samples.BIKE, bike="e2", saw="e2")
    predicted["mentions"][1]["start"] -= len("a ")
    page = show(render_report([(gold, predicted)]))
    assert texts(page, "#errors h3") == ["Wrong span boundary or label upstream"]
    assert texts(page, "#gold-text .mention") == ["bike", "saw"] and texts(page, ".text .differs") == []
    names = {side: texts(page, f"#{side}-records .group:first-of-type .head .name") for side in ("gold", "predicted")}
    assert names == {"gold": ["Event 1", "Event 2"], "predicted": ["Event 3", "Event 1"]}
