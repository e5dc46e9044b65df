"""A rough estimate of what training will cost, for the default recipe on one core."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from ..schedule import HELD_WORDS, PART_WORDS, plan_schedule
from ..text.scripts import count_words

# Measured on the contracts and the theft reports of docs/results.md.
SECONDS_PER_TEXT = 0.016  # that an update reads
SECONDS_PER_THOUSAND_WORDS = 0.085
BASE_BYTES = 900_000_000
BYTES_PER_HELD_WORD = 700


class Estimate(NamedTuple):
    words: int
    seconds: float
    bytes: int

    def __str__(self) -> str:
        minutes = max(round(self.seconds / 60), 1)
        time = "1 minute" if minutes == 1 else f"{minutes:,} minutes"
        return f"Training on {self.words:,} words takes roughly {time} of one core, and {self.bytes / 1e9:.1f} GB."


def estimate_training(texts: Iterable[str]) -> Estimate:
    lengths = list(map(count_words, texts))
    words, parts = sum(lengths), max(sum(ceil(length / PART_WORDS) for length in lengths), 1)
    schedule = plan_schedule(parts, 0, words / parts, finds_mentions=True)
    seconds = SECONDS_PER_TEXT + SECONDS_PER_THOUSAND_WORDS * words / parts / 1000
    seconds *= schedule.max_steps * schedule.batch_size
    held = HELD_WORDS / 2 if schedule.is_lazy else words * (1 + schedule.swapped_copies)
    return Estimate(words, seconds, BASE_BYTES + int(BYTES_PER_HELD_WORD * held))
