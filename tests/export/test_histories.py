"""Properties that change, and given objects, in every format but the databases."""

import json
import re

import pytest

from spacy_oonp import OonpWarning, Record, Schema, export_records, read_records, to_networkx, to_sheet, to_tables
from tests.components.samples import oonp
from tests.corpora import ROOT
from tests.export.samples import history_of, medication
from tests.export.test_table_formats import read_csv

DRUG = {
    "name": {"type": "text"},
    "dose": {"type": "text", "from": ["DOSE"], "changes": True},
    "status": {"type": "category", "values": ["taken", "withdrawn"], "changes": True},
}
SCHEMA = {"objects": {"Drug": {"mentions": ["DRUG"], "properties": DRUG}}}


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def bring_back(folder, tool):
    (folder / "schema.yml").write_text(json.dumps(SCHEMA))
    options = "--from", tool, "--schema", folder / "schema.yml", "-o", folder / "back.jsonl", "--strict"
    assert oonp("convert", folder / tool, *options).exit_code == 0
    (back,) = read_records(folder / "back.jsonl")
    return back


def changing(text, *history):
    obj = {"id": "c", "type": "Case", "document": True, "properties": {"court": {"history": list(history)}}}
    return {"id": "a", "text": text, "objects": [obj]}


def test_past_values_have_a_table_of_their_own():
    tables = to_tables([medication()])
    assert cells(tables["properties"], "value") == [("Aspirin",), (None,), ("Heparin",), ("withdrawn",)]
    assert cells(tables["property_history"], "value", "mention_id", "score", "unit", "since", "until", "sentence") == [
        ("75 mg", "note#mention/1", 0.9, "mg", 29, 54, "Aspirin was started at 75 mg."),
        ("150 mg", "note#mention/2", 0.8, "mg", 54, 84, "It was raised to 150 mg."),
        ("taken", None, None, None, 0, 84, None),
        ("withdrawn", None, 0.7, None, 84, None, "All medication was withdrawn."),
    ]
    assert cells(tables["history_evidence"], "history_id", "mention_id")[2] == (
        "note#history/d1/dose/1",
        "note#mention/2",
    )


@pytest.mark.parametrize(
    ("text", "since", "sentence"),
    [
        ("One. It moved. Three.", 15, "It moved."),
        ("One. It moved. Three.", 7, "It"),
        ("开庭。移送北区。结案。", 8, "移送北区。"),
        ("x" * 3000, 3000, "…" + "x" * 1000),
        ("  One.", 1, None),
        ("", 0, None),
        ("One. Dr. Lee moved it, e.g. by car.", 35, "Dr. Lee moved it, e.g. by car."),
        ("it stayed. it moved.", 20, "it moved."),
    ],
    ids=range(8),
)
def test_the_changing_sentence(text, since, sentence):
    assert cells(to_tables([changing(text, {"since": since})])["property_history"], "sentence") == [(sentence,)]


@pytest.mark.parametrize(
    ("given", "names", "label"),
    [(True, "status form name", "Heparin"), (None, "status form name", "drip"), (True, "status", "d")],
)
def test_an_object_without_mentions_is_never_labelled_by_a_value_that_changes(given, names, label):
    values = {"status": {"history": [{"value": "taken", "since": 0}]}, "form": "drip", "name": "Heparin"}
    obj = {"id": "d", "type": "Drug", "given": given, "properties": {n: values[n] for n in names.split()}}
    assert cells(to_tables([{"text": "x", "objects": [obj]}])["objects"], "label") == [(label,)]


def test_csv_disarms_a_history_and_its_offsets_fit_the_text(tmp_path):
    export_records([changing("=1+1 it is. Then not.", {"value": "=1+1", "since": 11})], "csv", tmp_path)
    (document,), (entry,) = (read_csv(tmp_path / f"{name}.csv") for name in ("documents", "property_history"))
    assert (entry["value"], entry["sentence"]) == ("'=1+1", document["text"][: int(entry["since"])])


