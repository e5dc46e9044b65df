import csv
import gzip
import re
import xml.etree.ElementTree as ET
from decimal import Decimal
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_oonp import Ontology
from spacy_oonp.errors import OonpWarning
from spacy_oonp.export import export_records
from spacy_oonp.export.graph import to_networkx
from tests.corpora import ROOT
from tests.export.samples import STORY, awkward_texts, identified, named

networkx, rdflib = pytest.importorskip("networkx"), pytest.importorskip("rdflib")
DOCS = (ROOT / "docs" / "export.md").read_text(encoding="utf-8")
quick = settings(max_examples=40, derandomize=True, deadline=None)


def test_networkx_has_values_scores_and_history():
    graph = Ontology.from_dict(STORY).to_networkx()
    assert graph.nodes["a#i1"] == {
        "document_id": "a",
        "local_id": "i1",
        "type": "Item",
        "label": "bike",
        "value": "$90",
        "property_type": "vehicle",
    }
    assert list(graph.edges(keys=True, data=True)) == [
        ("a#p1", "a#e1", "a#link/0", {"document_id": "a", "type": "suspect", "score": 0.75}),
        ("a#i1", "a#p1", "a#link/1", {"document_id": "a", "type": "held_by", "since": 15, "until": 38}),
    ]


@quick
@given(awkward_texts)
def test_graphml_reads_back(tmp_path_factory, text):
    path, records = tmp_path_factory.mktemp("export") / "a.graphml", [identified(), named(text, text)]
    export_records(records, "graphml", path)
    found, expected = networkx.read_graphml(path, force_multigraph=True), to_networkx(records)
    assert dict(found.nodes) == dict(expected.nodes)
    assert dict(found.edges) == dict(expected.edges)
    assert found.graph["oonp_export_version"] == 1


def test_graphml_has_a_symbol_for_each_control_character(tmp_path):
    with pytest.warns(OonpWarning, match="written as their symbols"):
        export_records([named("page\fbreak\0")], "graphml", tmp_path / "a.graphml")
    nodes = networkx.read_graphml(tmp_path / "a.graphml").nodes(data="name")
    assert dict(nodes) == {"d#page%0Cbreak%00": "page␌break␀"}


@pytest.mark.parametrize(("to", "name"), [("graphml", "out"), ("turtle", "out"), ("neo4j", "out/objects.csv")])
def test_a_graph_that_was_edited_by_hand_is_kept(tmp_path, to, name):
    export_records([STORY], to, tmp_path / "out")
    edited = (tmp_path / name).read_bytes().replace(b"Ann", b"Anne")
    (tmp_path / name).write_bytes(edited)
    with pytest.warns(OonpWarning, match="is kept as"):
        export_records([STORY], to, tmp_path / "out")
    assert [path.read_bytes() for path in tmp_path.rglob(".oonp-backups/*")] == [edited]


def test_turtle_answers_queries(tmp_path):
    path = tmp_path / "a.ttl"
    export_records([STORY, *(named("x", i) for i in range(101))], "turtle", path)
    graph = rdflib.Graph().parse(path)

    def select(query):
        return [tuple(value.toPython() for value in row) for row in graph.query(f"SELECT {query}")]

    assert select("?name { ?p a class:Person ; property:name ?name ; link:suspect [ a class:Event ] }") == [("Ann",)]
    assert select("?item { ?item link:held_by ?person }") == []
    assert select("?a ?b { [] oonp:type 'held_by' ; oonp:since ?a ; oonp:until ?b }") == [(15, 38)]
    assert select("?t { [] oonp:evidence [ oonp:text ?t ] } ORDER BY ?t") == [("Ann",), ("bike",)]
    assert select("?s { [] oonp:value '$90' ; oonp:score ?s }") == [(Decimal("0.123456789"),)]
    assert select("(COUNT(?d) AS ?n) { ?d a oonp:Document }") == [(102,)]


@quick
@given(awkward_texts)
def test_turtle_keeps_text_as_text(tmp_path_factory, text):
    path, record = tmp_path_factory.mktemp("export") / "a.ttl", named(text, text)
    record["objects"][0]["type"] = record["links"][0]["type"] = text
    export_records([record], "turtle", path)
    graph, oonp = rdflib.Graph().parse(path), rdflib.Namespace("urn:oonp:export:1:")
    [(thing, name)] = graph.subject_objects(rdflib.URIRef("urn:oonp:property:name"))
    assert str(name) == str(graph.value(graph.value(thing, oonp.document), oonp.text)) == text
    assert len(list(graph.predicates(thing, thing))) == 1


def test_graphs_hold_parsed_values_and_entities(tmp_path):
    records = [identified("a"), identified("b")]
    nodes = to_networkx(records).nodes
    assert (nodes["a#i1"]["value.number"], nodes["a#i1"]["value.unit"], nodes["b#p1"]["kb_id"]) == (90, "USD", "Q1")

    export_records(records, "turtle", tmp_path / "a.ttl")
    graph = rdflib.Graph().parse(tmp_path / "a.ttl")
    [(total,)] = graph.query("SELECT (SUM(?n) AS ?total) { [] oonp:number ?n ; oonp:unit 'USD' }")
    assert total.toPython() == 180
    assert len(graph.query("SELECT ?person { ?person oonp:entity [ a oonp:Entity ; oonp:id 'Q1' ] }")) == 2

    export_records(records, "neo4j", tmp_path)
    assert read_neo4j(tmp_path, "objects")[2]["value.number:double"] == "90.0"
    [entity] = read_neo4j(tmp_path, "entities")
    ends = [(row[":START_ID"], row[":END_ID"]) for row in read_neo4j(tmp_path, "identity")]
    assert ends == [("a#p1", entity[":ID"]), ("b#p1", entity[":ID"])]


