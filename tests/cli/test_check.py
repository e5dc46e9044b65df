import json
import re

import pytest
import spacy
from typer.testing import CliRunner

from spacy_oonp.cli import app

SCHEMA = """\
objects:
  Person: {mentions: [PER]}
  Item: {mentions: [ITEM], properties: {value: {type: text, from: [MONEY]}}}
links:
  owns: {source: Person, target: Item}
  stole: {source: Person, target: Item}
"""


def record(text="Ann has a red bike, $9", link="owns", **more):
    mentions = [(0, 3, "PER"), (10, 18, "ITEM"), (20, 22, "MONEY")]
    return {
        "text": text,
        "mentions": [dict(zip(("start", "end", "label"), mention)) for mention in mentions],
        "objects": [
            {"id": "p", "type": "Person", "mentions": [0]},
            {"id": "i", "type": "Item", "mentions": [1], "properties": {"value": {"mention": 2}}},
        ],
        "links": [{"type": link, "source": "p", "target": "i"}],
    } | more


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema.yml").write_text(SCHEMA)

    def run(*options, **files):
        for name, lines in files.items():
            written = (line if isinstance(line, str) else json.dumps(line) for line in lines)
            (tmp_path / f"{name}.jsonl").write_text("\n".join(written))
        result = CliRunner().invoke(app, ["check", ".", "--schema", "schema.yml", *options])
        return result.exit_code, re.sub(" +", " ", result.output)

    return run


def test_counts_and_warnings(check):
    train = [record(f"Ann has a red bike, $9 {n}") for n in range(10)] + [record("Annihas a red bike, $9")]
    code, output = check(train=train, dev=[record("ANN has a red bike, $9  3")])
    assert code == 0
    for line in [
        "class Person 1 11",
        "property Item.value 1 11",
        "link stole 0 0",
        "under 10 examples in train.jsonl (1)\n link stole: 0",
        "shared between splits, which inflate scores (1)\n train.jsonl, line 4 repeats dev.jsonl, line 1",
        "of 'en' (1)\n train.jsonl, line 11: PER 'Ann' lies in 'Annihas'",
    ]:
        assert line in output


@pytest.mark.parametrize(
    ("sizes", "training"),
    [
        ({"dev": 2, "train": 2}, "train.jsonl"),
        ({"test": 3, "Train": 2}, "Train.jsonl"),
        ({"cases_dev": 2, "latest": 2}, "latest.jsonl"),
        ({"a": 1, "b": 2}, "b.jsonl"),
        ({"dev": 2, "train1": 1, "train2": 1}, "train1.jsonl and train2.jsonl"),
    ],
)
def test_rare_labels_are_counted_where_training_happens(check, sizes, training):
    _, output = check(**{name: [record()] * size for name, size in sizes.items()})
    assert f"under 10 examples in {training} (5)\n class Item: 2" in output


def test_texts_without_spans_are_named(check):
    _, output = check(train=[record(), record("It rained.", mentions=[], objects=[], links=[])])
    assert "nothing to find (1)\n train.jsonl, line 2" in output


def test_one_run_lists_every_fault(check):
    code, output = check(train=[record(link="own"), "{", record(id="a"), record(id="a"), record("short")])
    assert code == 1
    assert "Faults (4)" in output
    for fault in ["line 1: links[0].type", "line 2: not valid JSON", "line 4: id: 'a'", "line 5: mentions[1]"]:
        assert fault in output


def test_the_share_of_gold_that_a_pipeline_reaches(check, tmp_path):
    nlp = spacy.blank("en")
    patterns = [("PER", "Ann"), ("ITEM", "bike"), ("ITEM", "Eva")]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": text} for label, text in patterns])
    nlp.to_disk(tmp_path / "ruler")
    _, output = check("--pipeline", "ruler", train=[record(), record("Eva has a red bike, $9")])
    for line in ["PER mentions 2 50.0% 50.0%", "objects 4 25.0% 75.0%", "properties 2 0.0% 0.0%", "links 2 0.0% 50.0%"]:
        assert line in output


def weak(text, item, value):
    objects = [
        {"id": "p", "type": "Person", "properties": {"name": "Ann"}},
        {"id": "i", "type": "Item", "properties": {"name": item, "value": value, "state": "used"}},
    ]
    return {"text": text, "objects": objects, "links": [{"type": "owns", "source": "p", "target": "i"}]}


