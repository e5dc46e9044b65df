"""`oonp_events` in its three modes."""

from itertools import pairwise

import numpy as np
import pytest
import spacy

from spacy_oonp import OonpError, Record, make_example
from spacy_oonp.errors import ModelError, TrainingError
from spacy_oonp.reading.passages import PassageDecoder
from tests.components.samples import fit
from tests.reading.samples import PEOPLE, marked, thefts


def finder(lang="xx", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("oonp_events", config=config)
    return nlp


def events(doc, key="events"):
    return [span.text for span in doc.spans[key]]


def gold(record):
    return [record.text[span.start : span.end] for span in record.event_spans]


def two_in_one_sentence(a, b):
    return Record.from_dict(marked(f"The court sat today. {{{a} took an old drill,}} {{whereupon {b} took a ring.}}"))


@pytest.fixture(scope="module")
def tagger():
    records = thefts(32) + [two_in_one_sentence(*pair) for pair in pairwise(PEOPLE)]
    nlp = finder()
    fit(nlp, [*records[::2], *records[1::2], {"text": ""}], steps=40, size=8, name="oonp_events", given=())
    return nlp


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("One.\nStill one.\n\nTwo.", ["One.\nStill one.", "Two."]),
        ("\n\n One.\r\n \r\n\r\n\tTwo.\r\n\r\n", ["One.", "Two."]),
        ("One.", ["One."]),
        (" \n", []),
        ("", []),
    ],
)
def test_by_paragraph(text, wanted):
    assert events(finder(mode="paragraph")(text)) == wanted


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", "Counts:\n1. A ring of\n2.5 grams.\r\n  (2) A bike.\n", ["1. A ring of\n2.5 grams.", "(2) A bike."]),
        ("zh", "查明：\n1、盗车。\n2．盗表。", ["1、盗车。", "2．盗表。"]),
        ("en", "No numbers here.", ["No numbers here."]),
    ],
)
def test_by_numbered_counts(lang, text, wanted):
    assert events(finder(lang, mode="pattern")(text)) == wanted


def test_a_pattern_and_key_of_your_own_are_saved(tmp_path):
    finder(mode="pattern", pattern=r"Count \w+:", spans_key="counts").to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Charges. Count one: a bike. Count two: a ring.")
    assert events(doc, "counts") == ["Count one: a bike.", "Count two: a ring."]


def test_a_faulty_pattern_is_named():
    with pytest.raises(OonpError, match=r"'\(' is not a regular expression"):
        finder(mode="pattern", pattern="(")


def test_it_learns_what_is_outside_and_where_events_start_also_inside_a_sentence(tagger):
    records = [*thefts(10, seed=1), two_in_one_sentence("Bo Diaz", "Ann Lee")]
    assert [events(tagger(record.text)) for record in records] == list(map(gold, records))
    assert tagger.evaluate([make_example(tagger, record) for record in records])["oonp_events_f"] == 1


def test_batched_and_reloaded_output_is_the_same(tagger, tmp_path):
    texts = ["", *(record.text for record in thefts(5, seed=2)), " ", "word " * 200, ""]
    tagger.to_disk(tmp_path)
    assert list(map(events, spacy.load(tmp_path).pipe(texts))) == [events(tagger(text)) for text in texts]
    (tmp_path / "oonp_events" / "model").write_bytes(b"")
    with pytest.raises(ModelError, match="truncated"):
        spacy.load(tmp_path)


def test_it_says_when_it_is_untrained_or_has_nothing_to_learn():
    with pytest.raises(TrainingError, match=r"untrained.*'paragraph'"):
        finder()("Text.")
    with pytest.raises(TrainingError, match="No example has events"):
        fit(finder(), [{"text": "Text."}], steps=1, name="oonp_events")


@pytest.mark.parametrize(("inside", "wanted"), [([0.01, 0.1, 0.3], [(2, 6, "")]), ([0.04, 0.001, 0.002], [(0, 2, "")])])
def test_faint_signs_are_no_event_but_are_offered_to_the_reader(inside, wanted):
    nlp = finder()
    fit(nlp, [{"text": "One.", "event_spans": [{"index": 1, "start": 0, "end": 4}]}], steps=0, name="oonp_events")
    decoder, cuts = PassageDecoder(nlp.get_pipe("oonp_events").cfg), [0, 2, 4, 6]
    scores = np.array([[1 - share, share, 0] for share in inside])
    assert decoder.events(cuts, scores) == []
    assert decoder.anchors(cuts, scores, []) == wanted
