"""Lay a record out anew, in the ways that cleaning cannot wholly undo. Every character keeps its offset."""

import random
import re
from collections.abc import Callable

from ...ontology.records import Record
from .editing import editable


def _joined(text: str, chance: random.Random) -> str:
    return re.sub(r"\s", " ", text)


def _some_joined(text: str, chance: random.Random) -> str:
    return re.sub(r"\s{2,}|[^\S ]", lambda gap: " " * len(gap[0]) if chance.random() < 0.4 else gap[0], text)


def _split(text: str, chance: random.Random) -> str:
    """A line that happens to end with its sentence looks like the end of a paragraph."""
    return re.sub(r"(?<=[.!?]) ", lambda _: "\n" if chance.random() < 0.2 else " ", text)


def _capitals(text: str, chance: random.Random) -> str:
    return "".join(upper if len(upper := letter.upper()) == 1 else letter for letter in text)


_WAYS: list[Callable[[str, random.Random], str]] = [_joined, _some_joined, _split, _capitals]


def vary_layout(record: Record, chance: random.Random) -> Record:
    """Values are compared without regard to case and spacing, so they stay as they are."""
    return Record.from_dict(editable(record) | {"text": chance.choice(_WAYS)(record.text, chance)})
