"""Document objects, and properties with many values."""

import pytest
import yaml
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_oonp import Ontology, Record, Schema, weaken
from spacy_oonp.errors import RecordError, SchemaError
from spacy_oonp.ontology.records.conformance import conform, violations
from spacy_oonp.ontology.records.draft import draft_schema
from spacy_oonp.ontology.records.joining import entries
from spacy_oonp.storage import get_ontology, set_ontology
from tests.ontology.samples import CONTRACT_YAML, changed, contract_record, contract_schema

FIELDS = "objects.0.properties"
PARTIES = ["Acme", "Bolt; Sons"]


def conformed(data):
    return conform(Record.from_dict(data), contract_schema())


def bare(data):
    return weaken(Record.from_dict(data)).model_copy(update={"mentions": None})


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("objects.Contract.event", True, "Contract.event: the object of a document class stands for the whole text"),
        ("objects.Contract.mentions", ["X"], "Contract.mentions: .* Remove 'mentions'"),
        ("objects.Contract.properties.law.from", ..., "law: a document has no mentions to copy text from"),
        ("objects.Contract.document", ..., "Add mentions: .*document: true"),
    ],
)
def test_faults_of_a_schema(path, value, message):
    with pytest.raises(SchemaError, match=message):
        Schema.from_dict(changed(yaml.safe_load(CONTRACT_YAML), path, value))


def test_a_schema_keeps_both_keys_and_they_are_no_mere_notes():
    schema = contract_schema()
    assert Schema.from_dict(yaml.safe_load(schema.to_yaml())) == schema
    fields = "objects.Contract.properties"
    assert schema.differs_only_in_notes(Schema.from_dict(changed(schema.to_dict(), f"{fields}.fee.parse", ...)))
    assert not schema.differs_only_in_notes(Schema.from_dict(changed(schema.to_dict(), f"{fields}.fee.many", ...)))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (f"{FIELDS}.party.score", 0.5, "party.score: beside 'values', it belongs to no value"),
        (f"{FIELDS}.party", ["Acme", None], r"values\[1\]: each entry needs one value or mention"),
        (f"{FIELDS}.party", [["Acme"]], r"values\[0\]: each entry needs one value or mention"),
        (f"{FIELDS}.party.values.1.mention", 99, "party: there is no mention 99"),
        ("objects.0.mentions", [5], "document: it cannot have mentions or an event too"),
    ],
)
def test_faults_of_a_record(path, value, message):
    with pytest.raises(RecordError, match=message):
        Record.from_dict(changed(contract_record(), path, value))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (f"{FIELDS}.law", ["Ohio", "Utah"], "it has 2 values. Keep one, or declare the property with many: true."),
        (f"{FIELDS}.topic", ["land", "sea"], "unknown value 'sea'"),
        (f"{FIELDS}.party.values.1.mention", 2, "mention 2 is labelled 'MONEY'"),
        ("objects.1", {"id": "p1", "type": "Contract"}, "the record has 2 of them"),
        ("objects.1", {"id": "p1", "type": "Person", "document": True}, "Person is not a document class"),
        ("objects.0", {"id": "c1", "type": "Contract", "mentions": [5]}, "Remove 'mentions'"),
    ],
)
def test_violations(path, value, message):
    assert message in next(violations(Record.from_dict(changed(contract_record(), path, value)), contract_schema()))


@pytest.mark.parametrize(
    ("name", "given", "written"),
    [
        ("party", "Acme", {"values": [{"value": "Acme"}]}),
        ("party", {"value": ["Acme"]}, {"values": [{"value": "Acme"}]}),
        ("party", None, {"values": []}),
        ("topic", ["LAND"], {"values": [{"value": "land"}]}),
        ("law", ["Ohio"], {"value": "Ohio"}),
        ("law", [], {"value": None}),
    ],
)
def test_a_property_takes_the_form_that_the_schema_declares(name, given, written):
    record = conformed(changed(contract_record(), f"{FIELDS}.{name}", given))
    assert record.to_dict()["objects"][0]["properties"][name] == written


