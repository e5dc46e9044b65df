import itertools
import json
import multiprocessing

import pytest

from spacy_oonp import OonpError, Record
from spacy_oonp.inputs import InputRecord
from spacy_oonp.running.batches import BatchParser
from spacy_oonp.running.workers import Task, Workers
from tests.running.pipelines import untrained

pytestmark = pytest.mark.filterwarnings("ignore:.*is untrained")


def test_workers_stream_in_order_and_report_a_death(tmp_path):
    untrained().to_disk(tmp_path)
    numbers = itertools.count()
    endless = (InputRecord(f"line {i}", Record(id=i, text="Ann left.")) for i in numbers)
    others = set(multiprocessing.active_children())
    with Workers(Task(str(tmp_path)), 2) as workers:
        batches = workers.parse(endless)
        found = [json.loads(line)["id"] for batch in itertools.islice(batches, 10) for line in batch]
        assert found == list(range(640))
        assert next(numbers) < 1000
        (set(multiprocessing.active_children()) - others).pop().kill()
        with pytest.raises(OonpError, match=r"A worker died at or after line \d+"):
            list(itertools.islice(batches, 10_000))


def test_the_vocabulary_stops_growing_and_results_stay_the_same(tmp_path, monkeypatch):
    untrained().to_disk(tmp_path)
    growing = BatchParser(str(tmp_path))
    monkeypatch.setattr("spacy_oonp.running.batches._NEW_STRINGS", 5)
    bounded = BatchParser(str(tmp_path))
    sizes = []
    for batch in range(4):
        records = [Record(id=i, text=f"Ann said word{batch}x{i} to Bo. Ann's gone.") for i in range(10)]
        records.append(Record(id="too long", text="a" * (bounded.nlp.max_length + 1)))
        options = {"given": frozenset(), "actions": True}
        lines = bounded.parse(records, **options)
        assert lines == growing.parse(records, **options) and list(map(type, lines)) == [bytes] * 10 + [str]
        sizes.append(len(bounded.nlp.vocab.strings))
    assert len(set(sizes)) == 1 and sizes[0] < len(growing.nlp.vocab.strings)
