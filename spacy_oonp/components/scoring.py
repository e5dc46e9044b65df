"""The reader's scores for `nlp.evaluate` and the training loop, as fractions."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.training import Example

from .. import storage
from ..evaluation.metrics import Comparison, score_comparisons
from ..ontology.records import Record
from ..ontology.records.conformance import respell
from ..ontology.schema import Schema
from .gold import find_gold


def make_scorer(overlap: bool) -> Callable[..., dict[str, Any]]:
    return partial(score_examples, overlap=overlap)


def score_examples(
    examples: Iterable[Example], *, overlap: bool, schema: dict[str, Any] | None = None, **_: Any
) -> dict[str, Any]:
    declared = Schema.from_dict(schema) if schema else None
    comparisons = []
    for example in examples:
        if gold := find_gold(example):
            predicted = Record.from_dict(storage.get_ontology(example.predicted) or {"text": gold.text})
            gold = respell(gold, declared) if declared else gold
            comparisons.append(Comparison(gold, predicted, overlap=overlap, schema=declared))
    scores = score_comparisons(comparisons)
    per_type = {
        name: {"p": row["p"] / 100, "r": row["r"] / 100, "f": row["f1"] / 100}
        for rows in scores.pop("per_type").values()
        for name, row in rows.items()
    }
    always = dict.fromkeys(("order_acc", "link_f1", "fact_f1", "ont_acc"), 0.0)  # the console logger expects them
    del scores["docs"]
    return {f"oonp_{name}": value / 100 for name, value in (always | scores).items()} | {"oonp_per_type": per_type}
