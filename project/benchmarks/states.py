"""ProPara's document-level F1 (Tandon et al. 2018): python -m project.benchmarks.states GOLD PREDICTED

Objects pair by id, and their `exists` and `place` are read at the gold snapshots. Each text gets four questions:
what the process uses up, what it makes, what turns into what, and what moves. It needs NLTK, for its Porter stemmer.
"""

import argparse
import json
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np

from spacy_oonp import Record, read_records
from spacy_oonp.evaluation.intervals import resample
from spacy_oonp.ontology.records import HistoryEntry, ObjectRecord

DETERMINERS = {"a", "an", "the", "your", "his", "their", "my", "another", "other", "this", "that"}
UNNAMED = "unk"

Name = tuple[str, ...]  # the spellings of one thing
Slot = list[set[str]]  # things, each with its spellings


class Answer(NamedTuple):
    step: int  # answers of different steps never match
    slots: list[Slot]


class Changes(NamedTuple):
    """For each kind of change to one thing, the steps at which it happens, with the places."""

    created: dict[int, str]
    destroyed: dict[int, str]
    moved: dict[int, tuple[str, str]]


def _entry_at(obj: ObjectRecord | None, name: str, offset: int) -> HistoryEntry | None:
    prop = (obj.properties or {}).get(name) if obj else None
    return next((entry for entry in (prop.history or () if prop else ()) if entry.holds_at(offset)), None)


def _changes(record: Record, obj: ObjectRecord | None, snapshots: Sequence[int]) -> Changes:
    exists = [(entry := _entry_at(obj, "exists", at)) is not None and entry.value == "yes" for at in snapshots]
    entries = [_entry_at(obj, "place", at) for at in snapshots]
    places = [(record.value_of(entry) if entry else None) or UNNAMED for entry in entries]
    changes = Changes({}, {}, {})
    for step in range(1, len(snapshots)):
        if exists[step] and not exists[step - 1]:
            changes.created[step] = places[step]
        elif exists[step - 1] and not exists[step]:
            changes.destroyed[step] = places[step - 1]
        elif exists[step] and entries[step] is not entries[step - 1]:  # a new entry is a move, even to an unnamed place
            changes.moved[step] = places[step - 1], places[step]
    return changes


def _things(names: Iterable[Name]) -> Slot:
    return [set(name) for name in names]


def _places(places: Iterable[str]) -> Slot:
    from nltk.stem import PorterStemmer  # only this suite needs it

    slot = []
    for place in sorted(set(places)):
        first, _, rest = place.lower().partition(" ")
        slot.append({PorterStemmer().stem(rest if rest and first in DETERMINERS else place.lower()).strip()})
    return slot


def _conversions(changes: dict[Name, Changes], steps: int) -> list[Answer]:
    def at(step: int) -> tuple[dict[Name, str], dict[Name, str]]:
        destroyed = {name: each.destroyed[step] for name, each in changes.items() if step in each.destroyed}
        return destroyed, {name: each.created[step] for name, each in changes.items() if step in each.created}

    answers = []
    for step in range(1, steps + 1):
        old, new = at(step)
        places = [*old.values(), *new.values()]
        # Half a conversion is completed by the next step. The official scorer does not look ahead to the last step.
        next_old, next_new = at(step + 1) if step + 1 < steps else ({}, {})
        if old and not new and not next_old:
            places += next_new.values()
            new = {name: place for name, place in next_new.items() if name not in old}
        elif new and not old and not next_new:
            places += next_old.values()
            old = {name: place for name, place in next_old.items() if name not in new}
        if old and new:
            answers.append(Answer(step, [_things(old), _things(new), _places(places)]))
    return answers


def _answers(record: Record, names: dict[str, Name], snapshots: Sequence[int]) -> list[list[Answer]]:
    """The inputs, outputs, conversions and moves."""
    objects = {obj.id: obj for obj in record.objects or ()}
    changes = {name: _changes(record, objects.get(id), snapshots) for id, name in names.items()}
    inputs, outputs, moves = [], [], []
    for name, (created, destroyed, moved) in changes.items():
        if destroyed and not created:
            inputs.append(Answer(0, [_things([name])]))
        if created and not destroyed:
            outputs.append(Answer(0, [_things([name])]))
        moves += [Answer(step, [_things([name]), _places([a]), _places([b])]) for step, (a, b) in moved.items()]
    return [inputs, outputs, _conversions(changes, len(snapshots) - 1), moves]


def _jaccard(gold: Slot, predicted: Slot) -> float:
    """As in the official scorer, it can exceed 1 where two places of one slot have the same stem."""
    shared = sum(not wanted.isdisjoint(found) for wanted in gold for found in predicted)
    return 1.0 if gold == predicted else shared / (len(gold) + len(predicted) - shared)


def _precision_and_recall(gold: list[Answer], predicted: list[Answer]) -> tuple[float, float]:
    if not gold or not predicted:
        return float(not predicted), float(not gold)
    fits = [[mean(map(_jaccard, g.slots, p.slots)) if g.step == p.step else 0.0 for p in predicted] for g in gold]
    right = sum(map(max, zip(*fits)))
    # The official scorer counts only once where the two lists are equally long.
    found = right if len(gold) == len(predicted) else sum(map(max, fits))
    return right / len(predicted), found / len(gold)


def _compare(gold: Iterable[Record], predicted: Iterable[Record]) -> np.ndarray:
    """[documents, 4 questions, precision and recall]. A document with no prediction has no changes."""
    found = {record.id: record for record in predicted}
    rows = []
    for record in gold:
        names = {obj.id: _name(record, obj) for obj in record.objects or ()}
        pair = record, found.get(record.id, Record(text=record.text))
        rows.append(list(map(_precision_and_recall, *(_answers(r, names, record.snapshots or ()) for r in pair))))
    return np.array(rows)


def _name(record: Record, obj: ObjectRecord) -> Name:
    prop = (obj.properties or {})["name"]
    return (record.value_of(prop) or "", *(prop.aliases or ()))


def score_states(gold: Iterable[Record], predicted: Iterable[Record]) -> dict[str, float]:
    # The official scorer rounds each question's mean before it takes the mean of the four.
    sides = _compare(gold, predicted).T.tolist()
    precision, recall = (mean(round(mean(question), 3) for question in side) for side in sides)
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {"state_p": round(100 * precision, 2), "state_r": round(100 * recall, 2), "state_f1": round(100 * f1, 2)}


def state_interval(gold: Iterable[Record], predicted: Iterable[Record]) -> list[float]:
    """The 95% bootstrap interval of `state_f1`."""
    sides = _compare(gold, predicted).mean(1).T
    precision, recall = (resample(np.column_stack([side, np.ones(len(side))])) for side in sides)
    return np.percentile(2 * precision * recall / np.maximum(precision + recall, 1e-9), [2.5, 97.5]).round(2).tolist()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, metavar="FILE", help="the gold records, and then the predicted ones")
    print(json.dumps(score_states(*map(read_records, parser.parse_args().files))))
