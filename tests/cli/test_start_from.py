"""`oonp train --start-from`."""

import pytest
import spacy
import yaml

from spacy_oonp import parse_records, score_records, write_records
from tests.cli.training import command, train
from tests.components.samples import oonp
from tests.reading.samples import THEFT_YAML, thefts

STILL = ("--training.optimizer.learn_rate", "0.0", "--training.optimizer.use_averages", "false")


@pytest.fixture(scope="module")
def earlier(from_raw_text, tmp_path_factory):
    from_raw_text.to_disk(path := tmp_path_factory.mktemp("earlier"))
    return path


def test_every_weight_keeps_its_meaning_when_the_schema_grows(tmp_path, earlier, from_raw_text):
    schema = yaml.safe_load(THEFT_YAML)
    first = next(iter(schema["objects"]))
    own = schema["objects"][first]["properties"]
    schema["objects"][first]["properties"] = {"born": {"type": "text", "from": ["AGE"]}, **own}
    schema["objects"] = {"Animal": {"mentions": ["ANIMAL"], "properties": own}, **schema["objects"]}
    schema["links"] = {"owns": {"source": first, "target": "Animal"}, **schema["links"]}
    pet = {"id": "pet", "text": "Rex barked.", "mentions": [{"start": 0, "end": 3, "label": "ANIMAL"}]}
    pet["objects"] = [{"id": "a", "type": "Animal", "mentions": [0]}]
    grown = yaml.safe_dump(schema, sort_keys=False)
    nlp = train(tmp_path, "--start-from", earlier, *STILL, records=[*thefts(8), pet], schema=grown)
    assert nlp.pipe_names == from_raw_text.pipe_names and "ANIMAL" in nlp.get_pipe("ner").labels
    before, after = (list(parse_records(pipeline, thefts(8, seed=2))) for pipeline in (from_raw_text, nlp))
    assert any(record["links"] for record in before)
    assert [a for record in after for a in record["actions"]] == [a for record in before for a in record["actions"]]
    assert score_records(before, after)["ont_acc"] == 100


def test_other_components_stay_and_the_schema_is_the_saved_one(tmp_path, trained_path, trained):
    nlp = train(tmp_path, "--start-from", trained_path, *STILL, schema=None)
    assert nlp.pipe_names == trained.pipe_names
    assert nlp.get_pipe("oonp").schema == trained.get_pipe("oonp").schema
    before, after = (list(parse_records(pipeline, thefts(4, seed=2))) for pipeline in (trained, nlp))
    assert score_records(before, after)["ont_acc"] == 100


def test_it_takes_no_other_pretrained_knowledge(tmp_path, earlier):
    result = oonp(*command(tmp_path, "--start-from", earlier, "--base", earlier))
    assert result.exit_code == 1 and "Leave their options out" in result.output


@pytest.mark.parametrize("steps", [1, 10])
def test_a_short_run_on_few_records_loses_nothing_on_dev(tmp_path, earlier, from_raw_text, steps):
    grown = THEFT_YAML + "  owner: {source: Person, target: Item}\n"
    arguments = command(tmp_path, "--start-from", earlier, records=thefts(10, seed=4), schema=grown, steps=steps)
    write_records(tmp_path / "dev.jsonl", gold := thefts(12, seed=2))
    assert oonp(*arguments).exit_code == 0
    best = spacy.load(tmp_path / "out" / "model-best")
    before, after = (score_records(gold, parse_records(nlp, gold)) for nlp in (from_raw_text, best))
    assert after["link_f1"] + after["fact_f1"] >= before["link_f1"] + before["fact_f1"] > 150