@quick
@given(awkward_texts | st.sampled_from(["人物", "éa", "1a", "a-", "a\0\f"]))
def test_an_independent_reader_accepts_the_turtle(tmp_path_factory, text):
    oxigraph = pytest.importorskip("pyoxigraph")
    path, record = tmp_path_factory.mktemp("export") / "a.ttl", named(text, text)
    record["objects"][0] |= {"type": text, "kb_id": text, "score": 1e-7, "properties": {text: {"mention": 0}}}
    record["links"][0]["type"] = text
    export_records([record], "turtle", path)
    triples = list(oxigraph.parse(path=path, format=oxigraph.RdfFormat.TURTLE))
    [value] = [triple for triple in triples if triple.predicate.value.startswith("urn:oonp:property:")]
    assert (unquote(value.predicate.value), value.object.value) == (f"urn:oonp:property:{text}", text)
    assert [triple.object.value for triple in triples if triple.predicate.value.endswith(":score")] == ["0.0000001"]


def read_neo4j(folder, *names):
    rows = []
    for name in names:
        with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            rows += [{key: value for key, value in row.items() if value} for row in csv.DictReader(file)]
    return rows


@quick
@given(awkward_texts)
def test_neo4j_relationships_join_unique_nodes(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("export")
    export_records([STORY, named(text, text), named("x", "a#p1")], "neo4j", folder)
    nodes = read_neo4j(folder, "documents", "objects", "mentions", "properties")
    ids = {node[":ID"] for node in nodes}
    assert len(ids) == len(nodes) == 11 + 4 + 4
    assert {row[end] for row in read_neo4j(folder, "links", "structure") for end in (":START_ID", ":END_ID")} == ids
    assert read_neo4j(folder, "objects")[3]["name:string"] == text


@pytest.mark.parametrize("text", ['=HYPERLINK("x")', "a;@SUM(1)", "a\n+cmd|x!A0"])
def test_neo4j_gets_a_formula_exactly_in_files_that_no_spreadsheet_can_run(tmp_path, text):
    export_records([named(text)], "neo4j", tmp_path / "plain", escape_formulas=False)
    for _ in range(2):
        with pytest.warns(OonpWarning, match="documents.csv.*gzip"):
            export_records([named(text)], "neo4j", tmp_path / "safe")
    assert read_neo4j(tmp_path / "plain", "documents")[0]["text:string"] == text
    for name in ("documents.csv", "objects.csv", "mentions.csv", "properties.csv"):
        assert gzip.decompress((tmp_path / "safe" / name).read_bytes()) == (tmp_path / "plain" / name).read_bytes()


def test_neo4j_headers_are_typed_and_names_cannot_break_them(tmp_path):
    odd = {"id": "b", "text": "x", "objects": [{"id": "o", "type": "A;B", "properties": {"n:int": "", ":ID": "y"}}]}
    export_records([STORY, odd], "neo4j", tmp_path)
    suspect, held_by = read_neo4j(tmp_path, "links")
    assert (suspect[":TYPE"], suspect["evidence:string[]"]) == ("suspect", "a#mention/0;a#mention/1")
    assert (held_by["since:long"], held_by["until:long"]) == ("15", "38")
    header, *_, last = (tmp_path / "objects.csv").read_text(encoding="utf-8").splitlines()
    assert header.endswith('"n%3Aint:string","%3AID:string"')
    assert last.startswith('"b#o","OonpObject;A%3BB"') and last.endswith(',,"","y"')


def test_the_documented_neo4j_command_loads_every_file_and_deletes_nothing(tmp_path):
    export_records([identified()], "neo4j", tmp_path)
    command = re.search(r"^neo4j-admin .*?(?=```)", DOCS, re.M | re.S)[0]
    loaded = re.findall(r"--(nodes|relationships)=(\S+)", command)
    kinds = {
        path.name: "relationships" if b":START_ID" in path.read_bytes() else "nodes" for path in tmp_path.iterdir()
    }
    assert {name: kind for kind, name in loaded} == kinds
    assert "--overwrite-destination" not in command
    assert re.search(r"`--overwrite-destination`[^.]*deletes", DOCS)


def test_the_documented_recipe_gives_graphml_ids_that_its_schema_allows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export_records([STORY], "graphml", "cases.graphml")
    exec(next(code for code in re.findall(r"^```python\n(.*?)^```", DOCS, re.M | re.S) if "strict" in code), {})

    def ids(path):
        return [
            element.get("id") for name in ("node", "edge") for element in ET.parse(path).iterfind(f".//{{*}}{name}")
        ]

    assert ids("cases.graphml") == ["a#e1", "a#p1", "a#i1", "a#link/0", "a#link/1"]
    assert ids("strict.graphml") == ["0", "1", "2", "0", "1"]
    strict = networkx.read_graphml("strict.graphml", force_multigraph=True)
    assert strict.nodes["1"]["oonp_id"] == strict.nodes["1"]["document_id"] + "#p1"
    assert list(strict.edges(data="type")) == [("1", "0", "suspect"), ("2", "1", "held_by")]
