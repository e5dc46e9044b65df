"""However a text is laid out, a pipeline finds the same facts, at offsets into the user's text."""

from pathlib import Path

import pytest
import spacy

from project.benchmarks.layouts import WAYS, lay_out, wrap
from spacy_oonp import Ontology, Record, parse_records
from spacy_oonp.components.words import words_of
from spacy_oonp.text.layout import LAYOUT
from tests.components.samples import scores
from tests.reading.samples import marked, thefts


@pytest.mark.parametrize("way", [way for way in WAYS if way != "Capitals"])
def test_the_facts_are_those_of_the_clean_text(from_raw_text, way):
    records = thefts(10, seed=2)
    clean = scores(from_raw_text, records, given=())["fact_f1"]
    assert scores(from_raw_text, [lay_out(record, WAYS[way]) for record in records], given=())["fact_f1"] == clean > 80


def test_capitals_are_read_in_lower_case(from_raw_text):
    records = [lay_out(record, WAYS["Capitals"]) for record in thefts(10, seed=2)]
    assert scores(from_raw_text, records, given=())["fact_f1"] > 75


def test_a_name_with_a_line_break_in_it_is_the_same_name(trained):
    record = marked("{[Ann\r\n  Lee:PERSON] took a [bike:ITEM] from [Bo\xa0Diaz:PERSON].} [Ann Lee:PERSON] left.")
    (output,) = parse_records(trained, [record], given=["mentions", "events"])
    ann, bo = Ontology(output).objects("Person")
    assert (ann["name"], bo["name"]) == ("Ann Lee", "Bo Diaz")
    assert [mention.text for mention in ann.mentions] == ["Ann\r\n  Lee", "Ann Lee"]


def test_the_words_of_a_wrapped_file_are_two_paragraphs_or_one():
    text = Path(__file__).with_name("wrapped.txt").read_text("utf-8")
    for source in (text, "".join(wrap(" ".join(text.split()), 30, "\r\n", hyphenate=True))):
        words = words_of(spacy.blank("en")(source), LAYOUT)
        assert [word.text for word in words.doc] == [token.text for token in spacy.blank("en")(" ".join(text.split()))]
        assert sum(word.is_sent_start is True for word in words.doc) <= 2
        for i, word in enumerate(words.doc):
            assert source[slice(*words.offsets(i, i + 1))].replace("-\r\n", "") == word.text


def test_a_text_of_spaces_alone_gives_an_empty_ontology(from_raw_text):
    spaces = Record.from_dict({"text": " \n ", "mentions": [{"start": 0, "end": 2, "label": "PERSON"}]})
    assert [doc._.ontology.objects() for doc in from_raw_text.pipe(["", " \n\xad", "\u200b"])] == [[], [], []]
    assert next(parse_records(from_raw_text, [spaces], given=["mentions"]))["links"] == []
