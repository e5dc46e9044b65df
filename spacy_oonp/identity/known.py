"""Find the known things that a name may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..errors import OonpError
from ..text.keys import name_key
from .names import Name, similarity, to_name

MIN_SCORE = 0.83  # one wrong letter in a word of six
_MARGIN = 0.05  # candidates whose scores are closer than this fit alike


class KnownThing(NamedTuple):
    id: str
    name: str
    aliases: Sequence[str] = ()
    type: str | None = None  # the class of the objects that it may match; None is any class


class KnownIndex:
    def __init__(self, things: Iterable[KnownThing], min_score: float) -> None:
        if not 0 < min_score <= 1:
            raise OonpError(f"The least score is {min_score}. Give a number above 0 and at most 1.")
        self._min_score = min_score
        self._things: dict[Name, list[KnownThing]] = defaultdict(list)
        self._names_with: dict[str, set[Name]] = defaultdict(set)  # by word
        for thing in things:
            aliases = [thing.aliases] if isinstance(thing.aliases, str) else thing.aliases
            for name in map(to_name, (thing.name, *aliases)):
                self._things[name].append(thing)
                for word in name:
                    self._names_with[word].add(name)
        self._words = list(self._names_with)
        self._alike = lru_cache(maxsize=2**16)(self._find_alike)

    def best(self, names: Iterable[Name], type: str) -> dict[str, float]:
        """The ids that fit an object's names best, with their scores. Several fit alike, and none is no match."""
        scores: dict[str, float] = defaultdict(float)
        for name in names:
            for other, score in self._alike(name):
                for thing in self._things[other]:
                    if thing.type is None or name_key(thing.type) == name_key(type):
                        scores[str(thing.id)] = max(scores[str(thing.id)], score)
        top = max(scores.values(), default=0)
        return {id: score for id, score in scores.items() if top >= self._min_score and top - score < _MARGIN}

    def _find_alike(self, name: Name) -> list[tuple[Name, float]]:
        """Every word of a match is alike, so one word is enough to narrow the search. Near misses count as rivals."""
        least = max(self._min_score - _MARGIN, 0)
        words = process.extract(
            max(name, key=len), self._words, scorer=OSA.normalized_similarity, score_cutoff=least, limit=None
        )
        others = {other for word, _, _ in words for other in self._names_with[word]}
        return [(other, score) for other in others if (score := similarity(name, other)) >= least]
