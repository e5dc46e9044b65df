import datetime
import json
import os
import re
import shutil
import sys

import pytest
import spacy
from typer.testing import CliRunner

from spacy_oonp import Ontology, OonpError, OonpWarning, Record, add_ontology, read_records, write_records
from spacy_oonp.cli import app
from spacy_oonp.ontology.records import EventSpan, HistoryEntry, LinkRecord, Mention, ObjectRecord, Property
from spacy_oonp.running.parsing import parse_records
from spacy_oonp.running.spark import ONTOLOGY_TYPE
from tests.compatibility.test_examples import ON_SPARK
from tests.corpora import ROOT
from tests.examples import code_blocks
from tests.export.samples import medication
from tests.ontology.samples import contract_record
from tests.running.pipelines import follower, untrained


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql")
    if not (shutil.which("java") or "JAVA_HOME" in os.environ):
        pytest.skip("Spark needs Java")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        session = sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
        yield session
        session.stop()


def as_record(row):
    fields = row.ontology.asDict(recursive=True)
    assert fields.pop("error") is None
    return Record.from_dict(fields | {"id": row.id, "text": row.body})


def test_it_agrees_with_oonp_parse(spark, tmp_path):
    rows = [(i, f"😀 Ann met 张三 {i} times. Ann left." if i else "") for i in range(70)]
    write_records(tmp_path / "in.jsonl", ({"id": id, "text": text} for id, text in rows))
    nlp = untrained()
    nlp.to_disk(tmp_path / "model")
    arguments = ["parse", tmp_path / "model", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl", "--no-actions"]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0

    frame = spark.createDataFrame([(-1, None), *rows], "id int, body string")
    bad, *found = add_ontology(frame, nlp, text="body").collect()
    assert list(map(as_record, found)) == list(read_records(tmp_path / "out.jsonl"))
    assert len(found[1].ontology.objects) == 2
    assert bad.ontology.objects is None and "text: found None" in bad.ontology.error


@pytest.mark.parametrize("page", [ROOT / "docs" / "scale.md", *ON_SPARK], ids=lambda page: page.parent.name)
def test_the_example_in_the_docs(spark, page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "training").mkdir()
    untrained().to_disk("training/model-best")
    write_records("cases.jsonl", [{"id": "good", "text": "Ann met Bo."}, {"id": "bad"}])
    code = next(code for language, code in code_blocks(page) if language == "python")
    for name in ("cases.jsonl", "records"):  # Java keeps the working directory that it started in
        code = code.replace(f'"{name}"', repr(str(tmp_path / name)))
    exec(code, {"spark": spark})
    assert "|bad|" in capsys.readouterr().out
    (record,) = (record for part in tmp_path.glob("records/part-*") for record in read_records(part))
    assert (record.id, len(record.objects)) == ("good", 2)


def test_a_worker_loads_the_pipeline_once(spark, tmp_path):
    untrained().to_disk(tmp_path / "model")
    rows = [("Cy left.", [(0, 2, "PERSON")])]
    frame = spark.createDataFrame(rows, "text string, mentions array<struct<start: int, end: int, label: string>>")
    parsed = add_ontology(frame.union(frame), tmp_path / "model", given="mentions")
    assert [len(row.ontology.objects) for row in parsed.collect()] == [1, 1]
    shutil.rmtree(tmp_path / "model")
    assert [row.id for row in parsed.selectExpr("inline(ontology.objects)").collect()] == ["p1", "p1"]


def test_columns_may_have_dots_and_share_a_name(spark):
    frame = spark.createDataFrame([(1, 2, "Ann met Bo.")]).toDF("id", "id", "case.text")
    spark.conf.set("spark.sql.ansi.enforceReservedKeywords", "true")  # `end` is one
    try:
        parsed = add_ontology(frame, untrained(), text="case.text", output="a.`b`")
        (row,) = parsed.collect()
    finally:
        spark.conf.unset("spark.sql.ansi.enforceReservedKeywords")
    assert parsed.columns == ["id", "id", "case.text", "a.`b`"]
    assert (row[:3], row[3].mentions[0].end) == ((1, 2, "Ann met Bo."), 3)
    with pytest.raises(OonpError, match="Two columns are called 'id'"):
        add_ontology(frame, "model", text="id")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "txt"}, "Did you mean 'text'"),
        ({"text": "id"}, "holds int"),
        ({"output": "ID"}, "already"),
        ({"given": "events"}, "event_spans"),
    ],
)
def test_a_wrong_column_is_found_before_the_job_runs(spark, options, message):
    with pytest.raises(OonpError, match=message):
        add_ontology(spark.createDataFrame([], "id int, text string"), "model", **options)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark.sql.functions", None)
    with pytest.raises(OonpError, match=r'pip install "\.\[spark\]"'):
        add_ontology(None, "model")


