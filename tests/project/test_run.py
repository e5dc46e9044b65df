import json
from dataclasses import replace

import pytest

from project.benchmarks import run
from spacy_oonp import write_records
from tests.components.samples import write_schema
from tests.reading.samples import thefts


def test_every_row_names_configs_that_exist():
    names = {name for rows in run.read_suites().values() for row in rows for name in row.configs}
    assert names == {path.stem for path in (run.PROJECT / "configs").iterdir()}


def test_a_row_is_trained_and_scored_once(tmp_path, monkeypatch, capsys):
    (corpus := tmp_path / "corpus").mkdir()
    write_schema(corpus)
    for seed, split in enumerate(("train", "dev", "test")):
        write_records(corpus / f"{split}.jsonl", thefts(8, seed))
    settings = {
        "columns": ["order_acc", "mdp_acc"],
        "configs": ["equal_size", "ordinal"],
        "options": "--training.max_steps 3",
    }
    rows = [run.Row(name="toy", corpus=str(corpus), **settings), run.Row(name="lost", corpus="none", columns=[])]
    monkeypatch.setattr(run, "read_suites", lambda: {"suite": rows})
    run.main(["suite", "--output", str(tmp_path)])
    printed, folder = capsys.readouterr().out, tmp_path / "suite" / "toy" / "0"
    assert f"| toy | 1 | {json.loads((folder / 'scores.json').read_text())['order_acc']:.1f} | n/a |" in printed
    assert "data is absent: lost" in printed
    monkeypatch.setattr(run, "train", lambda *_: pytest.fail("It was trained again."))
    run.main(["suite", "--output", str(tmp_path)])
    assert capsys.readouterr().out == printed
    with pytest.raises(SystemExit, match="No row has its data"):
        run.main(["suite", "--rows", "lost"])


def test_a_result_is_out_of_date_once_the_code_the_row_or_the_data_changes(tmp_path, monkeypatch):
    for name in ("package", "corpus"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(run.spacy_oonp, "__file__", str(tmp_path / "package" / "__init__.py"))
    row = run.Row(name="toy", corpus=str(tmp_path / "corpus"), columns=[])
    seen = {run.fingerprint(row), run.fingerprint(row), run.fingerprint(replace(row, lang="zh"))}
    for file in ("package/reader.py", "corpus/train.jsonl"):
        (tmp_path / file).write_text("changed")
        seen.add(run.fingerprint(row))
    assert len(seen) == 4


def test_scores_on_dev_are_kept_for_the_columns_that_training_measured(tmp_path):
    performance = {"oonp_link_f1": 0.5, "oonp_fact_f1": 0.0, "oonp_ont_acc": 1.0, "oonp_step_f1": None}
    (tmp_path / "meta.json").write_text(json.dumps({"performance": performance}))
    row = run.Row(name="toy", corpus="", columns=["dev_link_f1", "fact_f1", "step_f1", "state_f1"])
    assert run.dev_scores(row, tmp_path) == {"dev_link_f1": 50, "dev_fact_f1": 0}
