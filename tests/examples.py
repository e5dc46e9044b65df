"""Run the examples of a page of the docs: today's, or those of a release."""

import json
import re
import shlex
import shutil
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from tests.components.samples import oonp
from tests.corpora import ROOT

NEEDS = {"export.md": "networkx", "inputs.md": "pypdfium2", "values.md": "babel"}


def code_blocks(page):
    """The language and the code of each block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(code):
    """Each `oonp` command in a block, without that first word."""
    return re.findall(r"^oonp (.*)", code, re.M)


def set_up_clone(model):
    """Give the current folder what a user has after `make demo`."""
    shutil.copytree(ROOT / "assets", "assets", ignore=shutil.ignore_patterns("downloads"))
    shutil.copytree(model, "training/model-best")


def run_command(command, *options):
    result = oonp(*shlex.split(command, comments=True), *options)
    assert result.exit_code == 0, f"oonp {command}\n{result.output}"


def run_examples(page, on_command, *, changed=None):
    """Run the Python blocks in the current folder, and pass each `oonp` command to `on_command`.

    A YAML block is saved as schema.yml, and a JSON block as records.jsonl, for the examples after it. Lines that begin
    with `# >` are what a block must print, unless `changed` gives another line in their place.
    """
    pytest.importorskip(NEEDS.get(page.name, "spacy"))
    blocks, names = code_blocks(page), {}
    assert "py" not in dict(blocks)
    for language, code in blocks:
        if language == "yaml":
            Path("schema.yml").write_text(code, encoding="utf-8")
        elif language == "json":
            Path("records.jsonl").write_text(json.dumps(json.loads(code)))
        elif language == "python":
            with redirect_stdout(StringIO()) as printed:
                exec(code, names)
            shown = [(changed or {}).get(line, line) for line in re.findall(r"^# > (.*)", code, re.M)]
            assert printed.getvalue().splitlines() == shown or not shown
        for command in commands(code):
            on_command(command)