def test_it_has_the_parsed_values_and_ids_that_parse_writes(spark, tmp_path):
    pytest.importorskip("dateparser")
    classes = {
        kind: {"mentions": [kind.upper()], "properties": {"name": {"type": "text", "parse": kind}}}
        for kind in ("money", "date")
    }
    (tmp_path / "schema.yml").write_text(json.dumps({"objects": classes, "currency": "USD"}))
    nlp = spacy.blank("en")
    nlp.add_pipe("oonp", config={"schema": str(tmp_path / "schema.yml")})
    mentions = [{"start": 0, "end": 4, "label": "MONEY", "kb_id": "Q1"}, {"start": 9, "end": 18, "label": "DATE"}]
    record = {"id": 1, "text": "$300 was yesterday", "mentions": mentions, "meta": {"date": "2020-03-02"}}
    with pytest.warns(OonpWarning, match="untrained"):
        (expected,) = parse_records(nlp, [record], given=["mentions"])
    expected = Record.from_dict(expected | {"actions": None, "meta": None})
    money, day = (obj.properties["name"] for obj in expected.objects)
    assert (money.number, money.unit, day.date, expected.objects[0].kb_id) == (300, "USD", "2020-03-01", "Q1")

    columns = "id int, body string, mentions array<struct<start: int, end: int, label: string, kb_id: string>>"
    for column, value in [("date date", datetime.date(2020, 3, 2)), ("meta struct<date: string>", record["meta"])]:
        frame = spark.createDataFrame([(1, record["text"], mentions, value)], f"{columns}, {column}")
        (row,) = add_ontology(frame, nlp, text="body", given="mentions").collect()
        found = as_record(row)
        assert found.model_copy(update={"oonp_derived": expected.oonp_derived}) == expected
        assert (found.oonp_derived or {}).keys() == (expected.oonp_derived or {}).keys()


@pytest.mark.parametrize("properties", ["map<string, string>", "struct<name: string, age: string>"])
def test_given_objects_come_from_a_column(spark, properties):
    drugs = [
        {"id": id, "type": "Drug", "properties": {"name": name}} for id, name in (("a", "Aspirin"), ("h", "Heparin"))
    ]
    drugs.append({"id": "x", "type": "Drug", "properties": None})
    rows = [(1, "He took Aspirin.", drugs), (2, "No list.", None), (3, "Odd.", [drugs[0] | {"type": "Pill"}])]
    columns = f"id int, body string, objects array<struct<id: string, type: string, properties: {properties}>>"
    good, *bad = add_ontology(spark.createDataFrame(rows, columns), follower(), text="body", given="objects").collect()
    ontology = Ontology.from_dict(as_record(good).to_dict())
    assert [(obj.id, obj["name"], len(obj.mentions)) for obj in ontology.objects()] == [
        ("a", "Aspirin", 1),
        ("h", "Heparin", 0),
        ("x", None, 0),
    ]
    assert all(obj.given for obj in good.ontology.objects)
    assert len(ontology.at(0).objects()) == 3 and ontology.object("h").histories == {"status": [], "dose": []}
    assert "no 'objects'" in bad[0].ontology.error and "Pill" in bad[1].ontology.error


def test_the_struct_has_every_key_of_a_records_output():
    only_input = {"text", "aliases", "snapshots", "actions", "meta"}
    parts = (Record, Mention, EventSpan, ObjectRecord, Property, HistoryEntry, LinkRecord)
    keys = {key for part in parts for key in part.model_fields}
    assert set(re.findall(r"(\w+)`?:", ONTOLOGY_TYPE)) - {"error"} == keys - only_input


@pytest.mark.parametrize("record", [contract_record(), medication()], ids=["fields", "histories"])
def test_the_struct_holds_a_records_objects(spark, record):
    line = json.dumps(Record.from_dict(record).to_dict())
    frame = spark.createDataFrame([(record["id"], record["text"], line)], "id string, body string, line string")
    parsed = pytest.importorskip("pyspark.sql.functions").from_json("line", ONTOLOGY_TYPE)
    assert as_record(frame.withColumn("ontology", parsed).first()).objects == Record.from_dict(record).objects
