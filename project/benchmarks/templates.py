"""Template F1 of Du, Rush and Cardie (2021): python -m project.benchmarks.templates GOLD PREDICTED

Gold is each record's `meta.templates`. Templates of one type pair one to one, and the type and each filler count once.
"""

import argparse
import json
import re
import string
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from spacy_oonp import Record, read_records
from spacy_oonp.evaluation.intervals import resample

_IGNORED = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


class Template(NamedTuple):
    types: list[str]  # any of them is right
    fillers: list[tuple[str, set[str]]]  # a role, and the strings that may stand for its filler


def normalise(text: str) -> str:
    return " ".join(_ARTICLE.sub(" ", text.lower().translate(_IGNORED)).split())


def gold_templates(record: Record) -> list[Template]:
    return [
        Template(
            template["type"].split(" / "),
            [(role, set(map(normalise, entity))) for role in template if role != "type" for entity in template[role]],
        )
        for template in record.meta["templates"]
    ]


def predicted_templates(record: Record) -> list[Template]:
    values = {
        obj.id: {name: prop.value for name, prop in (obj.properties or {}).items() if prop.value}
        for obj in record.objects or ()
    }
    events = (obj for obj in record.objects or () if obj.event is not None)
    templates = {obj.id: Template([values[obj.id].get("type", obj.type)], []) for obj in events}
    for link in record.links or ():
        for event, filler in ((link.source, link.target), (link.target, link.source)):
            if event in templates and filler not in templates and link.until is None:
                templates[event].fillers.append((link.type, {normalise(next(iter(values[filler].values()), ""))}))
    return list(templates.values())


def _hits(gold: Template, predicted: Template) -> tuple[int, int]:
    """How many of the predicted parts are right, and how many of the gold ones are found."""
    if predicted.types[0] not in gold.types:
        return 0, 0
    fits = [[role == other and name <= names for other, name in predicted.fillers] for role, names in gold.fillers]
    return 1 + sum(map(any, zip(*fits))), 1 + sum(map(any, fits))


def _count(gold: list[Template], predicted: list[Template]) -> Counter[str]:
    counts = Counter(gold=sum(len(t.fillers) + 1 for t in gold), predicted=sum(len(t.fillers) + 1 for t in predicted))
    if gold and predicted:
        hits = [[_hits(wanted, found) for found in predicted] for wanted in gold]
        for row, column in zip(*linear_sum_assignment(np.sum(hits, axis=2), maximize=True)):
            counts.update(dict(zip(("right", "found"), hits[row][column])))
    return counts


def _scores(counts: Counter[str]) -> list[float]:
    precision, recall = counts["right"] / (counts["predicted"] or 1), counts["found"] / (counts["gold"] or 1)
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return [round(100 * share, 2) for share in (precision, recall, f1)]


def score_templates(gold: Iterable[Record], predicted: Iterable[Record]) -> dict[str, float]:
    """`several_f1` is over the documents that have more than one template."""
    found = {record.id: predicted_templates(record) for record in predicted}
    every: Counter[str] = Counter()
    several: Counter[str] = Counter()
    for record in gold:
        counts = _count(wanted := gold_templates(record), found.get(record.id, []))
        every.update(counts)
        several.update(counts if len(wanted) > 1 else {})
    return dict(zip(("template_p", "template_r", "template_f1"), _scores(every)), several_f1=_scores(several)[2])


def template_interval(gold: Iterable[Record], predicted: Iterable[Record]) -> list[float]:
    """The 95% bootstrap interval of `template_f1`."""
    found = {record.id: predicted_templates(record) for record in predicted}
    counts = [_count(gold_templates(record), found.get(record.id, [])) for record in gold]
    precision, recall = (
        resample(np.array([(each[part], each[whole]) for each in counts]))
        for part, whole in (("right", "predicted"), ("found", "gold"))
    )
    return np.percentile(2 * precision * recall / np.maximum(precision + recall, 1e-9), [2.5, 97.5]).round(2).tolist()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, metavar="FILE", help="the gold records, and then the predicted ones")
    print(json.dumps(score_templates(*map(read_records, parser.parse_args().files))))