def test_parquet_reads_back(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    export_records([medication()], "parquet", tmp_path)
    for name, rows in to_tables([medication()]).items():
        assert parquet.read_table(tmp_path / f"{name}.parquet").to_pylist() == rows


def test_a_schema_parses_past_values_on_the_way_out(tmp_path):
    pytest.importorskip("babel")
    record = changing("Pay $5. Pay $7.", {"value": "$5", "since": 7, "until": 15}, {"value": "$7", "since": 15})
    fields = {"court": {"type": "text", "from": ["SUM"], "parse": "money", "changes": True}}
    schema = Schema.from_dict({"objects": {"Case": {"document": True, "properties": fields}}, "currency": "USD"})
    export_records([record], "csv", tmp_path, schema=schema)
    assert cells(read_csv(tmp_path / "property_history.csv"), "number", "unit") == [("5.0", "USD"), ("7.0", "USD")]
    assert cells(read_csv(tmp_path / "properties.csv"), "number") == [("7.0",)]


def test_a_node_has_the_value_at_the_end_and_the_history(tmp_path):
    networkx, record = pytest.importorskip("networkx"), medication()
    history_of(record, 1, "status")[0]["value"] = None
    record["objects"][1]["properties"]["status.history"] = "mine"
    node = to_networkx([record]).nodes["note#d2"]
    assert (node["label"], node["status"], node["status%2Ehistory"]) == ("Heparin", "withdrawn", "mine")
    assert node["status.history"] == [
        {"value": None, "since": 0, "until": 84},
        {"value": "withdrawn", "since": 84, "score": 0.7, "sentence": "All medication was withdrawn."},
    ]
    export_records([record], "graphml", tmp_path / "a.graphml")
    read = networkx.read_graphml(tmp_path / "a.graphml").nodes["note#d2"]
    assert json.loads(read["status.history"]) == node["status.history"]


def test_turtle_keeps_the_past_apart_from_the_present(tmp_path):
    export_records([medication()], "turtle", tmp_path / "a.ttl")
    graph = pytest.importorskip("rdflib").Graph().parse(tmp_path / "a.ttl")

    def values(query):
        return sorted(str(row[-1]) for row in graph.query(query))

    assert values("SELECT ?v { [] oonp:value ?v }") == ["Aspirin", "Heparin", "withdrawn"]
    assert values("SELECT ?v { [] property:dose|oonp:number|oonp:since|oonp:evidence ?v }") == []
    assert values("SELECT ?t { [] history:number 75.0 ; history:evidence/oonp:text ?t }") == ["75 mg", "Aspirin"]
    page = (ROOT / "docs" / "export.md").read_text(encoding="utf-8")
    assert values(re.search("^PREFIX history:.*?(?=```)", page, re.M | re.S)[0]) == ["75 mg", "taken"]


def test_neo4j_has_histories_in_files_of_their_own(tmp_path):
    export_records([medication()], "neo4j", tmp_path)
    first = read_csv(tmp_path / "property_history.csv")[0]
    assert cells([first], ":ID", ":LABEL", "number:double", "until:long", "evidence:string[]") == [
        ("note#history/d1/dose/0", "OonpHistoryEntry", "75.0", "54", "note#mention/0;note#mention/1")
    ]
    own = [row for row in read_csv(tmp_path / "history_structure.csv") if row[":START_ID"] == first[":ID"]]
    assert cells(own, ":TYPE", ":END_ID") == [("HISTORY_OF", "note#d1"), ("ENTRY_COPIED_FROM", "note#mention/1")]
    assert "history" not in (tmp_path / "structure.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("last", ["North", None])
def test_a_sheet_has_the_value_at_the_end_and_names_the_rest(last):
    record = changing("One. Two.", {"value": "South", "since": 4, "until": 9}, {"value": last, "since": 9})
    with pytest.warns(OonpWarning) as caught:
        assert cells(to_sheet([record]), "court") == [(last,)]
    messages = [str(warning.message) for warning in caught]
    assert re.match(r"A sheet cannot hold histories.*\(Case.court\)", messages[0])
    assert ["unnamed" in message for message in messages[1:]] == ([] if last else [True])


def test_a_sheet_names_a_given_object_in_its_role():
    record = medication() | {"links": [{"type": "drug", "source": "c", "target": "d2"}]}
    record["objects"].append({"id": "c", "type": "Chart", "document": True})
    with pytest.warns(OonpWarning, match="A sheet cannot hold"):
        assert cells(to_sheet([record]), "drug", "drug.status") == [("Heparin", "withdrawn")]


@pytest.mark.parametrize("schema", [Schema.from_dict(SCHEMA), None], ids=["schema", "draft"])
@pytest.mark.parametrize("tool", ["labelstudio", "brat"])
def test_a_history_comes_back_from_a_tool(tmp_path, tool, schema):
    data = medication()
    del history_of(data, 0, "dose")[1]["until"]
    record = Record.from_dict(data)
    with pytest.warns(OonpWarning) as caught:
        export_records([record], tool, tmp_path / tool, schema=schema)
    messages = "\n".join(str(warning.message) for warning in caught)
    assert re.search(r"histories.*come back \(1\)", messages) and re.search(r"never mentions.*\(1\)", messages)

    back = bring_back(tmp_path, tool)
    assert back.mentions == record.mentions
    assert [back.value_of(prop) for prop in back.objects[0].properties.values()] == ["Aspirin", "150 mg"]
    entries = [entry.model_dump() for entry in back.objects[0].properties["dose"].history]
    assert cells(entries, "mention", "since", "until", "evidence") == [(1, 29, 54, [0, 1]), (2, 54, None, [2])]


@pytest.mark.parametrize("tool", ["labelstudio", "brat"])
def test_so_does_a_weak_one(tmp_path, tool):
    history = [{"value": "75 mg", "since": 29, "until": 54}, {"value": "150 mg", "since": 54}]
    drug = {"id": "d", "type": "Drug", "properties": {"name": "Aspirin", "dose": {"history": history}}}
    with pytest.warns(OonpWarning, match="histories"):
        record = {"text": medication()["text"], "objects": [drug]}
        export_records([record], tool, tmp_path / tool, schema=Schema.from_dict(SCHEMA))
    entries = [entry.model_dump() for entry in bring_back(tmp_path, tool).objects[0].properties["dose"].history]
    assert cells(entries, "value", "since", "until") == [("75 mg", 29, 54), ("150 mg", 54, None)]
