"""Turn ProPara's tables into weak records, in which each participant's `exists` and `place` have a history."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from spacy_oonp import Record

ABSENT, UNNAMED = "-", "?"

Step = tuple[str, str, str]  # the action, and the places before and after it


def propara_records(sentences_tsv: str, answers_tsv: str) -> Iterator[Record]:
    """The tables have no header. Their rows begin with the paragraph's id and the sentence's number, from 1."""
    sentences: dict[int, dict[int, str]] = defaultdict(dict)
    for id, number, sentence in _rows(sentences_tsv, 3):
        sentences[int(id)][int(number)] = sentence.strip()
    steps: dict[int, dict[str, dict[int, Step]]] = defaultdict(lambda: defaultdict(dict))
    for id, number, participant, action, before, after in _rows(answers_tsv, 6):
        steps[int(id)][participant][int(number)] = action, before, after
    for paragraph, participants in steps.items():
        numbers = list(range(1, len(sentences[paragraph]) + 1))
        if sorted(sentences[paragraph]) != numbers or any(sorted(rows) != numbers for rows in participants.values()):
            raise ValueError(f"paragraph {paragraph} does not have one answer for each sentence and participant")
        parts = [sentences[paragraph][number] for number in numbers]
        snapshots = [0, *(end - 1 for end in accumulate(len(part) + 1 for part in parts))]
        objects = [
            _participant(f"o{i}", name, [participants[name][number] for number in numbers], snapshots)
            for i, name in enumerate(sorted(participants, key=_spellings), 1)
        ]
        data = {"id": str(paragraph), "text": " ".join(parts), "snapshots": snapshots, "objects": objects, "links": []}
        yield Record.from_dict(data, f"paragraph {paragraph}")


def _rows(table: str, width: int) -> list[list[str]]:
    return [line.rstrip("\r").split("\t")[:width] for line in table.split("\n") if line.strip()]


def _spellings(participant: str) -> list[str]:
    return [name.strip() for name in participant.split(";")]


def _participant(id: str, participant: str, steps: list[Step], snapshots: list[int]) -> dict[str, Any]:
    exists: list[dict[str, Any]] = []
    places: list[dict[str, Any]] = []
    previous = None
    for offset, (action, _, place) in zip(snapshots, [("NONE", "", steps[0][1]), *steps]):
        if previous is None or (place == ABSENT) != (previous == ABSENT):
            _end(exists, offset)
            exists.append({"value": "no" if place == ABSENT else "yes", "since": offset})
        if place != previous or action == "MOVE":  # a move may be from one unnamed place to another
            _end(places, offset)
            if place != ABSENT:
                places.append({"value": None if place == UNNAMED else place, "since": offset})
        previous = place
    name, *aliases = _spellings(participant)
    properties = {
        "name": {"value": name, "aliases": aliases or None},
        "exists": {"history": exists},
        "place": {"history": places},
    }
    return {"id": id, "type": "Participant", "properties": properties}


def _end(history: list[dict[str, Any]], offset: int) -> None:
    if history:
        history[-1].setdefault("until", offset)
