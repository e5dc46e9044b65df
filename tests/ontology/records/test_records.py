import json
import re

import pytest
from hypothesis import given, settings

from spacy_oonp import Ontology, Record, score_records
from spacy_oonp.errors import RecordError
from spacy_oonp.ontology.records.conformance import violations
from spacy_oonp.ontology.records.weak import weaken
from tests.ontology.samples import ANY_JSON, changed, damaged, library_record, library_schema


def test_a_record_comes_back_as_it_went_in():
    data = library_record() | {"meta": {"id": 2**100, "none": None, "emoji": "😀"}, "source": None}
    assert Record.from_dict(data).to_dict() == data


def test_short_forms():
    record = Record.from_dict(
        {
            "Text": "a b",
            "mentions": [{"Start": "0", "end": 3.0, "label": "X", "fragments": [[0, 1], [2, 3]]}],
            "objects": [{"id": 7, "type": "X", "properties": {"a": "x", "b": None, "c": 12, "d": True}}],
        }
    ).to_dict()
    assert record["mentions"][0]["fragments"] == [{"start": 0, "end": 1}, {"start": 2, "end": 3}]
    values = {"a": {"value": "x"}, "b": {"value": None}, "c": {"value": "12"}, "d": {"value": "true"}}
    assert record["objects"] == [{"id": "7", "type": "X", "properties": values}]


@pytest.mark.parametrize(
    "own",
    [
        {"link": "https://example.org/1", "action": "dismissed", "object": {"kind": "car"}},
        {"action": [], "link": [{"href": "x"}], "mention": ["@ann"], "snapshot": 3, "texts": 2, "metas": 1},
    ],
)
def test_own_keys_that_resemble_ours_pass_through(own):
    assert Record.from_dict({"text": "a"} | own).to_dict() == {"text": "a"} | own


@pytest.mark.parametrize("data", [{"texts": "a"}, {"text": "a", "mention": [{"start": 0, "end": 1, "label": "X"}]}])
def test_a_misspelt_key_that_holds_what_ours_would_is_refused(data):
    with pytest.raises(RecordError, match="Did you mean"):
        Record.from_dict(data)


@pytest.mark.parametrize("version", ["2024-draft", "3", 2024, 1.5, 0, {"major": 1}])
def test_an_own_version_is_kept_under_another_key(version):
    assert Record.from_dict({"text": "a", "Version": version}).to_dict() == {"text": "a", "input_version": version}


def test_a_record_is_written_in_the_current_version():
    assert Record.from_dict(library_record() | {"version": 1}).to_dict()["version"] == 3


@pytest.mark.parametrize(
    ("text", "fragments", "value"),
    [("left and right lung", [[0, 4], [15, 19]], "left lung"), ("左、右肺", [[0, 1], [3, 4]], "左肺")],
)
def test_a_discontinuous_mention_says_only_its_fragments(text, fragments, value):
    mention = {"start": 0, "end": len(text), "label": "X", "fragments": fragments}
    obj = {"id": "x", "type": "X", "mentions": [0], "properties": {"name": {"mention": 0}}}
    record = Record.from_dict({"text": text, "mentions": [mention], "objects": [obj]})
    found = Ontology.from_dict(record).object("x")
    assert (record.value_of(record.objects[0].properties["name"]), found["name"], str(found)) == (value,) * 3


