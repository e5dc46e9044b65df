import json
import os
import random
import subprocess
import sys

import pytest

from project.benchmarks.states import score_states, state_interval
from spacy_oonp import Record, read_records, write_records
from tests.corpora import external

pytest.importorskip("nltk")


def thing(id, name, places, snapshots):
    """`places` has one for each snapshot: "-" where it does not exist, and "?" where the place is unnamed."""
    histories = {"exists": [], "place": []}
    for place, since, until in zip(places, snapshots, [*snapshots[1:], None]):
        values = {"exists": "no"} if place == "-" else {"exists": "yes", "place": None if place == "?" else place}
        for key, value in values.items():
            history = histories[key]
            if history and (history[-1]["value"], history[-1]["until"]) == (value, since):
                history[-1]["until"] = until
            else:
                history.append({"value": value, "since": since, "until": until})
    properties = {"name": name} | {key: {"history": history} for key, history in histories.items()}
    return {"id": id, "type": "Participant", "properties": properties}


def baking(dough, bread):
    objects = [thing("a", "dough", dough, [0, 6, 13]), thing("b", "bread", bread, [0, 6, 13])]
    return [Record.from_dict({"id": "1", "text": "Go in. Bake. ", "snapshots": [0, 6, 13], "objects": objects})]


def test_each_question_counts_a_quarter():
    gold = baking(["?", "oven", "-"], ["-", "-", "oven"])
    assert score_states(gold, baking(["?", "the ovens", "-"], ["-", "-", "the ovens"]))["state_f1"] == 100
    assert state_interval(gold, gold) == [100, 100]
    assert score_states(gold, []) == {"state_p": 100, "state_r": 0, "state_f1": 0}
    # The move is missed, and half of the conversion's places are right.
    scores = score_states(gold, baking(["?", "?", "-"], ["-", "-", "oven"]))
    assert (scores["state_p"], scores["state_r"]) == pytest.approx((95.83, 70.83), abs=0.02)


@pytest.mark.parametrize("noise", [0.1, 0.5])
def test_agreement_with_a_reference_scorer(tmp_path, noise):
    """OONP_STATE_SCORER names a script that takes two files of records, and prints its scores as JSON."""
    if not (scorer := os.environ.get("OONP_STATE_SCORER")):
        pytest.skip("OONP_STATE_SCORER is not set")
    path, chance, predicted = external("propara/train.jsonl"), random.Random(0), []
    gold = list(read_records(path))
    for record in gold[1:]:
        objects = []
        for obj in record.objects:
            history = obj.properties["place"].history
            places = [next((e.value or "?" for e in history if e.holds_at(at)), "-") for at in record.snapshots]
            places = [chance.choice([*places, "-", "?", "the Soils"]) if chance.random() < noise else p for p in places]
            objects += [thing(obj.id, "any", places, record.snapshots)] if chance.random() < 0.95 else []
        predicted.append(Record.from_dict({"id": record.id, "text": record.text, "objects": objects}))
    write_records(tmp_path / "predicted.jsonl", predicted)
    wanted = json.loads(subprocess.check_output([sys.executable, scorer, path, tmp_path / "predicted.jsonl"]))
    assert score_states(gold, predicted) == wanted
    low, high = state_interval(gold, predicted)
    assert 20 < low < wanted["state_f1"] < high < 95
