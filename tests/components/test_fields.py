"""A document's fields are learnt from a sheet's cells, and chosen among all of its spans."""

import pytest
import spacy

from spacy_oonp import OonpWarning, Record, parse_records, score_records
from spacy_oonp.neural.features.headings import headings
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.weak_labels.locator import locate_records
from tests.cli.training import train
from tests.components.samples import LANG, write_schema
from tests.reading.contracts import CONTRACT, CONTRACT_YAML, contracts
from tests.reading.samples import document_of, marked, replay, token_starts


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    return train(tmp_path_factory.mktemp("fields"), steps=160, records=contracts(80), schema=CONTRACT_YAML)


def test_unseen_texts_get_their_fields(nlp):
    unseen = contracts(10, seed=1)
    found = list(parse_records(nlp, unseen))
    assert score_records(unseen, found, schema=CONTRACT)["fact_f1"] > 90
    for record in found:
        (obj,) = record["objects"]
        assert obj["document"]
        assert list(obj["properties"]) == ["party", "signed", "place", "kind"]


def test_an_empty_text_has_its_object_and_no_values(nlp, tmp_path):
    untrained = spacy.blank(LANG)
    untrained.add_pipe("oonp", config={"schema": str(write_schema(tmp_path, CONTRACT_YAML))})
    with pytest.warns(OonpWarning, match="untrained"):
        docs = [nlp(""), untrained("")]
    for doc in docs:
        (contract,) = doc._.ontology.objects()
        assert contract.properties == {"party": [], "signed": None, "place": None, "kind": None}


def test_a_text_far_longer_than_any_in_training_gets_a_warning(nlp):
    with pytest.warns(OonpWarning, match="times as long as any"):
        nlp(" ".join(record.text for record in contracts(8)))


def test_a_value_is_within_reach_however_far_down_and_one_of_many_is_listed_once():
    record = marked("[Acme:PARTY] " + "[Ohio:PLACE] " * 200 + "[ACME:PARTY] [Borel:PARTY] [Utah:PLACE]")
    fields = {"party": [{"mention": 0, "aliases": ["ACME"]}, {"mention": 202}], "place": {"mention": 203}}
    record["objects"] = [{"id": "d", "type": "Contract", "document": True, "properties": fields}]
    (found,) = map(Record.from_dict, replay([record], CONTRACT))
    values = {name: found.values_of(prop) for name, prop in found.objects[0].properties.items()}
    assert values == {"party": ["Acme", "Borel"], "signed": [], "place": ["Utah"], "kind": []}


def test_a_span_knows_its_heading_and_how_its_paragraph_begins():
    (record,) = locate_records(contracts(1, seed=2), CONTRACT)
    document, starts = document_of(record, ActionSpace(CONTRACT)), [*token_starts(record.text), None]
    found = {
        document.text_of(span): [record.text[starts[first] : starts[first + size]].strip() for first, size in pair]
        for span, pair in zip(document.spans, headings(document, 3))
        if span.label == "PLACE"
    }
    ((place, around),) = found.items()
    assert place in record.text
    assert around == ["Law", "The law of"]


def test_a_sheet_of_categories_alone_needs_no_spans(tmp_path):
    records = contracts(40)
    for obj in (obj for record in records for obj in record.objects):
        obj.properties, obj.document = {"kind": obj.properties["kind"]}, True
    schema = "objects: {Contract: {document: true, properties: {kind: {type: category, values: [lease, sale]}}}}"
    nlp = train(tmp_path, steps=60, records=records, schema=schema, finders=())
    unseen = contracts(6, seed=1)
    assert nlp.pipe_names == ["oonp"]
    assert [nlp(record.text)._.ontology.objects()[0]["kind"] for record in unseen] == [
        record.objects[0].properties["kind"].value for record in unseen
    ]


def test_event_spans_do_not_matter_to_a_schema_without_events():
    record = marked("{" + "[Ohio:PLACE] " * 200 + "}")
    record["objects"] = [{"id": "d", "type": "Contract", "document": True, "properties": {"place": {"mention": 199}}}]
    assert replay([record], CONTRACT)[0]["objects"][0]["properties"]["place"]["value"] == "Ohio"
