"""What each release stored still opens whole.

A folder such as `v2/passages` holds one tiny pipeline, its schema and the records that it gave. Some also hold the
records as a DocBin or as a database. Each release's own code wrote its folders, so they are never made again.
"""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_oonp import Schema, export_records, parse_records, read_records, score_records, write_records
from tests.components.samples import oonp, without_scores


def folders_with(name):
    folders = sorted(path.parent for path in Path(__file__).parent.glob(f"v*/*/{name}"))
    return pytest.mark.parametrize("folder", folders, ids=lambda path: f"{path.parent.name}-{path.name}")


def stored_schema(folder):
    if "parse:" in (folder / "schema.yml").read_text(encoding="utf-8"):
        pytest.importorskip("babel")
    return Schema.from_file(folder / "schema.yml")


def stored_records(folder):
    return [record.to_dict() for record in read_records(folder / "records.jsonl", stored_schema(folder))]


def without_version(record):
    """A record is written in the newest version, which also notes what was derived from the schema."""
    return {key: value for key, value in record.items() if key not in ("version", "oonp_derived")}


def lines_of(path):
    return [without_version(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()]


def load(folder):
    stored_schema(folder)
    if (folder / "pipeline" / "oonp_encoder").exists():
        pytest.importorskip("spacy_transformers")
    return spacy.load(folder / "pipeline")


def assert_gives_the_stored_records(nlp, folder):
    records = stored_records(folder)
    found = list(parse_records(nlp, records, given=records[0]["meta"].get("given", "")))
    if "oonp_derived" not in records[0]:  # the release did not yet note which values it had parsed
        found = [{key: value for key, value in record.items() if key != "oonp_derived"} for record in found]
    assert without_scores(list(map(without_version, found))) == without_scores(lines_of(folder / "records.jsonl"))
    for key in ("objects", "links"):
        new, old = ([fact["score"] for record in side for fact in record[key]] for side in (found, records))
        assert len(old) >= 6
        assert new == pytest.approx(old, abs=0.01)


@folders_with("pipeline")
def test_the_pipeline_gives_the_stored_records(folder):
    nlp = load(folder)
    assert nlp.get_pipe("oonp").schema == stored_schema(folder)
    assert_gives_the_stored_records(nlp, folder)


@folders_with("pipeline")
def test_training_can_go_on_from_it(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    nlp, gold, records = load(folder), stored_records(folder), tmp_path / "few.jsonl"
    write_records(records, gold[:6])
    given = gold[0]["meta"].get("given", "")
    still = "--training.max_steps 1 --training.optimizer.learn_rate 0.0 --training.optimizer.use_averages false"
    still += " --corpora.train.swapped_copies 0"
    data = records, "--dev", records, "--given", given, "--start-from", folder / "pipeline"
    result = oonp("train", *data, "--output", tmp_path / "out", *still.split())
    if "transformer" in nlp.pipe_factories.values():  # the reader listens to it
        assert result.exit_code == 1 and "cannot be continued" in result.output
        return
    assert result.exit_code == 0, result.output
    found = parse_records(spacy.load(tmp_path / "out" / "model-last"), gold, given=given)
    assert score_records(gold, found)["fact_f1"] > 90


@folders_with("pipeline")
def test_saved_again_it_still_does(folder, tmp_path):
    load(folder).to_disk(tmp_path)
    assert_gives_the_stored_records(spacy.load(tmp_path), folder)


@folders_with("records.jsonl")
def test_records_that_are_read_and_written_again_lose_nothing(folder, tmp_path):
    write_records(tmp_path / "copy.jsonl", stored_records(folder))
    assert lines_of(tmp_path / "copy.jsonl") == lines_of(folder / "records.jsonl")


@folders_with("docs.spacy")
def test_the_docbin_holds_the_stored_records(folder):
    docs = DocBin().from_disk(folder / "docs.spacy").get_docs(Vocab())
    for doc, record in zip(docs, stored_records(folder), strict=True):
        assert without_version(doc._.ontology | {"id": record["id"], "meta": record["meta"]}) == without_version(record)


@folders_with("records.db")
def test_exporting_again_keeps_every_row_and_column(folder, tmp_path):
    path = Path(shutil.copy(folder / "records.db", tmp_path))
    export_records(stored_records(folder), "sqlite", path)
    assert_has_the_stored_rows(path, folder)


@folders_with("records.db")
def test_a_new_database_has_the_stored_rows_and_columns(folder, tmp_path):
    export_records(stored_records(folder), "sqlite", tmp_path / "new.db", schema=stored_schema(folder))
    assert_has_the_stored_rows(tmp_path / "new.db", folder)


def assert_has_the_stored_rows(path, folder):
    with closing(sqlite3.connect(folder / "records.db")) as old, closing(sqlite3.connect(path)) as new:
        # Tables named oonp_... are the export's notes to itself, such as its version.
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'oonp%'"
        names = {name for (name,) in old.execute(query)}
        assert names >= {"documents", "objects", "mentions", "properties", "links", "evidence"}
        for name in names:
            rows = old.execute(f'SELECT * FROM "{name}"')
            columns = ", ".join(f"[{column[0]}]" for column in rows.description)
            assert Counter(new.execute(f'SELECT {columns} FROM "{name}"')) == Counter(rows) != {}, name
