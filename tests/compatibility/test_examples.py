"""What a release's docs showed still works.

A folder such as `v2/examples` holds the code blocks of that release's README and docs, one file for each page. They run
against today's code, with a pipeline that the same release saved.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from spacy_oonp import export_records, write_records
from spacy_oonp.cli import app
from tests.components.samples import write_schema
from tests.examples import code_blocks, commands, run_command, run_examples, set_up_clone
from tests.reading.samples import THEFT, thefts

HERE = Path(__file__).parent
PAGES = sorted(HERE.glob("v*/examples/*.md"))
ON_SPARK = [page for page in PAGES if page.name == "scale.md"]  # its example runs with the tests of Spark
# These commands need a server, a download, a spreadsheet or worker processes. Only their arguments are checked.
NOT_RUN = re.compile(r"--url |--to postgres|--encoder |--base |\.xlsx |--workers ")
# What a page showed, and what it prints today, where the behaviour has changed on purpose. The changelog has each.
CHANGED = {
    "v2/examples/identity.md": {  # A name that is only like a known one is no longer matched.
        "Aldous, Dominic P-17 0.9": "Aldous, Dominic None None",
        "Dominic Aldus P-17 0.833": "Dominic Aldus None None",
    },
}


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: f"{page.parts[-3]}-{page.name}")


@pytest.fixture(scope="module")
def own_files(tmp_path_factory):
    """The files that the pages take for the user's own."""
    folder = tmp_path_factory.mktemp("own")
    write_schema(folder)
    (folder / "train").mkdir()
    for seed, name in enumerate(["train.jsonl", "dev.jsonl", "test.jsonl", "train/first.jsonl"]):
        write_records(folder / name, thefts(4, seed))
    (folder / "documents").mkdir()
    (folder / "documents" / "first.txt").write_text(thefts(1)[0].text)
    (folder / "people.csv").write_text("id,name\nP-1,Ann Lee\n")
    export_records(thefts(12), "labelstudio", folder / "studio", schema=THEFT)
    tasks = json.loads((folder / "studio" / "tasks.json").read_text(encoding="utf-8"))
    for task in tasks:
        task["annotations"] = task.pop("predictions")
    (folder / "corrected.json").write_text(json.dumps(tasks))
    (folder / "export.json").write_text(json.dumps(list(map(annotated_task, thefts(12)))))
    return folder


def annotated_task(record):
    """As Label Studio exports a text that was annotated from nothing."""
    spans = [{"start": mention.start, "end": mention.end, "labels": [mention.label]} for mention in record.mentions]
    kind = {"type": "labels", "from_name": "label", "to_name": "text"}
    results = [kind | {"id": str(number), "value": span} for number, span in enumerate(spans)]
    return {"id": record.id, "data": {"text": record.text}, "annotations": [{"result": results}]}


def run_briefly(command):
    command = re.sub("MODEL|my_project/training/model-best", "training/model-best", command)
    if NOT_RUN.search(command):
        return
    run_command(
        command,
        *(["--training.max_steps", 1, "--corpora.train.swapped_copies", 0] if command.startswith("train ") else []),
    )


@pytest.mark.filterwarnings("ignore:.*is untrained")
@for_each([page for page in PAGES if page not in ON_SPARK])
def test_the_examples_run_and_print_the_same(page, own_files, tmp_path, monkeypatch):
    for extra in ("babel", "cssselect2", "pypdfium2"):
        pytest.importorskip(extra)
    monkeypatch.chdir(shutil.copytree(own_files, tmp_path / "clone"))
    stored = page.parent.parent / "passages"
    set_up_clone(stored / "pipeline")
    if page.name != "README.md":  # that page writes the file itself
        shutil.copy(stored / "records.jsonl", "parsed.jsonl")
    if page.name == "labelling.md":  # there, Label Studio exports the corrections of our own records
        shutil.copy("corrected.json", "export.json")
    run_examples(page, run_briefly, changed=CHANGED.get(page.relative_to(HERE).as_posix(), {}))


def test_the_commands_that_cannot_run_here_still_take_their_arguments():
    shown = [command for page in PAGES for _, code in code_blocks(page) for command in commands(code)]
    for name, *arguments in map(shlex.split, filter(NOT_RUN.search, shown)):
        command = typer.main.get_command(app).commands[name]
        with command.make_context(name, arguments) as context:  # parses them, and runs nothing
            assert context.args == []
