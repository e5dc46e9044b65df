"""Every format holds every value of a document's fields."""

import csv
import json

import pytest

from spacy_oonp import OonpWarning, export_records, link_records, to_networkx, to_tables
from spacy_oonp.identity.known import KnownThing
from tests.ontology.samples import changed, contract_record

PARTIES = ["Acme", "Bolt; Sons"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def with_one_fee_parsed():
    return changed(contract_record(), "objects.0.properties.fee.values.1.number", 70)


def test_each_value_is_a_row_and_an_empty_list_is_one_without_a_value():
    tables = to_tables([changed(contract_record(), "objects.0.properties.fee", [])])
    assert [(row["id"], row["value"], row["mention_id"], row["score"]) for row in tables["properties"][:4]] == [
        ("a#property/c1/party/0", "Acme", "a#mention/0", 0.9),
        ("a#property/c1/party/1", "Bolt; Sons", "a#mention/1", 0.6),
        ("a#property/c1/fee", None, None, None),
        ("a#property/c1/law", "Ohio", "a#mention/4", None),
    ]
    assert tables["objects"][0]["label"] == "Contract"


def test_csv_and_parquet(tmp_path):
    export_records([contract_record()], "csv", tmp_path / "csv")
    assert [row["value"] for row in read_csv(tmp_path / "csv" / "properties.csv")[:2]] == PARTIES
    parquet = pytest.importorskip("pyarrow.parquet")
    export_records([contract_record()], "parquet", tmp_path / "parquet")
    assert parquet.read_table(tmp_path / "parquet" / "properties.parquet")["value"].to_pylist()[:2] == PARTIES


def test_a_node_has_lists_and_graphml_has_them_as_json(tmp_path):
    networkx = pytest.importorskip("networkx")
    node = to_networkx([with_one_fee_parsed()]).nodes["a#c1"]
    assert (node["party"], node["fee.numbers"], node["law"]) == (PARTIES, [None, 70], "Ohio")
    export_records([with_one_fee_parsed()], "graphml", tmp_path / "a.graphml")
    assert json.loads(networkx.read_graphml(tmp_path / "a.graphml").nodes["a#c1"]["party"]) == PARTIES


def test_neo4j_has_a_node_for_each_value(tmp_path):
    export_records([with_one_fee_parsed()], "neo4j", tmp_path / "out")
    contract = read_csv(tmp_path / "out" / "objects.csv")[0]
    assert (json.loads(contract["party:string"]), contract["fee.numbers:string"]) == (PARTIES, "[null, 70.0]")
    assert [row["value:string"] for row in read_csv(tmp_path / "out" / "properties.csv")[:2]] == PARTIES


def test_turtle_has_a_triple_for_each_value(tmp_path):
    rdflib = pytest.importorskip("rdflib")
    export_records([contract_record()], "turtle", tmp_path / "a.ttl")
    graph = rdflib.Graph().parse(tmp_path / "a.ttl")
    assert sorted(map(str, graph.objects(None, rdflib.URIRef("urn:oonp:property:party")))) == PARTIES


@pytest.mark.parametrize("is_annotated", [True, False])
def test_a_document_is_not_taken_for_the_thing_that_a_field_names(is_annotated):
    obj = {"id": "c1", "type": "Contract", "properties": {"party": ["Acme"]}}
    record = contract_record() if is_annotated else {"text": "Acme", "objects": [obj]}
    with pytest.warns(OonpWarning, match="No object without an id matches"):
        (linked,) = link_records([record], [KnownThing("K1", "Acme"), KnownThing("K2", "Ohio")])
    assert "kb_id" not in linked["objects"][0]


def test_any_of_many_names_finds_a_known_thing():
    person = {"id": "p1", "type": "Person", "properties": {"name": ["Ann Lee", "Queen Bee"]}}
    (linked,) = link_records([{"text": "", "objects": [person]}], [KnownThing("K1", "Queen Bee")])
    assert linked["objects"][0]["kb_id"] == "K1"
