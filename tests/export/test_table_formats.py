import csv
import json
import re
import sqlite3
from contextlib import closing
from itertools import accumulate

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_oonp.export import export_records
from spacy_oonp.export.tables import COLUMNS, to_tables
from tests.export.samples import STORY, awkward_texts, identified, named


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def query(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(sql)]


def read_sqlite(path):
    return {name: query(path, f"SELECT * FROM {name} ORDER BY rowid") for name in COLUMNS}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(awkward_texts)
def test_csv_and_sqlite_read_back(tmp_path_factory, text):
    folder, records = tmp_path_factory.mktemp("export"), [identified(), named(text, text)]
    export_records(records, "csv", folder, escape_formulas=False)
    export_records(records, "sqlite", folder / "a.db")
    tables = to_tables(records)
    assert read_sqlite(folder / "a.db") == tables
    assert query(folder / "a.db", "PRAGMA foreign_key_check") == []
    for name, rows in tables.items():
        expected = [{column: "" if value is None else str(value) for column, value in row.items()} for row in rows]
        assert read_csv(folder / f"{name}.csv") == expected


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t1", "\r1", "  =1", "＝1", "'=1"])
def test_csv_escapes_formulas_and_tables_still_join(tmp_path, text):
    export_records([named(text, "=id"), named("it's 1-2", "plain")], "csv", tmp_path)
    documents, objects, properties = (read_csv(tmp_path / f"{n}.csv") for n in ("documents", "objects", "properties"))
    assert [row["value"] for row in properties] == ["'" + text, "it's 1-2"]
    assert documents[0]["id"] == objects[0]["document_id"] == "'=id"
    assert objects[0]["id"] == properties[0]["object_id"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_holds_no_formula_whatever_it_is_split_at(tmp_path, delimiter):
    texts = ["Ann;=1+1;x", "a\t@A1", "a\n+1", "\r\n=1", 'a;"=1+1"', "a; -2;;=3", "a;＝1", "a;'=1"]
    export_records([named(text, i) for i, text in enumerate(texts)], "csv", tmp_path)
    for path in tmp_path.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell.lstrip() for row in csv.reader(file, delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@＝"))] == []
    assert read_csv(tmp_path / "documents.csv")[0]["text"] == "Ann;'=1+1;x"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("-=@';\n\t\" a", min_size=1, max_size=5), min_size=1, max_size=5))
@example(["Stolen:\n", "- a lamp", "\n- a radio\n", "Ann Lee", " owes ", "-$300"])
def test_csv_offsets_fit_the_exported_text(tmp_path_factory, pieces):
    text, folder = "".join(pieces), tmp_path_factory.mktemp("export")
    ends = list(accumulate(map(len, pieces), initial=0))
    spans = [[start, end] for start in ends for end in ends if start < end]
    record = named(text) | {"mentions": [{"start": a, "end": b, "label": "X", "fragments": [[a, b]]} for a, b in spans]}
    record["links"] = [record["links"][0] | {"since": start, "until": end} for start, end in spans]
    export_records([record], "csv", folder)

    (document,), mentions, links = (read_csv(folder / f"{name}.csv") for name in ("documents", "mentions", "links"))
    for (start, end), mention, link in zip(spans, mentions, links, strict=True):
        place = [int(mention["start_char"]), int(mention["end_char"])]
        assert document["text"][slice(*place)] == mention["text"]
        assert mention["text"].replace("'", "") == text[start:end].replace("'", "")
        assert json.loads(mention["fragments"]) == [place] == [[int(link["since"]), int(link["until"])]]
        assert not re.search(r'^\s*[-=@]|[;\t\n][ "]*[-=@]', mention["text"])


def test_pandas_reads_the_csv(tmp_path):
    pandas = pytest.importorskip("pandas")
    export_records([STORY], "csv", tmp_path)
    assert pandas.read_csv(tmp_path / "objects.csv").set_index("id").loc["a#p1", "score"] == 0.5


@pytest.mark.parametrize("records", [[], [identified(), named('=张\r\n"\0')], [named("x", i) for i in range(5)]])
def test_parquet_reads_back_with_its_types(tmp_path, monkeypatch, records):
    parquet = pytest.importorskip("pyarrow.parquet")
    monkeypatch.setattr("spacy_oonp.export.parquet._DOCUMENTS_PER_ROW_GROUP", 2)
    export_records(records, "parquet", tmp_path)
    assert {name: parquet.read_table(tmp_path / f"{name}.parquet").to_pylist() for name in COLUMNS} == to_tables(
        records
    )
    schema = parquet.read_schema(tmp_path / "links.parquet")
    assert (schema.field("until").type, schema.metadata[b"oonp_export_version"]) == ("int64", b"1")
