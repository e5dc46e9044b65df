"""`oonp label` makes a history of the sentences that a model quotes."""

import json

import pytest

from spacy_oonp import Ontology, Record, read_records
from spacy_oonp.llm.prompt import as_reply
from tests.components.samples import oonp, write_schema
from tests.llm.stand_in import completion, serve
from tests.llm.test_label import arguments
from tests.llm.test_long_texts import FILLER
from tests.ontology.medication import FOLDER, medication, medication_schema, periods
from tests.ontology.samples import changed

REPLY = as_reply(Record.from_dict(medication()), medication_schema())


def label(folder, text, *replies):
    answers = iter(replies)
    with serve(lambda part: completion(json.dumps(next(answers)))) as (url, requests):
        command = arguments(folder, [text], url, "--max-characters", 1000, "--retries", 0)
        write_schema(folder, (FOLDER / "schema.yml").read_text())
        result = oonp(*command)
    assert result.exit_code == 0 and len(requests) == len(replies), result.output
    (record,) = read_records(folder / "out.jsonl", medication_schema())
    return Ontology.from_dict(record), " ".join(result.output.split())


def drug(dose, *changes):
    histories = {"dose": [{"sentence": sentence, "value": value} for sentence, value in changes]}
    return {"objects": {"Drug": [{"id": "x", "histories": histories, "properties": {"name": "Zed", "dose": dose}}]}}


def test_an_example_given_back_has_its_histories(tmp_path):
    ontology, output = label(tmp_path, medication()["text"] + " So was aspirin.", REPLY)
    assert periods(ontology) == periods(Ontology(medication())) and "misquoted" not in output


@pytest.mark.parametrize(
    "change", [{"sentence": "Never said.", "value": "5 mg"}, {"sentence": None, "value": "7 mg"}, "5 mg"]
)
def test_one_bad_change_leaves_the_value_at_the_end(tmp_path, change):
    reply = changed(drug("9 mg", (None, None), ("Then 9 mg.", "9 mg")), "objects.Drug.0.histories.dose.0", change)
    ontology, output = label(tmp_path, "Zed was 5 mg. Then 9 mg.", reply)
    assert (ontology.objects()[0]["dose"], periods(ontology)) == ("9 mg", {}) and "misquoted" in output


@pytest.mark.parametrize(
    ("later", "final", "history"),
    [
        (drug("9 mg", ("Zed became 9 mg", "9 mg")), "9 mg", ["5 mg", "9 mg"]),
        (drug(None, ("Zed became 9 mg.", None)), None, ["5 mg"]),
        (drug(None), "5 mg", ["5 mg"]),
        (drug("9 mg"), "9 mg", []),
    ],
)
def test_the_parts_of_a_long_text_give_one_history(tmp_path, later, final, history):
    text = " ".join(["Zed was 5 mg.", *[FILLER] * 25, "Zed became 9 mg."])
    ontology, _ = label(tmp_path, text, drug("5 mg", ("Zed was 5 mg.", "5 mg")), later)
    (obj,) = ontology.objects()
    assert (obj["dose"], [period.value for period in obj.histories.get("dose", ())]) == (final, history)