WEAK_SCHEMA = """\
objects:
  Person: {mentions: [PER], properties: {name: {type: text}}}
  Item:
    mentions: [ITEM]
    properties: {name: {type: text}, value: {type: text, from: [MONEY]}, state: {type: category, values: [used]}}
links:
  owns: {source: Person, target: Item}
"""


def test_the_share_of_weak_gold_that_a_pipeline_reaches(check, tmp_path):
    nlp = spacy.blank("en")
    patterns = [("PER", "Ann"), ("ITEM", "bike"), ("MONEY", "4,000"), ("PER", "goats")]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": text} for label, text in patterns])
    nlp.to_disk(tmp_path / "ruler")
    (tmp_path / "schema.yml").write_text(WEAK_SCHEMA)
    train = [
        weak("Ann has a bike worth EUR 4,000.", "Bike", "EUR 4,000"),
        weak("Ann has a red bike worth three goats.", "red bike", "three goats"),
        weak("Ann has a car.", "car", None),
        weak("Ann has a bike.", "bicycle", None),
    ]
    _, output = check("--pipeline", "ruler", train=train)
    for line in [
        "property Item.value 2\n",
        "Item.name values 4 25.0% 50.0%",
        "Item.value values 2 0.0% 50.0%",
        "Person.name values 4 100.0% 100.0%",
        "objects 8 62.5% 75.0%",
        "properties 14 42.9% 64.3%",
        "links 4 25.0% 50.0%",
    ]:
        assert line in output


@pytest.mark.parametrize(
    ("options", "lines", "message"),
    [
        ([], [], "the file is empty"),
        (["--lang", "klingon"], [record()], "cannot use 'klingon'"),
        (["--pipeline", "nowhere"], [record()], "Name a package or a folder"),
    ],
)
def test_refusals(check, options, lines, message):
    code, output = check(*options, train=lines)
    assert code == 1
    assert message in output


FIELDS_SCHEMA = """\
objects:
  Deed:
    document: true
    properties:
      party: {type: text, from: [PER], many: true}
      day: {type: text, from: [DATE], parse: date}
      fee: {type: text, from: [MONEY], parse: money}
      signed: {type: category, values: [signed, draft]}
      topic: {type: category, values: [land, goods], many: true}
"""


def deed(text, **cells):
    return {"text": text, "objects": [{"id": "d", "type": "Deed", "properties": {"signed": "signed"} | cells}]}


def test_the_cells_of_a_documents_fields_are_counted_by_their_meaning(check, tmp_path):
    pytest.importorskip("pint")
    (tmp_path / "schema.yml").write_text(FIELDS_SCHEMA)
    train = [
        deed("ACME, Inc. pays EUR 4,000 on 3 May 2019.", party=["Acme Inc", "Bo"], day="2019-05-03", fee="4000"),
        deed("Ann pays over $5 on 05/03/2019.", party=["Ann"], day="2019-05-03", fee="$5", topic=["land", "goods"]),
        deed("Ann pays three goats.", party=[], day=None, fee="three goats", topic=[]),
    ]
    code, output = check(train=train)
    assert code == 0
    for line in [
        "property Deed.party 3\n",
        "Deed.party 3 2 67%",
        "Deed.day 2 1 50%",
        "Deed.fee 3 2 67% 1",
        "line 1: 'Bo'\n",
        "line 2: '$5' is there only as a bound",
        "cannot be parsed, and so match only by their words (1)\n train.jsonl, line 3: 'three goats'",
        "add `date_order: mdy`",
        "Deed.signed draft 0",
        "Deed.topic (none) 1",
        "always be given (1)\n Deed.signed: 'signed'",
        "Deed.topic 'goods': 1",
        "Training on 19 words takes roughly",
    ]:
        assert line in output
    assert "no links" not in output


def test_the_share_of_fields_that_a_pipeline_reaches(check, tmp_path):
    pytest.importorskip("pint")
    nlp = spacy.blank("en")
    patterns = [("PER", "Ann"), ("DATE", "3 May 2019")]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": text} for label, text in patterns])
    nlp.to_disk(tmp_path / "ruler")
    (tmp_path / "schema.yml").write_text(FIELDS_SCHEMA)
    _, output = check("--pipeline", "ruler", train=[deed("Ann, Bo: 3 May 2019", party=["Ann", "Bo"], day="2019-05-03")])
    for line in ["Deed.party values 2 50.0% 50.0%", "Deed.day values 1 100.0% 100.0%", "properties 4 75.0% 75.0%"]:
        assert line in output
