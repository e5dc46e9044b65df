"""`oonp_events` in the mode "sentences": which kinds of event each sentence tells of. It learns from weak records."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from typing import cast

import numpy as np
from scipy.special import expit, logit, logsumexp
from spacy.language import Language
from spacy.training import Example
from torch import Tensor, nn

from ..models.torch_layer import shim_of
from ..neural.likelihood import UNLISTED_WEIGHT, any_place_loss
from ..neural.taggers import UnitTagger
from ..reading.boundaries import sentences
from .candidates import LEAST_PROBABILITY, Candidate
from .event_tagger import EventTagger, Tagged
from .words import Words


class SentenceTagger(EventTagger):
    """A sentence may tell of several kinds, so each has a probability of its own."""

    _by_word = True

    @property
    def tags(self) -> list[int | str]:
        return list(self.cfg["event_labels"])

    def _units(self, words: Words) -> list[int]:
        found = sentences(words.layout, words.starts, self.cfg["boundary_pattern"]) if len(words) else []
        return sorted({0, len(words), *(bisect_left(words.starts, start) for start, _ in found[1:])})

    def _probabilities(self, logits: Tensor) -> np.ndarray:
        return logits.detach().sigmoid().cpu().numpy()

    def _decode(self, words: Words, cuts: list[int], scores: np.ndarray) -> Tagged:
        """A sentence is offered under its likeliest kind, with the odds of all. Another kind must be sure alone."""
        found, threshold = [], self.cfg["threshold"]
        totals = expit(logsumexp(logit(scores.astype(float).clip(max=1 - 1e-9)), axis=1))
        for unit in np.flatnonzero(totals > self.cfg["least"]).tolist():
            place, (best, *others) = words.offsets(cuts[unit], cuts[unit + 1]), np.argsort(-scores[unit])
            kinds = [
                (best, totals[unit]),
                *((tag, scores[unit, tag]) for tag in others if scores[unit, tag] > threshold),
            ]
            found += [
                Candidate(*place, self.cfg["event_labels"][tag], float(p), bool(p <= threshold)) for tag, p in kinds
            ]
        return Tagged([each[:3] for each in found if not each.is_faint], found)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        super().initialize(get_examples, nlp=nlp)
        self.cfg["least"] = LEAST_PROBABILITY
        self.start_low()

    def start_low(self) -> None:
        """Most sentences tell of no event, and at first each word adds odds of about 1 to its sentence."""
        nn.init.constant_(cast(UnitTagger, shim_of(self.model).module).output.bias, 2 * logit(LEAST_PROBABILITY))

    def _loss(self, logits: Tensor, examples: list[Example], units: list[list[int]]) -> Tensor:
        """A text that has no event of a kind is a sure negative for it. One that has may tell of it elsewhere too."""
        weights, wanted = np.zeros(logits.shape, dtype=np.float32), []
        for example, cuts, base in zip(examples, units, accumulate((len(cuts) - 1 for cuts in units), initial=0)):
            own = weights[base : base + len(cuts) - 1]
            own[:] = self.key in example.reference.spans
            for tag, places in self._events(example, cuts):
                own[:, tag] = UNLISTED_WEIGHT
                wanted.append([(base + unit) * len(self.tags) + tag for unit in places])
        return any_place_loss(logits, wanted, weights)

    def _events(self, example: Example, cuts: list[int]) -> list[tuple[int, set[int]]]:
        """For each gold event, its tag and the sentences that its spans touch."""
        words = self.words(example.predicted)
        places: dict[tuple[int, int], set[int]] = defaultdict(set)
        for span in example.reference.spans.get(self.key, ()):
            first, stop = words.touched_by(span)
            touched = {unit for unit, (start, end) in enumerate(pairwise(cuts)) if start < stop and first < end}
            if touched and span.label_ in self.tags:
                places[self.tags.index(span.label_), span.id] |= touched
        return [(tag, found) for (tag, _), found in places.items()]
