"""Have an accurate pipeline label bare texts, for a small one to learn from."""

import json
import time
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language

from ..errors import OonpWarning, TrainingError
from ..evaluation.metrics import score_records
from ..inputs import Failure, InputRecord, Inputs
from ..neural.layers import torch_threads
from ..ontology.records import Record
from ..ontology.records.files import write_records
from ..ontology.records.provenance import PIPELINE, with_labeller
from ..progress import progress
from ..running.parsing import find_reader, parse_records
from ..running.workers import Task, Workers
from ..text.keys import words_key


def label_texts(teacher: str, inputs: Inputs, output: Path, *, gold: Collection[Record]) -> Counter[str]:
    """Write the teacher's reading of each text that `gold` lacks, and count those "read", "gold" and "failed"."""
    known, counts = {words_key(record.text) for record in gold}, Counter[str]()

    def unlabelled() -> Iterator[InputRecord | Failure]:
        for item in progress(inputs, "The teacher reads", total=inputs.count()):
            if isinstance(item, InputRecord) and words_key(item.record.text) in known:
                counts["gold"] += 1
            else:
                yield item

    def records(workers: Workers) -> Iterator[dict[str, Any]]:
        has_objects = False
        for result in (result for batch in workers.parse(unlabelled()) for result in batch):
            counts["failed" if isinstance(result, Failure) else "read"] += 1
            if isinstance(result, Failure):
                warnings.warn(f"Left out: {result.message}", OonpWarning, stacklevel=1)
                continue
            record = json.loads(result)
            has_objects |= bool(record["objects"])
            yield record | {"meta": with_labeller(record.get("meta"), PIPELINE)}
        if not counts["read"]:
            raise TrainingError("There is no text for the teacher to read, other than those of --dev and --train.")
        if not has_objects:
            raise TrainingError(f"{teacher} finds no object in these texts. A teacher must be trained for raw text.")

    cores = torch.get_num_threads()
    with Workers(Task(teacher, actions=False), 1) as workers:
        torch.set_num_threads(cores)  # a worker keeps to one core, but this one is alone
        write_records(output, records(workers), keep_old=True)
    return counts


def measure(nlp: Language, gold: Sequence[Record]) -> dict[str, Any]:
    """The scores from raw text, and the "speed" in tokens a second of one thread's CPU time."""
    gold = [record.model_copy(update={"id": str(number)}) for number, record in enumerate(gold)]
    with torch_threads(1):
        nlp("A first text sets the pipeline up.")
        started = time.process_time()
        found = list(parse_records(nlp, progress(gold, "Scoring")))
        seconds = time.process_time() - started
    scores = score_records(gold, found, schema=find_reader(nlp).schema)
    return scores | {"speed": sum(len(nlp.make_doc(record.text)) for record in gold) / seconds}