def test_the_whole_text_is_the_event_only_where_spans_are_absent():
    data = {"text": "abc", "objects": [{"id": "e", "type": "Visit", "event": 1}]}
    assert [(span.start, span.end) for span in Record.from_dict(data).events()] == [(0, 3)]
    with pytest.raises(RecordError, match="event 1 has no span"):
        Record.from_dict(data | {"event_spans": []})


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("text", ..., "text: this key is missing. Add it."),
        ("id", [1], "id: found [1]. It should be a string or a whole number."),
        ("id", True, "id: found True."),
        ("version", 4, "format version 4 is newer than 3. Upgrade"),
        ("version", 2024, "format version 2024 is newer than 3. Upgrade"),
        ("objects.0.properties.name.date", "3 May", "objects[0].properties.name.date: found '3 May'. Write a date"),
        ("objects.0.properties.name.date", "2020-13", "objects[0].properties.name.date: the calendar has no 2020-13"),
        ("link", [], "link: unknown key 'link'. Did you mean 'links'?"),
        ("mentions.1.end", 99, "mentions[1]: 9-99 is not a span of a text of 45 characters. Count code points"),
        ("mentions.1.end", 9, "mentions[1]: 9-9 is not a span"),
        ("mentions.1.start", -1, "mentions[1].start: found -1. It should be greater than or equal to 0."),
        ("mentions.1.text", "Emm", "mentions[1]: the offsets select 'Emma', not 'Emm'. Correct them."),
        ("mentions.1.fragments", [[0, 2]], "mentions[1].fragments: keep them inside 9-13."),
        ("event_spans.0.index", 2**63, "event_spans[0].index: found 9223372036854775808. It should be less than"),
        ("objects.2.id", "ann", "objects[2].id: the id 'ann' is used twice. Give each object its own."),
        ("objects.2.mentions", [5], "objects[2].mentions: there is no mention 5. The record has 5, counted from 0."),
        ("objects.2.mentions", [0], "objects[2].mentions: mention 0 already belongs to 'ann'."),
        ("objects.2.properties.name.mention", 7, "objects[2].properties.name: there is no mention 7."),
        ("objects.4.event", 1, "objects[4].event: event 1 has no span, or has an object already."),
        ("links.0.target", "eve", "links[0].target: no object has the id 'eve'. Add it"),
        ("links.0.until", 5, "links[0].until: 5 lies before since, 13."),
        ("links.1.since", 2024, "links[1].since: 2024 lies beyond a text of 45 characters. Give a character offset."),
        ("links.0.evidence", [9], "links[0].evidence: there is no mention 9."),
        ("snapshots.1", 46, "snapshots[1]: 46 lies beyond"),
        ("actions", [{"offset": 3, "action": "new_link", "link": 4}], "actions[0]: it names an object or link"),
        ("text", "ab\ud83d", "text: '\\ud83d' at offset 2 is half of a character (a lone surrogate). Restore or"),
        ("meta", {"a": {"\udc00": 1}}, "meta.a: '\\udc00' at offset 0 is half of a character"),
        ("meta", {"a": [float("inf")]}, "meta.a[0]: found inf, which JSON does not allow. Write null"),
        ("objects.0.properties.name", float("nan"), "objects[0].properties.name: found nan"),
        ("meta", [10**5000], "meta[0]: the number has over 100 digits. Put it in quotes."),
        ("extra", json.loads("[" * 60 + "]" * 60), "extra: it is nested over 50 levels deep. Flatten it."),
    ],
)
def test_a_fault_names_its_key_value_and_remedy(path, value, message):
    with pytest.raises(RecordError, match="^" + re.escape(f"here: {message}")):
        Record.from_dict(changed(library_record(), path, value), "here")


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(ANY_JSON | damaged(library_record() | {"meta": 1, "actions": [{"offset": 3, "action": "skip", "mention": 0}]}))
def test_any_data_gives_our_error_or_a_record_that_works_everywhere(data):
    try:
        record = Record.from_dict(data)
    except RecordError as error:
        assert str(error).encode()
        return
    assert Record.from_dict(json.loads(json.dumps(record.to_dict(), ensure_ascii=False, allow_nan=False).encode()))
    ontology = Ontology.from_dict(record)
    assert all(map(str, [ontology, ontology.at(20), *ontology.trace(), *violations(record, library_schema())]))
    assert score_records([weaken(record)], [record], overlap=True)["docs"] == 1
