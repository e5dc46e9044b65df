"""A very long record is trained on in parts."""

import random

import spacy

from spacy_oonp import Record, make_config, write_records
from spacy_oonp.reading.supervision.parts import whole_length
from spacy_oonp.schedule import PART_WORDS
from spacy_oonp.training.augment.layouts import vary_layout
from spacy_oonp.training.augment.swapping import Swapper
from spacy_oonp.training.corpus import make_corpus
from spacy_oonp.training.long_texts import in_parts
from spacy_oonp.weak_labels.locator import locate_records
from tests.components.samples import LANG, write_schema
from tests.reading.contracts import CONTRACT
from tests.reading.samples import THEFT_YAML, marked, thefts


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


def test_texts_stay_whole_where_links_change(tmp_path):
    write_records(data := tmp_path / "data.jsonl", thefts(2))
    changing = THEFT_YAML.replace("max_targets: 1", "changes: true")
    for schema, is_cut in ((THEFT_YAML, True), (changing, False)):
        config = make_config(data, data, lang=LANG, schema=write_schema(tmp_path, schema))
        assert config["corpora"]["train"]["parts"] == is_cut


def test_a_category_keeps_its_value_in_every_part_and_copy():
    record = marked(f"[Let:KIND] {filler(0, 1500)}")
    record["objects"] = [
        {"id": "d", "type": "C", "document": True, "properties": {"k": {"mention": 0, "value": "lease"}}}
    ]
    parts = list(in_parts([Record.from_dict(record)]))
    copies = [Swapper(parts, 1.0)(parts[0]), vary_layout(parts[0], random.Random(0))]
    assert [part.objects[0].properties["k"].value for part in parts + copies] == ["lease"] * 4


def test_a_swapped_copy_has_the_other_spellings_of_its_new_value():
    def dated(first, second):
        record = marked(f"[{first}:DATE] or [{second}:DATE]")
        signed = {"mention": 0, "aliases": [second]}
        return Record.from_dict(
            record | {"objects": [{"id": "d", "type": "C", "document": True, "properties": {"s": signed}}]}
        )

    records = [dated("3 May", "May Third"), dated("7 June", "June Seventh")]
    copies = list(map(Swapper(records, 1.0), records * 5))
    assert any(copy.text not in [record.text for record in records] for copy in copies)
    assert all(copy.objects[0].properties["s"].aliases == [copy.text.split(" or ")[1]] for copy in copies)


def test_a_lazy_corpus_drafts_the_schema_from_all_records(tmp_path):
    records = thefts(150)
    records[-1].links[0].type = "rare"
    write_records(path := tmp_path / "train.jsonl", records)
    reader = (nlp := spacy.blank(LANG)).add_pipe("oonp")
    next(make_corpus(path, ["mentions"], lazy=True)(nlp))
    assert "rare" in reader.schema.links
    assert len(reader.corpus) == 150


def test_a_lazy_corpus_gives_every_record_in_each_pass(tmp_path):
    write_records(path := tmp_path / "train.jsonl", records := thefts(6))
    corpus, nlp = make_corpus(path, ["mentions"], lazy=True), spacy.blank(LANG)
    for _ in range(2):
        assert sorted(example.text for example in corpus(nlp)) == sorted(record.text for record in records)
