"""What the user gives to `oonp init` reaches the project's commands as one argument."""

import shlex

import pytest
from weasel.util import load_project_config

from spacy_oonp import write_records
from tests.components.samples import oonp, write_schema

NAMES = ["Llama 3 8B", "Bo's model", r"C:\models\new.gguf", 'a "b"', "${vars.seed} $5", "通义 🦙", "3.10", "-x", ""]


@pytest.mark.parametrize("name", NAMES)
def test_the_name_of_a_model_is_one_argument(tmp_path, name):
    write_records(tmp_path / "texts.jsonl", [{"text": "One."}, {"text": "Two."}])
    options = "--schema", write_schema(tmp_path), "--texts", tmp_path / "texts.jsonl", "--url", "http://[::1]:80/v1"
    assert oonp("init", tmp_path / "project", *options, f"--model={name}").exit_code == 0
    words = shlex.split(load_project_config(tmp_path / "project")["commands"][0]["script"][0])
    start = words.index("--url=http://[::1]:80/v1")
    assert words[start + 1 : start + 3] == [f"--model={name}", "--output"]
