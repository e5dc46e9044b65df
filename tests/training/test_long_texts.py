"""A very long record is trained on in parts."""

import spacy

from spacy_oonp import Record, write_records
from spacy_oonp.reading.supervision.parts import whole_length
from spacy_oonp.schedule import PART_WORDS
from spacy_oonp.training.corpus import make_corpus
from spacy_oonp.training.long_texts import in_parts
from spacy_oonp.weak_labels.locator import locate_records
from tests.components.samples import LANG
from tests.reading.contracts import CONTRACT
from tests.reading.samples import marked, thefts


def filler(first, count):
    return " ".join(f"Clause c{number} says little." for number in range(first, first + count))


def test_each_part_of_a_document_has_all_of_its_fields_and_no_word_is_lost():
    text = f"Acme signs. {filler(0, 1500)} The law of Utah applies. {filler(1500, 1500)} Signed by Borel."
    fields = {"party": ["Acme", "Borel"], "place": "Utah", "kind": "sale"}
    whole = Record.from_dict({"text": text, "objects": [{"id": "d", "type": "Contract", "properties": fields}]})
    parts = list(in_parts(locate_records([whole], CONTRACT)))
    assert len(parts) == 4
    assert {word for part in parts for word in part.text.split()} == set(text.split())
    for part in parts:
        assert len(part.text.split()) < 1.25 * PART_WORDS
        assert whole_length(part) == len(text)
        values = {name: part.values_of(prop) for name, prop in part.objects[0].properties.items()}
        assert values == {"party": ["Acme", "Borel"], "place": ["Utah"], "kind": ["sale"]}


def test_other_records_are_cut_into_runs_that_keep_their_links():
    markup = f"{{[Ann:PERSON=ann] stole.}} {filler(0, 1500)} {{[Ann:PERSON=ann] lost.}}"
    parts = in_parts([Record.from_dict(marked(markup, "suspect ann e1", "victim ann e2"))])
    assert [[(link.type, link.target) for link in part.links] for part in parts] == [
        [("suspect", "e1")],
        [("victim", "e2")],
    ]


def test_a_record_whose_links_change_stays_whole():
    record = marked(f"{{[Ann:PERSON=ann] stole.}} {filler(0, 1500)}", "suspect ann e1")
    record["links"][0]["since"] = 3
    assert [part.text for part in in_parts([Record.from_dict(record)])] == [record["text"]]


def test_a_lazy_corpus_gives_every_record_in_each_pass(tmp_path):
    write_records(path := tmp_path / "train.jsonl", records := thefts(6))
    corpus, nlp = make_corpus(path, ["mentions"], lazy=True), spacy.blank(LANG)
    for _ in range(2):
        assert sorted(example.text for example in corpus(nlp)) == sorted(record.text for record in records)
