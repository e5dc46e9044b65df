"""`oonp train` on properties that change."""

import pytest
import spacy

from project.notes import without_mentions
from spacy_oonp import Ontology, make_config, parse_records, write_records
from tests.cli.test_start_from import STILL
from tests.cli.training import command, train
from tests.components.samples import oonp, without_scores, write_schema
from tests.reading.kilns import KILN_YAML, histories, kilns

RECORDS = kilns(16)
GIVEN = ("--given", "mentions")


def parse(nlp, records=RECORDS, given=("mentions",)):
    return list(parse_records(nlp, records, given=given))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    train(folder := tmp_path_factory.mktemp("kilns"), *GIVEN, steps=80, records=RECORDS, schema=KILN_YAML)
    return folder / "out" / "model-last"


@pytest.fixture(scope="module")
def nlp(path):
    return spacy.load(path)


def test_the_saved_pipeline_has_learnt_the_histories(nlp):
    outputs = parse(nlp)
    assert list(map(histories, outputs)) == list(map(histories, RECORDS))
    assert nlp.config["training"]["score_weights"]["oonp_change_f1"] > 0
    entries = [
        e for out in outputs for o in out["objects"] for p in o["properties"].values() for e in p.get("history", ())
    ]
    assert all(0 < entry["score"] <= 1 for entry in entries)
    assert all(Ontology(output).trace() for output in outputs)


@pytest.mark.filterwarnings("ignore:A text is over", "ignore:Nothing before")
@pytest.mark.parametrize("given", [["mentions"], ["objects"], ["mentions", "objects"]], ids=",".join)
def test_odd_texts_are_read_alike_alone_and_in_a_batch(nlp, given):
    pots = [{"id": "nameless", "type": "Pot"}, {"id": "urn", "type": "Pot", "properties": {"name": "Urn"}}]
    odd = [
        {"text": text, "mentions": [], "objects": objects}
        for text in ("", " ", "...", "Everything cooled.", "壶碎了。Urn")
        for objects in ([], pots[:1], pots)
    ]
    records = [*odd, *RECORDS[:2]]
    alone = [output for record in records for output in parse(nlp, [record], given)]
    assert without_scores(parse(nlp, records, given)) == without_scores(alone)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[hot, cold]", "[warm, hot, cold]"),
        ("      heat:", "      glaze: {type: category, values: [matt, gloss], changes: true}\n      heat:"),
    ],
    ids=["a value", "a property"],
)
def test_every_weight_keeps_its_meaning_when_the_schema_grows(tmp_path, path, nlp, old, new):
    schema = KILN_YAML.replace(old, new)
    grown = train(tmp_path, "--start-from", path, *GIVEN, *STILL, steps=1, records=RECORDS, schema=schema)
    assert grown.get_pipe("oonp").schema != nlp.get_pipe("oonp").schema
    kept = [{key: own for key, own in histories(output).items() if "glaze" not in key} for output in parse(grown)]
    assert kept == list(map(histories, parse(nlp)))


def test_a_reward_alone_is_refused(tmp_path):
    result = oonp(*command(tmp_path, *GIVEN, "--objective", "reinforce", records=RECORDS, schema=KILN_YAML))
    assert result.exit_code == 1 and "A reward alone cannot teach" in result.output


def test_weak_histories_need_no_reward_and_their_objects_are_given_in_training(tmp_path):
    write_records(data := tmp_path / "data.jsonl", map(without_mentions, RECORDS))
    config = make_config(data, data, lang="xx", schema=write_schema(tmp_path, KILN_YAML), given="objects")
    assert "Supervised" in config["components"]["oonp"]["objective"]["@misc"]
    assert "objects" in config["corpora"]["train"]["given"] and config["corpora"]["dev"]["given"] == ["objects"]
    assert not config["corpora"]["train"]["parts"]


def test_training_on_weak_records_with_given_objects_runs_and_keeps_their_ids(tmp_path):
    unmentioned = {"id": "spare", "type": "Pot", "properties": {"name": "Dish"}}
    weak = [without_mentions(record).to_dict() for record in RECORDS[:4]]
    weak = [record | {"objects": [*record["objects"], unmentioned]} for record in weak]
    nlp = train(tmp_path, "--given", "objects", "--corpora.train.swapped_copies", 1, records=weak, schema=KILN_YAML)
    assert {tuple(obj["id"] for obj in out["objects"]) for out in parse(nlp, weak, ["objects"])} == {
        ("o1", "o2", "spare")
    }
