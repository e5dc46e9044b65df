"""Find the names that are like a given one, without comparing it with them all."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .names import Name, must_be_equal, similarity, unaccented_words


class NearNames:
    def __init__(self, names: Iterable[Name], min_score: float) -> None:
        self._min_score = min_score
        self._names_with: dict[str, list[Name]] = defaultdict(list)  # by word
        for name in names:
            for word in unaccented_words(name):
                self._names_with[word].append(name)
        self._words_with: dict[str, list[str]] = defaultdict(list)  # by beginning, and by ending
        for word in self._names_with:
            for edge in _edges(word):
                self._words_with[edge].append(word)
        self._words_like = lru_cache(maxsize=2**16)(self._find_words_like)

    def like(self, name: Name) -> list[Name]:
        """The names that reach the least score, best first."""
        if not (words := unaccented_words(name)):
            return []
        # Every word of a near name is alike, so it is enough to try the names that fit the rarest word.
        rarest = min(map(self._words_like, words), key=lambda alike: sum(len(self._names_with[word]) for word in alike))
        others = (other for word in rarest for other in self._names_with[word])
        scores = {other: similarity(words, unaccented_words(other)) for other in others}
        return sorted((other for other in scores if scores[other] >= self._min_score), key=lambda other: -scores[other])

    def _find_words_like(self, word: str) -> list[str]:
        alike = [word] if word in self._names_with else []
        for edge in _edges(word):
            choices = self._words_with.get(edge, [])
            found = process.extract(
                word, choices, scorer=OSA.normalized_similarity, score_cutoff=self._min_score, limit=None
            )
            alike += [other for other, _, _ in found]
        return list(dict.fromkeys(alike))


def _edges(word: str) -> list[str]:
    """One slip in a word of six letters or more leaves either its first two letters or its last three as they were."""
    return [] if must_be_equal(word) else [f"{word[:2]}-", f"-{word[-3:]}"]
