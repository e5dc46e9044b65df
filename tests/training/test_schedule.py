import pytest

from spacy_oonp import make_config, write_records
from spacy_oonp.neural.objectives import Supervised
from spacy_oonp.schedule import plan_schedule
from tests.reading.samples import marked


@pytest.mark.parametrize(("records", "words", "copies"), [(40, 150, 2), (600, 150, 1), (1300, 150, 0), (600, 50, 2)])
def test_there_are_fewer_copies_where_each_has_to_be_encoded(records, words, copies):
    assert plan_schedule(records, 10, words, is_encoded=True).swapped_copies == copies


@pytest.mark.parametrize(
    ("records", "mentions", "steps", "size", "copies"),
    [
        (400, 10, 1000, 8, 6),
        (20, 10, 670, 8, 6),
        (1600, 10, 2000, 8, 1),
        (9000, 10, 3000, 8, 0),
        (400, 130, 1000, 2, 1),
    ],
)
def test_updates_grow_with_the_corpus_and_dense_texts_get_small_batches(records, mentions, steps, size, copies):
    schedule = plan_schedule(records, mentions)
    assert (schedule.max_steps, schedule.batch_size, schedule.swapped_copies) == (steps, size, copies)


@pytest.mark.parametrize(("mentions", "size"), [(10, 8), (130, 2)])
def test_the_config_has_the_batch_size_and_explores_in_dense_texts_too(tmp_path, mentions, size):
    write_records(data := tmp_path / "data.jsonl", [marked("[w:W=w] " * mentions)])
    config = make_config(data, data, lang="xx", given="mentions,events")
    assert config["training"]["batcher"]["size"] == size
    assert config["components"]["oonp"]["objective"].get("explore", Supervised.explore) > 0


def test_long_texts_get_small_batches_and_a_large_corpus_is_not_held():
    short, long, many = (
        plan_schedule(records, 10, words) for records, words in ((200, 200), (200, 3000), (5000, 3000))
    )
    assert (short.batch_size, long.batch_size) == (8, 3)
    assert (short.is_lazy, many.is_lazy) == (False, True)
    assert long.docs_at_once < short.docs_at_once
    encoded = plan_schedule(200, 10, 3000, is_encoded=True)
    assert (encoded.swapped_copies, encoded.is_lazy) == (0, False)


@pytest.mark.parametrize(
    ("options", "steps", "size"),
    [
        ({}, 1400, 8),
        ({"locates": True}, 1000, 8),
        ({"is_encoded": True}, 1000, 8),
        ({"is_encoded": True, "is_tuned": True}, 1000, 4),
    ],
)
def test_from_raw_text_the_updates_depend_on_what_is_learnt(options, steps, size):
    schedule = plan_schedule(400, 10, finds_mentions=True, **options)
    assert (schedule.max_steps, schedule.batch_size) == (steps, size)
