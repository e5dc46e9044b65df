"""Cut a text into units, such as clauses, and turn a tag for each unit into the passages that tell of events."""

from bisect import bisect_left
from itertools import pairwise
from typing import Any

import numpy as np

from .boundaries import BOUNDARY_PATTERN, find_ends

OUTSIDE, CONTINUE, START = 0, 1, 2  # from START on there is one tag for each label
# Saved with each tagger.
EVENT_SETTINGS = {
    "max_unit": 40,  # tokens; text without punctuation is cut this often
    "threshold": 0.5,  # the probability above which a unit starts an event, or lies outside all
    "least_probability": 0.1,  # a unit outside all events is still offered to the reader if it has this
    "boundary_pattern": BOUNDARY_PATTERN,
}

Passages = list[tuple[int, int, str]]  # each with its start, end and label


class PassageDecoder:
    """`cuts` are what `units` gives, and `scores` the probability of each tag for each unit."""

    def __init__(self, cfg: dict[str, Any]) -> None:
        self.cfg = cfg

    def units(self, text: str, token_starts: list[int]) -> list[int]:
        """The first token of each unit, and then the number of tokens."""
        cuts, longest = {0, len(token_starts), *self._cuts(text, token_starts)}, self.cfg["max_unit"]
        firsts = (cut for start, end in pairwise(sorted(cuts)) for cut in range(start, end, longest))
        return [*firsts, len(token_starts)]

    def _cuts(self, text: str, token_starts: list[int]) -> list[int]:
        _, clause_ends = find_ends(text, token_starts, self.cfg["boundary_pattern"])
        return [bisect_left(token_starts, end) for end in clause_ends]

    def events(self, cuts: list[int], scores: np.ndarray) -> Passages:
        """Where three neighbouring units reach the threshold only together, the likeliest starts the event."""
        starts, threshold = scores[:, START:].sum(axis=1).tolist(), self.cfg["threshold"]
        found: Passages = []
        for i, (start, end) in enumerate(pairwise(cuts)):
            nearby = starts[max(i - 1, 0) : i + 2]
            begins = starts[i] > threshold or (starts[i] == max(nearby) and sum(nearby) > threshold)
            if not begins and scores[i, OUTSIDE] > threshold:
                continue
            if begins or not found:
                found.append((start, end, self._label(scores[i])))
            else:  # events are unbroken, so a clause that continues one also closes the gap before it
                found[-1] = (found[-1][0], end, found[-1][2])
        return found

    def anchors(self, cuts: list[int], scores: np.ndarray, events: Passages) -> Passages | None:
        """What the reader decides among: the events, and the runs of units that may be one after all.

        A text with no event offers its likeliest part. None would make the reader take the events as they are.
        """
        inside = 1 - scores[:, OUTSIDE]
        least = self.cfg["least_probability"] if events else inside.max(initial=0) / 4
        for start, end, _ in events:
            inside[cuts.index(start) : cuts.index(end)] = -1
        edges = np.flatnonzero(np.diff(inside >= least, prepend=False, append=False)).reshape(-1, 2)
        return sorted(events + [(cuts[first], cuts[stop], self._label(scores[first])) for first, stop in edges])

    def probability(self, cuts: list[int], scores: np.ndarray, passage: tuple[int, int, str]) -> float:
        """That a passage tells of an event: that of its likeliest unit."""
        return float(1 - scores[cuts.index(passage[0]) : cuts.index(passage[1]), OUTSIDE].min())

    def _label(self, scores: np.ndarray) -> str:
        return self.cfg["event_labels"][scores[START:].argmax()]
