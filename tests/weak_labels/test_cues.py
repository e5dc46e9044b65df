"""Cue words are found from which texts have which events."""

import random

import spacy

from spacy_oonp import Record, Schema
from spacy_oonp.weak_labels.cues import Cues
from spacy_oonp.weak_labels.locator import locate_records

SCHEMA = Schema.from_dict(
    {
        "objects": {
            "Site": {"mentions": ["SITE"], "properties": {"name": {"type": "text"}}},
            "Damage": {"event": True, "properties": {"cause": {"type": "category", "values": ["fire", "flood"]}}},
            "Sale": {"event": True},
        },
        "links": {"site": {"source": "Site", "target": ["Damage", "Sale"]}},
    }
)
WAYS = [("burnt", "fire"), ("blazed", "fire"), ("sank", "flood"), ("sold", None)]
TOKENIZE = spacy.blank("en").make_doc


def report(number):
    """The site is named twice, and all that burns is a mill."""
    (verb, cause), chance = WAYS[number % len(WAYS)], random.Random(number)
    site, filler = "mill" if cause == "fire" else "barn", " ".join(chance.choices("bcdefg", k=3))
    event = {"type": "Damage", "properties": {"cause": cause}} if cause else {"type": "Sale"}
    objects = [{"id": "e", **event}, {"id": "s", "type": "Site", "properties": {"name": site}}]
    text = f"The {site} was {filler} then. The {site} {verb} today."
    return Record.from_dict(
        {"text": text, "objects": objects, "links": [{"type": "site", "source": "s", "target": "e"}]}
    )


def test_each_category_or_class_gets_its_words_and_no_value_or_chance_word():
    found = Cues(list(map(report, range(80))), SCHEMA, TOKENIZE).words
    assert found == {"oonp_cue:Sale": {"sold"}, "oonp_cue:fire": {"burnt", "blazed"}, "oonp_cue:flood": {"sank"}}


def test_a_few_texts_give_none():
    assert not any(Cues(list(map(report, range(6))), SCHEMA, TOKENIZE).words.values())


def test_a_cue_is_marked_and_draws_its_event_to_its_sentence():
    first, *_ = locate_records(list(map(report, range(80))), SCHEMA, TOKENIZE)
    assert [(first.text[m.start : m.end], m.label) for m in first.mentions][-1] == ("burnt", "oonp_cue:fire")
    assert [first.text[span.start : span.end] for span in first.event_spans] == ["The mill burnt today."]
