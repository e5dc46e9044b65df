"""A rough estimate of what training will cost, for the default recipe on one core."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from ..text.scripts import UNSPACED

SECONDS_PER_THOUSAND_WORDS = 2.4
BASE_BYTES = 700_000_000
BYTES_PER_WORD = 8_000

_WORD = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")  # without spaces, each character is a token


class Estimate(NamedTuple):
    words: int
    seconds: float
    bytes: int

    def __str__(self) -> str:
        minutes = max(round(self.seconds / 60), 1)
        time = "1 minute" if minutes == 1 else f"{minutes:,} minutes"
        return f"Training on {self.words:,} words takes roughly {time} of one core, and {self.bytes / 1e9:.1f} GB."


def estimate_training(texts: Iterable[str]) -> Estimate:
    words = sum(len(_WORD.findall(text)) for text in texts)
    return Estimate(words, SECONDS_PER_THOUSAND_WORDS * words / 1000, BASE_BYTES + BYTES_PER_WORD * words)
