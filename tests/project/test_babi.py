import json

import pytest

from project.babi import prepare, questions, table
from spacy_oonp import Schema, read_records, write_records
from spacy_oonp.convert.babi import babi_schema, read_babi
from tests.corpora import external

STORIES = """\
1 Ida went to the barn.
2 Ida took the key.
3 Ida went to the attic.
4 Where is Ida?\tattic\t3
5 Where is the key?\tattic\t2 3
6 Ida gave the key to Tom.
7 Tom went to the cellar.
8 Tom dropped the key.
9 Tom went to the barn.
10 Where is the key?\tcellar\t7 8
11 Ida got the key.
12 Where was the key before the cellar?\tattic\t3 7
13 Who gave the key?\tIda\t6
14 Who received the key?\tTom\t6
15 Who gave the key to Tom?\tIda\t6
16 Who did Ida give the key to?\tTom\t6
17 What did Ida give to Tom?\tkey\t6
1 The barn is north of the attic.
2 The cellar is south of the attic.
3 What is north of the attic?\tbarn\t1
4 What is the attic north of?\tcellar\t2
"""
SHORT = "1 Ida went to the barn.\n2 Ida took the key.\n3 Ida went to the attic.\n4 Where is the key?\tattic\t2 3\n"


def convert(tmp_path, text):
    (tmp_path / "stories.txt").write_text(text)
    return read_babi(tmp_path / "stories.txt")


def test_every_kind_of_question_is_answered_from_the_graph(tmp_path):
    gold = convert(tmp_path, STORIES)
    assert questions.score_questions(gold, gold) == {"questions": 11, "accuracy": 100, "missed": []}
    unlinked = [record.model_copy(update={"links": []}) for record in gold]
    assert questions.score_questions(gold, unlinked)["accuracy"] == 0
    assert questions.score_questions(gold, gold[1:])["accuracy"] == 18.18


@pytest.mark.parametrize("task", prepare.TASKS)
def test_gold_graphs_answer_the_official_questions(task):
    gold = read_babi(prepare.find_file(external("babi/en"), task, "test"))
    scores = questions.score_questions(gold, gold)
    assert scores["questions"] == 1000
    # In these two, one person gives another two things, and the official answer is the earlier one.
    assert [missed["id"] for missed in scores["missed"]] == (["qa5-test-63", "qa5-test-186"] if task == 5 else [])


def test_table_columns(tmp_path):
    gold = convert(tmp_path, SHORT)
    schema = babi_schema(tmp_path / "stories.txt")
    # The three sentences allow 1, 3 and 5 links, of which 1, 2 and 2 hold. Four of six mentions are New.
    assert list(table.majority_row(gold, schema).values()) == [60, 44.44, None, 0, 0, 66.67, 0]
    assert set(table.score_row(gold, gold, schema).values()) == {100}
    never_held = gold[0].model_copy(update={"links": [link for link in gold[0].links if link.type != "held_by"]})
    assert list(table.score_row(gold, [never_held], schema).values()) == [80, 77.78, 100, 60, 75, 100, 0]


def test_scripts_from_stories_to_scores(tmp_path, capsys):
    (tmp_path / "babi/en").mkdir(parents=True)
    for split in ("train", "test"):
        (tmp_path / f"babi/en/qa2_two-supporting-facts_{split}.txt").write_text(SHORT * 20)
    prepare.main([str(tmp_path), str(tmp_path / "out"), "--tasks", "2"])
    folder = tmp_path / "out/qa2"
    assert [record.id for record in read_records(folder / "dev-final.jsonl")] == ["qa2-train-19", "qa2-train-20"]
    assert [record.is_weak for record in read_records(folder / "train-final.jsonl")] == [True] * 18
    assert [len(Schema.from_file(folder / name).rules) for name in ("schema.yml", "schema-no-rule.yml")] == [1, 0]

    gold, half, output = (str(folder / name) for name in ("test.jsonl", "half.jsonl", "scores.json"))
    write_records(half, list(read_records(gold))[:10])
    questions.main([gold, half])
    assert "50.0% of 20 questions" in capsys.readouterr().out
    table.main([gold, "--schema", str(folder / "schema.yml"), "--row", "Ours", gold, half, half, "--output", output])
    assert "| Majority guess | 60.00 | 44.44 | n/a |" in capsys.readouterr().out
    assert json.loads((folder / "scores.json").read_text())["Ours"]["MDP Acc"] == 50

    weak = str(folder / "dev-final.jsonl")
    with pytest.raises(SystemExit, match="without --final-only"):
        questions.main([weak, weak])
    with pytest.raises(SystemExit, match="without --final-only"):
        table.main([weak, "--schema", str(folder / "schema.yml")])
    with pytest.raises(SystemExit, match="there is no babi/en/qa1_"):
        prepare.main([str(tmp_path), str(tmp_path / "out")])
