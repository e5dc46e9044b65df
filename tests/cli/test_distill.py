"""`oonp distill`, with the toy pipeline as the teacher."""

import json

import pytest
import spacy

from spacy_oonp import read_records, weaken, write_records
from spacy_oonp.training.streaming import RecordStream
from tests.components.samples import oonp, scores, toy_pipeline
from tests.reading.samples import marked, thefts

TINY = (
    *("--training.batcher.size", 4, "--training.optimizer.learn_rate", 0.02, "--training.dropout", 0.1),
    *("--components.oonp.model.tok2vec.rows", 512),
)


def distill(teacher, folder, *options, texts=None, steps=2):
    texts = [record.text for record in thefts(48, seed=2)] if texts is None else texts
    write_records(folder / "texts.jsonl", [{"text": text} for text in texts])
    write_records(folder / "dev.jsonl", thefts(6, seed=1))
    data = folder / "texts.jsonl", "--dev", folder / "dev.jsonl", "--output", folder / "out"
    return oonp("distill", teacher, *data, *options, "--training.max_steps", steps, *TINY)


def test_a_student_learns_from_bare_texts_and_both_are_reported(trained_path, tmp_path):
    result = distill(trained_path, tmp_path, steps=120)
    assert result.exit_code == 0, result.output
    student = spacy.load(tmp_path / "out" / "model-best")
    assert student.pipe_names == ["ner", "oonp_events", "oonp"]
    found = scores(student, thefts(6, seed=1), given=())
    assert found["fact_f1"] > 80
    rows = {line.split()[0]: line.split() for line in result.output.splitlines() if line.strip()}
    assert rows["Student"][3] == f"{found['fact_f1']:.1f}" and float(rows["Teacher"][3]) > 90
    assert {record.meta["model_labelled"] for record in read_records(tmp_path / "out" / "teacher.jsonl")} == {
        "spacy-oonp"
    }


@pytest.mark.parametrize("is_weak", [False, True])
def test_texts_that_have_gold_are_not_labelled_again(trained_path, tmp_path, is_weak):
    gold, fresh = thefts(5, seed=3), [record.text for record in thefts(4, seed=2)]
    bare = [weaken(record).model_copy(update={"mentions": None, "event_spans": None}) for record in gold]
    write_records(tmp_path / "gold.jsonl", bare if is_weak else gold)
    texts = [thefts(6, seed=1)[0].text.upper(), gold[0].text, *fresh]
    result = distill(trained_path, tmp_path, "--train", tmp_path / "gold.jsonl", texts=texts)
    assert result.exit_code == 0, result.output
    assert [record.text for record in read_records(tmp_path / "out" / "teacher.jsonl")] == fresh


@pytest.mark.parametrize(("texts", "message"), [(["It rained."], "finds no object"), ([], "no text for the teacher")])
def test_nothing_to_learn_from_is_an_error(trained_path, tmp_path, texts, message):
    result = distill(trained_path, tmp_path, texts=texts)
    assert result.exit_code == 1 and message in result.stderr
    assert not (tmp_path / "out" / "teacher.jsonl").exists()


def test_an_untrained_teacher_is_refused(tmp_path):
    toy_pipeline().to_disk(tmp_path / "untrained")
    result = distill(tmp_path / "untrained", tmp_path)
    assert result.exit_code == 1 and "nothing to teach" in result.stderr


def test_a_stream_gives_each_record_once_and_shows_every_label_first(tmp_path):
    lines = [marked(f"[w{n}:{'RARE' if n == 250 else 'USUAL'}]") for n in range(300)]
    (tmp_path / "all.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    stream = RecordStream(tmp_path / "all.jsonl", others := thefts(2))
    once, again = ([record.text for record in stream] for _ in range(2))
    assert sorted(once) == sorted(again) == sorted([line["text"] for line in lines] + [r.text for r in others])
    assert once != again and "w250" in once[:4]
