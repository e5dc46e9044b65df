"""Every output of every command is tried on its inputs, on files of other kinds and on failing runs."""

import json
import re
import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path
from typing import NamedTuple, get_type_hints

import pytest
import typer

from spacy_oonp import parse_records, write_records
from spacy_oonp.cli import app
from spacy_oonp.export import _FORMATS
from tests.cli.training import GIVEN, tiny_config
from tests.components.samples import oonp, write_schema
from tests.llm.stand_in import completion, serve
from tests.reading.samples import thefts

OUT = "out"
BRIEFLY = "--lang xx --given mentions,events --training.max_steps 1 --config tiny"
TINY_STUDENT = "--training.max_steps 1 --components.oonp.model.tok2vec.rows 512"
# OUT stands for the output. Any other word with a suffix is an input; a failing run spoils the first.
LINES = [
    "convert tasks.jsonl --from doccano --output OUT",
    "convert tasks.jsonl --from doccano --output also --schema-output OUT",
    f"distill MODEL gold.jsonl --dev dev.jsonl --code code.py --output OUT {TINY_STUDENT}",
    *(f"evaluate MODEL gold.jsonl --code code.py {option} OUT" for option in ("--output", "--report", "--predictions")),
    *(f"export parsed.jsonl --to {format} --output OUT" for format in _FORMATS if format != "postgres"),
    "init OUT --data gold.jsonl --dev dev.jsonl --schema schema.yml --force",
    "label gold.jsonl --schema schema.yml --url URL --model any --workers 1 --output OUT --overwrite",
    "parse MODEL gold.jsonl --code code.py --output OUT --overwrite",
    "review parsed.jsonl --output OUT",
    f"train gold.jsonl --dev dev.jsonl --schema schema.yml --code code.py --output OUT {BRIEFLY}",
    "view parsed.jsonl --output OUT",
]
WRITES_NOTHING = {"check"}
# What is in the folder `others`, and the outputs that are of its kind.
OTHERS = {
    "notes.txt": None,
    "table.csv": None,
    "page.html": None,
    "meta.json": None,
    "gold.jsonl": r"parse |label |distill |convert .*--output OUT|init ",
    "schema.yml": r".*--schema-output OUT|init ",
    "own.db": r".*--to sqlite",
}


class Run(NamedTuple):
    """A command line that has run once, in the current folder."""

    line: str
    model: Path
    url: str

    def __call__(self, output=OUT):
        words = {"OUT": output, "MODEL": self.model, "URL": self.url}
        return oonp(*(words.get(word, word) for word in self.line.split()))

    @property
    def inputs(self):
        return [Path(word) for word in self.line.split() if re.fullmatch(r"\w+\.\w+", word)]

    @property
    def written(self):
        """The output, or if that is a folder, one of the files in it."""
        files = [path for path in (Path(OUT), *Path(OUT).rglob("*")) if path.is_file()]
        return min(files, key=lambda path: (len(path.parts), path))

    def is_refused(self, output=OUT):
        before, result = contents(), self(output)
        return result.exit_code == 1 and str(output) in result.stderr and contents() == before


def contents(root=""):
    return {path: path.read_bytes() for path in (Path(root), *Path(root).rglob("*")) if path.is_file()}


@pytest.fixture(scope="module")
def samples(trained, trained_path, tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("samples")):
        write_schema(folder)
        tiny_config(GIVEN, finders=()).to_disk("tiny")
        write_records("gold.jsonl", thefts(10))
        write_records("dev.jsonl", [record.to_dict() | {"id": "dev"} for record in thefts(1, seed=1)])
        write_records("parsed.jsonl", parse_records(trained, thefts(2)))
        Path("tasks.jsonl").write_text(json.dumps({"text": "Ann left.", "label": [[0, 3, "PERSON"]]}) + "\n")
        Path("code.py").write_text("# Rules would go here.\n")
        (others := Path("others")).mkdir()
        (others / "notes.txt").write_text("My notes.\n")
        (others / "table.csv").write_text("id,text\n1,Ann left.\n")
        (others / "page.html").write_text("<!DOCTYPE html><p>Mine")
        (others / "meta.json").write_text(json.dumps({"lang": "en", "performance": {"fact_f1": 1, "per_type": {}}}))
        shutil.copy("gold.jsonl", others)
        shutil.copy("schema.yml", others)
        with closing(sqlite3.connect(others / "own.db")) as database:
            database.execute("CREATE TABLE mine (a)")
    return folder


@pytest.fixture(scope="module")
def url():
    with serve(lambda _: completion({"objects": {}})) as (address, _):
        yield address


@pytest.fixture(scope="module", params=LINES)
def first_run(request, samples, trained_path, url, tmp_path_factory):
    run = Run(request.param, trained_path, url)
    with chdir(folder := shutil.copytree(samples, tmp_path_factory.mktemp("first") / "run")):
        result = run()
    if "pip install" in result.stderr:
        pytest.skip(result.stderr)
    assert result.exit_code == 0, result.output
    return run, folder


@pytest.fixture
def run(first_run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_run[1], tmp_path / "run"))
    return first_run[0]


def test_no_command_or_output_is_left_out():
    commands = typer.main.get_command(app).commands
    tried = {(words[0], words[words.index("OUT") - 1]) for words in map(str.split, LINES)}
    assert {name for name, _ in tried} | WRITES_NOTHING == set(commands)
    outputs = {
        (name, max(option.opts, key=len))
        for name, command in commands.items()
        for option in command.params
        if "Path" in repr(get_type_hints(command.callback).get(option.name)) or option.name == "output"
        if re.search(r"(?i)output|\bwrite\b", f"{option.name} {option.help}") and option.opts[0].startswith("-")
    }
    assert outputs == {(name, option) for name, option in tried if option.startswith("-")}


def test_an_input_is_not_written_over(run):
    written = run.written
    for source in run.inputs:
        assert run.is_refused(source), source
        written.unlink()
        written.hardlink_to(source)
        assert run.is_refused(), source


def test_a_file_of_another_kind_is_not_written_over(run):
    written = run.written
    for name, same_kind in OTHERS.items():
        if not (same_kind and re.match(same_kind, run.line)):
            assert run.is_refused(Path("others", name)), name
            shutil.copy(Path("others", name), written)
            assert run.is_refused(), name


@pytest.mark.parametrize("spoil", [lambda _: b"", lambda _: b"{cut\n", lambda good: good + b"{cut\n"], ids="012")
def test_a_failing_run_leaves_the_old_output(run, spoil):
    source, before = run.inputs[0], contents(OUT)
    source.write_bytes(spoil(source.read_bytes()))
    run()  # a command that passes over a bad line writes the same again, and may keep a backup
    assert {path: data for path, data in contents(OUT).items() if ".oonp-backups" not in path.parts} == before


def test_a_rerun_replaces_its_own_output(run):
    result = run()
    assert result.exit_code == 0, result.output
    assert run.written.stat().st_size


def test_a_dash_is_never_a_file_name(run):
    result = run("-")
    assert not Path("-").exists()
    if result.exit_code == 0:
        assert result.stdout_bytes == Path(OUT).read_bytes()
