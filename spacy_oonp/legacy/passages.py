"""How an event tagger of format 1 decodes. Its `cfg` has `proposes` set to false."""

import numpy as np

from ..reading.passages import OUTSIDE, PassageDecoder, Passages


class Format1Decoder(PassageDecoder):
    def _cuts(self, text: str, token_starts: list[int]) -> list[int]:
        """Each of the words in `openers` also begins a unit."""
        words = (text[start:end].rstrip().lower() for start, end in zip(token_starts, [*token_starts[1:], len(text)]))
        return super()._cuts(text, token_starts) + [i for i, word in enumerate(words) if word in self.cfg["openers"]]

    def events(self, cuts: list[int], scores: np.ndarray) -> Passages:
        """With `expects_event`, a text in which none is found has one at its likeliest part."""
        found, inside = super().events(cuts, scores), 1 - scores[:, OUTSIDE]
        if found or not self.cfg["expects_event"] or inside.max(initial=0) < self.cfg["least_probability"]:
            return found
        units = np.flatnonzero(inside > inside.max() / 4)
        return [(cuts[units[0]], cuts[units[-1] + 1], self._label(scores[units[0]]))]

    def anchors(self, cuts: list[int], scores: np.ndarray, events: Passages) -> None:
        """It offers the reader nothing to decide."""
