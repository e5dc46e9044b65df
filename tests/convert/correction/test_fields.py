"""A document's fields, and properties with many values, go out to the tools and come back."""

import json

import pytest

from spacy_oonp import Ontology
from tests.components.samples import write_schema
from tests.convert.correction.test_round_trip import TOOLS, bring_back, export, submit
from tests.ontology.samples import CONTRACT_YAML, changed, contract_record


def facts(record):
    ontology = Ontology.from_dict(record)
    objects = [(obj.id, obj.document, obj.event, obj.properties, obj.property_evidence) for obj in ontology.objects()]
    return objects, [(link.type, link.source.id, link.target.id) for link in ontology.links()], ontology["mentions"]


def round_trip(folder, tool, record, schema=CONTRACT_YAML, change=lambda results: results):
    schema = write_schema(folder, schema)
    said = export(folder, [record], tool, schema)
    if tool == "labelstudio":
        submit(folder, change)
    (back,), output = bring_back(folder, tool, schema)
    return back, said + output


def region(id, words, label):
    start = contract_record()["text"].index(words)
    return {"id": id, "to_name": "text", "value": {"start": start, "end": start + len(words), "labels": [label]}}


@TOOLS
@pytest.mark.parametrize("names", [[6, 7], [6], [7]])
def test_every_value_returns(tmp_path, tool, names):
    record = changed(contract_record(), "objects.1.properties.name.values", [{"mention": i} for i in names])
    back, output = round_trip(tmp_path, tool, record)
    assert facts(back) == facts(record) and back.event_spans is None
    assert "Dropped" not in output and "cannot hold" not in output


@TOOLS
def test_events_keep_their_numbers_beside_a_document(tmp_path, tool):
    record = contract_record() | {"event_spans": [{"start": 0, "end": 67, "index": 1}]}
    record["objects"].append({"id": "e1", "type": "Deal", "event": 1})
    back, _ = round_trip(tmp_path, tool, record, CONTRACT_YAML.replace("links:", "  Deal: {event: true}\nlinks:"))
    assert facts(back) == facts(record) and back.to_dict()["event_spans"] == record["event_spans"]


@TOOLS
def test_a_blank_text_keeps_its_document_and_names_the_loss(tmp_path, tool):
    obj = {"id": "c1", "type": "Contract", "document": True}
    record = {"id": "a", "text": " ", "mentions": [], "objects": [obj | {"properties": {"kind": "sale"}}]}
    back, output = round_trip(tmp_path, tool, record)
    assert back.to_dict()["objects"] == [obj | {"properties": {}}] and "whose text is blank (1)" in output


def test_a_value_is_added_from_another_span_of_the_document(tmp_path):
    added = [
        region("x", "unlike", "Contract"),
        {"type": "relation", "from_id": "x", "to_id": "r5", "labels": ["party"]},
    ]
    back, _ = round_trip(tmp_path, "labelstudio", contract_record(), change=lambda results: results + added)
    assert Ontology.from_dict(back).object("c1")["party"] == ["Acme", "Bolt; Sons", "Cog"]


def test_deleting_the_documents_span_is_reported(tmp_path):
    def change(results):
        return [result for result in results if "r8" not in result.values()]

    back, output = round_trip(tmp_path, "labelstudio", contract_record(), change=change)
    assert back.objects[0].document and "fields of a document whose own span was deleted" in output


@pytest.mark.parametrize(("laws", "law"), [(["Ohio"], "Ohio"), (["Ohio", "Signed"], None)])
def test_a_text_that_was_annotated_from_nothing_gives_fields_by_its_labels(tmp_path, laws, law):
    results = [region("a", "Acme", "ORG"), region("b", "Cog", "ORG"), *(region(one, one, "PLACE") for one in laws)]
    results.append({"type": "choices", "from_name": "topic", "to_name": "text", "value": {"choices": ["land", "cars"]}})
    task = {"id": 1, "data": {"text": contract_record()["text"]}, "annotations": [{"result": results}]}
    (tmp_path / "labelstudio").write_text(json.dumps([task]))
    (back,), output = bring_back(tmp_path, "labelstudio", write_schema(tmp_path, CONTRACT_YAML))
    (contract,) = Ontology.from_dict(back).objects()
    assert (contract["party"], contract["topic"], contract["law"]) == (["Acme", "Cog"], ["land", "cars"], law)
    assert ("where the schema allows one" in output) == (law is None)


@TOOLS
def test_a_weak_records_fields_are_marked_and_an_absent_value_is_counted(tmp_path, tool):
    obj = {"id": "c1", "type": "Contract", "properties": {"party": ["Cog", "Zed", "Acme"], "kind": "sale"}}
    back, output = round_trip(tmp_path, tool, {"id": "a", "text": contract_record()["text"], "objects": [obj]})
    assert Ontology.from_dict(back).object("c1").properties == {"party": ["Cog", "Acme"], "kind": "sale"}
    assert "cannot hold values that no span of their own gives (1)" in output
