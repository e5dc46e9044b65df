import os
import shutil
import sys

import pytest
from typer.testing import CliRunner

from spacy_oonp import OonpError, Record, add_ontology, read_records, write_records
from spacy_oonp.cli import app
from tests.compatibility.test_examples import ON_SPARK
from tests.corpora import ROOT
from tests.examples import code_blocks
from tests.running.pipelines import untrained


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