def test_a_document_object_is_weak_if_it_has_only_values_whatever_its_key_says():
    assert not conformed(changed(contract_record(), "objects.0.document", ...)).is_weak
    obj = {"id": "c", "type": "Contract", "document": True, "properties": {"party": PARTIES}}
    assert conformed({"text": "Acme", "objects": [obj]}).is_weak


def test_each_value_has_its_score_evidence_and_parsed_value():
    ontology = Ontology.from_dict(changed(contract_record(), f"{FIELDS}.fee.values.1.number", 70))
    contract = ontology.object("c1")
    assert (contract.document, str(contract), contract["party"], contract["law"]) == (True, "Contract", PARTIES, "Ohio")
    assert contract.property_scores == {"party": [0.9, 0.6]}
    assert [span.start for span in contract.property_evidence["party"]] == [0, 15]
    assert [parsed.number for parsed in contract.parsed["fee"]] == [None, 70]
    assert [(value.text, value.score) for value in contract.values_of("party")] == [("Acme", 0.9), ("Bolt; Sons", 0.6)]
    assert [value.evidence.text for value in contract.values_of("law")] == ["Ohio"]
    assert str(ontology).startswith("Contract c1 (party: Acme; Bolt; Sons, fee: $5; $70, law: Ohio,")


def test_a_query_matches_any_value():
    ontology = Ontology.from_dict(changed(contract_record(), f"{FIELDS}.fee", []))
    contract = ontology.object("c1")
    assert ontology.objects("Contract", party="Bolt; Sons", topic="land", fee=None) == [contract]
    assert ontology.objects(party="Bolt") == ontology.objects("Contract", party=None) == []
    assert (contract["fee"], "fee" in contract, "party" in contract) == ([], False, True)


def test_the_document_is_there_from_the_start_and_gains_its_values():
    actions = [{"offset": 0, "action": "new_object", "object": "c1"}]
    actions += [{"offset": 4, "action": "update", "object": "c1", "property": "party", "mention": 0}]
    ontology = Ontology.from_dict(contract_record() | {"actions": actions})
    assert [ontology.at(offset).object("c1")["party"] for offset in (0, 5, 30)] == [[], ["Acme"], PARTIES]
    first, second = map(str, ontology.trace())
    assert "Contract c1" in first and "c1.party += 'Acme'" in second


def test_the_weak_form_keeps_every_value():
    weak = weaken(Record.from_dict(changed(contract_record(), f"{FIELDS}.fee", ...)), contract_schema())
    contract = Ontology.from_dict(weak).objects("Contract")[0]
    assert weak.is_weak and (contract["party"], contract["fee"], contract.property_evidence) == (PARTIES, [], {})


def test_a_schema_is_drafted_from_annotated_records():
    wanted = changed(contract_schema().to_dict(), "objects.Contract.properties.fee.parse", ...)
    wanted = changed(wanted, "objects.Contract.properties.kind.values", ["lease"])
    wanted = changed(wanted, "objects.Contract.properties.topic.values", ["boats + gear", "land"])
    assert draft_schema([Record.from_dict(contract_record())]).to_dict() == wanted


def test_and_from_weak_records_with_one_object_each():
    record = bare(changed(contract_record(), "objects.1", ...) | {"links": []})
    schema = draft_schema([record, record])
    spec = schema.objects["Contract"]
    assert spec.document and (spec.properties["party"].labels, spec.properties["party"].many) == (["Contract.party"], 1)
    assert list(violations(record, schema)) == []


def test_a_class_cannot_be_the_document_in_only_some_records():
    other = changed(contract_record(), "objects.0", {"id": "c1", "type": "Contract", "mentions": [5]}) | {"id": "b"}
    with pytest.raises(SchemaError, match="has mentions in record 'b' and is the document in record 'a'"):
        draft_schema(map(Record.from_dict, [contract_record(), other]))


def test_each_part_of_a_merged_doc_keeps_its_fields():
    record, vocab = contract_record(), Vocab()
    docs = [Doc(vocab, [record["text"]], [False]) for _ in range(2)]
    for doc in docs:
        set_ontology(doc, record)
    first, second = get_ontology(Doc.from_docs(docs)).objects("Contract")
    assert first["party"] == second["party"] == PARTIES
    assert second.property_evidence["party"][0].start == len(record["text"]) + 1
    assert {"mention": 1, "score": 0.6} in entries(record)
