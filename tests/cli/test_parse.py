import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
import spacy
from typer.testing import CliRunner

from spacy_oonp import OonpWarning, read_records, write_records
from spacy_oonp.cli import app
from spacy_oonp.running.workers import Workers
from tests.components.samples import TEXT, write_schema
from tests.corpora import ROOT
from tests.reading.samples import THEFT_YAML
from tests.running.pipelines import untrained, write_documents

FUSSY = """
import warnings
from spacy.language import Language

@Language.component("fussy")
def fussy(doc):
    warnings.warn("grumble")
    if "41" in doc.text:
        raise RuntimeError("not 41")
    return doc
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    untrained().to_disk(path)
    return path


def parse(*arguments):
    return CliRunner().invoke(app, ["parse", *map(str, arguments)], catch_exceptions=False)


def ids(path):
    return [record.id for record in read_records(path)]


def test_without_an_output_it_prints_each_ontology(model, tmp_path):
    (tmp_path / "a.txt").write_text("Ann met Bo. Ann left.")
    (tmp_path / "b.txt").write_text("")
    result = parse(model, tmp_path)
    with pytest.warns(OonpWarning) as caught:
        ontology = untrained()("Ann met Bo. Ann left.")._.ontology
    assert result.stdout == f"# a.txt\n{ontology}\n\n# b.txt\n(no objects)\n"
    assert (result.exit_code, result.stderr) == (0, f"Warning: {caught[0].message}\n")


def test_given_spans_and_meta_reach_the_output(model, tmp_path):
    mention = {"start": 8, "end": 10, "label": "PERSON"}
    write_records(tmp_path / "in.jsonl", [{"id": 5, "text": "Ann met Cy.", "mentions": [mention], "meta": {"a": 1}}])
    for flag, has_trace in (("--actions", True), ("--no-actions", False)):
        parse(model, tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl", "--given", "mentions", flag, "--overwrite")
        record = json.loads((tmp_path / "out.jsonl").read_text())
        assert (record["id"], record["meta"], record["mentions"]) == (5, {"a": 1}, [mention])
        assert (len(record["objects"]), "actions" in record) == (1, has_trace)


def test_bad_documents_are_named_and_can_be_made_up_for(model, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    texts = [
        ("a", "Ann."),
        ("long", "x" * 1_000_001),
        ("b", "Bo."),
        ("a", "Again."),
        ("null", None),
        ("half", "\ud83d"),
    ]
    source.write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts))
    for options in ((), ("--resume",)):
        result = parse(model, source, "-o", output, *options)
        assert (result.exit_code, ids(output)) == (3, ["a", "b"])
        for id, line in (("long", 2), ("a", 4), ("null", 5), ("half", 6)):
            assert f"Error: document {id!r}: {source}, line {line}: " in result.stderr
        assert "Failed: 4." in result.stderr

    write_records(source, [{"id": "a", "text": "Ann."}, {"id": "long", "text": "x"}, {"id": "b", "text": "Bo."}])
    result = parse(model, source, "-o", output, "--resume")
    assert (result.exit_code, ids(output)) == (0, ["a", "b", "long"])
    assert "Parsed 1 document in" in result.stderr and "Already there: 2." in result.stderr


def test_a_component_of_your_own_may_fail_on_one_document(model, tmp_path):
    (tmp_path / "code.py").write_text(FUSSY)
    config = shutil.copytree(model, tmp_path / "model") / "config.cfg"
    text = config.read_text().replace('["entity_ruler",', '["fussy","entity_ruler",')
    config.write_text(text + '\n[components.fussy]\nfactory = "fussy"\n')
    source = write_documents(tmp_path / "in.jsonl", 70)
    result = parse(config.parent, source, "-o", tmp_path / "out.jsonl", "--code", tmp_path / "code.py")
    assert f"document 'd41': {source}, line 42: RuntimeError: not 41" in result.stderr
    assert result.stderr.count("Warning: grumble") == 1
    assert ids(tmp_path / "out.jsonl") == [f"d{i}" for i in range(70) if i != 41]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("{model} in.jsonl -o out.jsonl", "exists already"),
        ("{model} in.jsonl -o out.jsonl --resume --overwrite", "one of them"),
        ("{model} out.jsonl -o out.jsonl --overwrite", "is the input"),
        ("{model} absent.jsonl -o out.jsonl --overwrite", "no such file"),
        ("{model} in.jsonl -o out.jsonl --overwrite --given mentoins", "mentoins"),
        ("no-such-model in.jsonl -o out.jsonl --overwrite", "no-such-model"),
        ("{model} in.jsonl --resume", "--output"),
    ],
)
def test_a_mistake_leaves_the_output_alone(model, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_documents(tmp_path / "in.jsonl", 1)
    (tmp_path / "out.jsonl").write_text("hours of work")
    result = parse(*(argument.format(model=model) for argument in arguments.split()))
    assert result.exit_code == 1 and message in result.stderr
    assert (tmp_path / "out.jsonl").read_text() == "hours of work"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_killed_run_leaves_no_worker_and_resumes_exactly(model, tmp_path):
    source, pipe, output = write_documents(tmp_path / "in.jsonl", 500), tmp_path / "pipe.jsonl", tmp_path / "out.jsonl"
    os.mkfifo(pipe)
    feed = os.open(pipe, os.O_RDWR)  # while this stays open the input has no end, so the kill is always midway
    command = [sys.executable, "-m", "spacy_oonp", "parse", model, pipe, "-o", output, "--workers", "2"]
    process = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, start_new_session=True)
    try:
        os.write(feed, b"".join(source.read_bytes().splitlines(keepends=True)[:280]))
        deadline = time.monotonic() + 300
        while not (output.exists() and b"\n" in output.read_bytes()):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        process.kill()
        process.communicate(timeout=60)  # the workers share its stderr, which ends only when they have all gone
    except BaseException:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    finally:
        os.close(feed)
    assert 0 < output.read_bytes().count(b"\n") < 280

    assert parse(model, source, "-o", output, "--resume").exit_code == 0
    parse(model, source, "-o", tmp_path / "unbroken.jsonl")
    assert output.read_bytes() == (tmp_path / "unbroken.jsonl").read_bytes()
    assert ids(output) == [f"d{i}" for i in range(500)]


def test_a_table_goes_from_standard_input_to_standard_output(model):
    arguments = ["parse", str(model), "-", "-o", "-", "--text-column", "body", "--id-column", "no"]
    result = CliRunner().invoke(app, arguments, input="No;Body;Court\nA1;Ann met 张三 too.;Leeds\n".encode())
    record = json.loads(result.stdout)
    assert (record["id"], record["meta"], len(record["objects"])) == ("A1", {"court": "Leeds"}, 2)
    page = CliRunner().invoke(app, ["view", "-", "-o", "-"], input=result.stdout_bytes)
    assert page.stdout.rstrip().endswith("</html>") and "张三" in page.stdout and "Wrote 1" in page.stderr
    assert "\r" not in result.stderr


def test_an_overwritten_output_stays_until_its_successor_is_complete(model, tmp_path, monkeypatch):
    source, output = write_documents(tmp_path / "in.jsonl", 70), tmp_path / "out.jsonl"
    write_records(output, [{"id": "old", "text": "Old."}])
    (tmp_path / "broken.json").write_text("[\n]")
    result = parse(model, tmp_path / "broken.json", "-o", output, "--overwrite")
    assert (result.exit_code, ids(output)) == (3, ["old"]) and "is left as it was" in result.stderr

    def stop_after_one_batch(self, documents, parse=Workers.parse):
        yield next(parse(self, documents))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "parse", stop_after_one_batch)
        assert (parse(model, source, "-o", output, "--overwrite").exit_code, ids(output)) == (130, ["old"])
    assert "Already there: 64." in parse(model, source, "-o", output, "--resume").stderr
    assert (ids(output), ids(tmp_path / ".oonp-backups" / "out.jsonl.1")) == (ids(source), ["old"])


def test_records_in_the_folder_that_is_read_are_not_overwritten(model, tmp_path):
    for name in ("a.jsonl", "b.jsonl"):
        write_records(tmp_path / name, [{"text": name}])
    assert parse(model, tmp_path, "-o", tmp_path / "a.jsonl", "--overwrite").exit_code == 1
    for _ in range(2):
        assert parse(model, tmp_path, "-o", tmp_path / "out.jsonl", "--overwrite").exit_code == 0
        assert ids(tmp_path / "out.jsonl") == ["a.jsonl:1", "b.jsonl:1"]


def test_resuming_with_another_pipeline_needs_a_flag(model, trained_path, tmp_path):
    output, copy = tmp_path / "out.jsonl", tmp_path / "copy.jsonl"
    parse(model, write_documents(tmp_path / "in.jsonl", 1), "-o", output)
    shutil.copy(output, copy)
    source = write_documents(tmp_path / "in.jsonl", 2)
    for path, message in ((output, "written by another pipeline"), (copy, "has no type 'PERSON'")):
        result = parse(trained_path, source, "-o", path, "--resume")
        assert (result.exit_code, ids(path)) == (1, ["d0"]) and message in result.stderr
    assert "another pipeline" in parse(model, source, "-o", output, "--resume", "--given", "mentions").stderr
    assert parse(shutil.copytree(model, tmp_path / "moved"), source, "-o", output, "--resume").exit_code == 0
    assert parse(trained_path, source, "-o", copy, "--resume", "--mix-pipelines").exit_code == 0
    assert ids(output) == ids(copy) == ["d0", "d1"]


def test_keys_of_the_users_own_pass_through_and_can_be_resumed(model, tmp_path):
    own = {"link": "https://example.org/a", "action": "filed", "object": {"kind": "memo"}}
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(json.dumps({"text": "Ann left.", "version": "2024-draft", **own}))
    assert parse(model, source, "-o", output).exit_code == 0
    assert "Already there: 1." in parse(model, source, "-o", output, "--resume").stderr
    (record,) = read_records(output)
    assert (record.version, record.model_extra) == (3, own | {"input_version": "2024-draft"})


def test_a_failed_write_names_the_output(model, tmp_path, monkeypatch):
    def fill_the_disk(self, documents):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Workers, "parse", fill_the_disk)
    result = parse(model, write_documents(tmp_path / "in.jsonl", 1), "-o", tmp_path / "out.jsonl")
    assert result.exit_code == 1 and f"{tmp_path / 'out.jsonl'}: cannot write it" in result.stderr


def test_values_that_stay_empty_are_counted(trained_path, tmp_path):
    pytest.importorskip("babel")
    schema = write_schema(tmp_path, THEFT_YAML.replace("[MONEY]", "[MONEY], parse: money"))
    spacy.load(trained_path, config={"components.oonp.schema": str(schema)}).to_disk(tmp_path / "model")
    write_records(tmp_path / "in.jsonl", [{"id": id, "text": TEXT} for id in "ab"])
    result = parse(tmp_path / "model", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    assert "Item.value: 2 of 2 values have no currency, such as '$90'" in result.output


@pytest.mark.parametrize("workers", [1, 2])
def test_a_schema_can_add_the_parsing_of_values(trained_path, tmp_path, workers):
    pytest.importorskip("babel")
    schema = write_schema(tmp_path, THEFT_YAML.replace("[MONEY]", "[MONEY], parse: money") + "currency: CAD\n")
    source, output = tmp_path / "in.txt", tmp_path / "out.jsonl"
    source.write_bytes(TEXT.encode("utf-16-le"))
    options = "-o", output, "--encoding", "utf-16-le"
    assert parse(trained_path, source, *options, "--schema", schema, "--workers", workers).exit_code == 0
    values = [obj["properties"].get("value", {}) for obj in json.loads(output.read_text())["objects"]]
    assert [(float(value["number"]), value["unit"]) for value in values if value.get("value")][:1] == [(90, "CAD")]
    assert parse(trained_path, source, *options, "--resume", "--schema", schema).exit_code == 0
    assert "another pipeline" in parse(trained_path, source, *options, "--resume").stderr


def test_a_schema_with_other_classes_is_refused(trained_path, tmp_path):
    schema = write_schema(tmp_path, THEFT_YAML.replace("Theft", "Loan"))
    result = parse(trained_path, write_documents(tmp_path / "in.jsonl", 1), "-o", tmp_path / "out", "--schema", schema)
    assert result.exit_code == 1 and "trained with other classes" in result.stderr
    assert not (tmp_path / "out").exists()
