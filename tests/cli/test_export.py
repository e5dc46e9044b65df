import csv
import sys

import pytest
from typer.testing import CliRunner

from spacy_oonp import OonpError, Schema, export_records, write_records
from spacy_oonp.cli import app
from tests.export.samples import SCHEMA, STORY, named

FORMATS = {
    "csv": "csv",
    "parquet": "pyarrow",
    "sqlite": "sqlite3",
    "graphml": "networkx",
    "turtle": "rdflib",
    "neo4j": "csv",
}


def export(folder, records, to, *options, output="out/export"):
    write_records(folder / "in.jsonl", records)
    arguments = ["export", str(folder / "in.jsonl"), "--to", to, "--output", str(folder / output), *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("to", FORMATS)
def test_a_bad_record_leaves_the_last_export_alone(tmp_path, to):
    pytest.importorskip(FORMATS[to])
    assert export(tmp_path, [STORY], to.upper()).exit_code == 0
    before = contents(tmp_path / "out")
    result = export(tmp_path, [named("x"), {"id": "b"}], to)
    assert result.exit_code == 1 and "in.jsonl, line 2: text" in result.stderr
    assert contents(tmp_path / "out") == before != {}


@pytest.mark.parametrize(("to", "extra"), [("parquet", "parquet"), ("graphml", "graph"), ("turtle", "rdf")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, to, extra):
    monkeypatch.setitem(sys.modules, FORMATS[to], None)
    result = export(tmp_path, [STORY], to)
    assert result.exit_code == 1 and f'pip install ".[{extra}]"' in result.stderr


@pytest.mark.parametrize(("options", "cell"), [((), "d,'=1+1,"), (("--no-escape-formulas",), "d,=1+1,")])
def test_formulas_are_escaped_by_default(tmp_path, options, cell):
    export(tmp_path, [named("=1+1")], "csv", *options)
    assert cell in (tmp_path / "out/export/documents.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("to", "output", "message"),
    [
        ("sqlit", "a.db", "Did you mean 'sqlite'"),
        ("graphml", "in.jsonl", "is the input"),
        ("sqlite", ".", "holds the input"),
    ],
)
def test_bad_options_get_a_message(tmp_path, to, output, message):
    result = export(tmp_path, [STORY], to, output=output)
    assert result.exit_code == 1 and message in result.stderr


def test_an_empty_file_replaces_no_export(tmp_path):
    result = export(tmp_path, [], "csv")
    assert result.exit_code == 1 and "no records" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("to", FORMATS)
def test_it_replaces_its_own_kind_and_no_other(tmp_path, to):
    for library in ("pyarrow", "networkx", "rdflib"):
        pytest.importorskip(library)
    write_records(tmp_path / "gold.jsonl", [STORY])
    for other in FORMATS:
        export_records([STORY], other, tmp_path / other)
    before = contents(tmp_path)
    # Parquet's files have names of their own, so they can share a folder with either kind of CSV files.
    shared = {"parquet": {"csv", "neo4j"}, "csv": {"parquet"}, "neo4j": {"parquet"}}.get(to, set())
    for other in {*FORMATS, "gold.jsonl"} - {to} - shared:
        assert export(tmp_path, [named("x")], to, output=other).exit_code == 1
    assert contents(tmp_path).items() >= before.items()
    assert export(tmp_path, [named("x")], to, output=to).exit_code == 0


@pytest.mark.parametrize("to", ["csv", "turtle"])
def test_no_records_from_python_replace_no_export(tmp_path, to):
    pytest.importorskip(FORMATS[to])
    export_records([STORY], to, tmp_path / "out")
    before = contents(tmp_path)
    with pytest.raises(OonpError, match="no records"):
        export_records([], to, tmp_path / "out")
    assert contents(tmp_path) == before


def test_two_files_without_ids_do_not_replace_each_other(tmp_path):
    assert export(tmp_path, [{"text": text} for text in "abc"], "sqlite").exit_code == 0
    before = contents(tmp_path / "out")
    result = export(tmp_path, [{"text": text} for text in "de"], "sqlite")
    assert result.exit_code == 1 and "another text under 2 of these ids" in result.stderr
    assert contents(tmp_path / "out") == before
    assert export(tmp_path, [{"text": text} for text in "de"], "sqlite", "--replace").exit_code == 0


def read_table(folder, name):
    with (folder / "out/export" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_schema_parses_and_what_stays_empty_is_counted(tmp_path):
    pytest.importorskip("babel")
    (tmp_path / "schema.yml").write_text(Schema.from_dict(SCHEMA | {"currency": None}).to_yaml())
    result = export(tmp_path, [STORY, named("x")], "csv", "--schema", str(tmp_path / "schema.yml"))
    assert [(row["number"], row["unit"]) for row in read_table(tmp_path, "properties")][1] == ("90.0", "")
    assert "Item.value: 1 of 1 values have no currency" in result.stderr
    assert "1 records do not fit the schema" in result.stderr


def test_known_things_and_equal_names_become_entities(tmp_path):
    (tmp_path / "known.csv").write_text("id,name,aliases\nP7,Ann Lee,Ann\n")
    options = ["--known", str(tmp_path / "known.csv"), "--min-score", "1", "--same-name", "item"]
    assert export(tmp_path, [STORY, STORY | {"id": "b"}], "csv", *options).exit_code == 0
    assert [(row["id"], row["documents"]) for row in read_table(tmp_path, "entities")] == [
        ("P7", "2"),
        ("item:bike", "2"),
    ]
