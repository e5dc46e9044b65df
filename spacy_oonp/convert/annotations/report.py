"""What a conversion read, and everything that it changed or left behind."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ...errors import OonpError


class ConversionError(OonpError):
    """An export cannot be read, or converting it would lose something."""


class Outcome(StrEnum):
    CHOSEN = "Chosen"  # once for the whole export, by the evidence
    LEFT_OUT = "Left out"  # it was never a finished annotation, so it is no loss
    NOTED = "Noted"
    REPAIRED = "Repaired"
    GUESSED = "Guessed"  # the evidence allows another reading too
    DROPPED = "Dropped"


class Entry(NamedTuple):
    outcome: Outcome
    topic: str
    where: str
    detail: str

    def __str__(self) -> str:
        return f"{self.where}: {self.detail}" if self.detail else self.where


@dataclass
class Report:
    read: Counter[str] = field(default_factory=Counter)
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # those that were read, which no output may replace

    def choose(self, topic: str, where: str, detail: str = "") -> None:
        self.entries.append(Entry(Outcome.CHOSEN, topic, where, detail))

    def leave_out(self, topic: str, where: str, detail: str = "") -> None:
        self.entries.append(Entry(Outcome.LEFT_OUT, topic, where, detail))

    def note(self, topic: str, where: str, detail: str = "") -> None:
        self.entries.append(Entry(Outcome.NOTED, topic, where, detail))

    def repair(self, topic: str, where: str, detail: str = "") -> None:
        self.entries.append(Entry(Outcome.REPAIRED, topic, where, detail))

    def guess(self, topic: str, where: str, detail: str = "") -> None:
        self.entries.append(Entry(Outcome.GUESSED, topic, where, detail))

    def drop(self, topic: str, where: str, detail: str = "") -> None:
        self.entries.append(Entry(Outcome.DROPPED, topic, where, detail))

    @property
    def losses(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome is Outcome.DROPPED]

    @property
    def guesses(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome is Outcome.GUESSED]

    def grouped(self) -> dict[tuple[Outcome, str], list[Entry]]:
        """The entries by outcome and topic, with the losses last."""
        groups: dict[tuple[Outcome, str], list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: list(Outcome).index(entry.outcome)):
            groups.setdefault(entry[:2], []).append(entry)
        return groups
