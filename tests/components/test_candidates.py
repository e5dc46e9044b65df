"""Our span finder offers the reader its faint spans, unless another component has changed what it found."""

import spacy
from spacy.tokens import Doc

from spacy_oonp.components.candidates import Candidate, write_spans
from spacy_oonp.components.sources import Sources
from spacy_oonp.reading.spans import is_faint
from tests.components.samples import LANG

SOURCES = Sources(("ents",), "events", group_events_by_id=False)


def found():
    doc = spacy.blank(LANG)("Ann met Bo and Cy")
    candidates = [Candidate(0, 3, "PERSON", 0.9), Candidate(8, 10, "PERSON", 0.1, is_faint=True)]
    write_spans(doc, "ents", [doc.char_span(0, 3, "PERSON")], candidates)
    return doc


def read(doc):
    return [(doc.text[s["start"] : s["end"]], is_faint(s)) for s in SOURCES.with_candidates(doc, SOURCES.mentions(doc))]


def test_only_the_reader_sees_faint_spans_also_after_saving():
    doc = found()
    assert [span.text for span in doc.ents] == ["Ann"]
    assert read(doc) == read(Doc(doc.vocab).from_bytes(doc.to_bytes())) == [("Ann", False), ("Bo", True)]


def test_spans_that_the_user_has_changed_are_taken_as_they_are():
    doc = found()
    doc.ents = [doc.char_span(15, 17, "PERSON")]
    assert read(doc) == [("Cy", False)]


def test_beside_a_base_the_reader_trains_on_our_guesses_and_not_on_gold():
    doc = found()
    doc.spans["mentions"] = [doc.char_span(15, 17, "PERSON")]
    sources = Sources(("ents", "mentions"), "events", group_events_by_id=False)
    mentions, _ = sources.guessed(doc, {"mentions": [Candidate(4, 7, "VERB", 0.6)]}, sources.mentions(doc), [])
    assert [doc.text[span["start"] : span["end"]] for span in mentions] == ["Ann", "met"]
