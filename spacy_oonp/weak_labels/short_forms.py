"""Which single word can stand for a longer name later in a text, as a surname does."""

from collections import Counter
from collections.abc import Iterable

from ..ontology.records import Record
from ..text.search import WORD

LEAST_NAMING = 0.6  # of the texts that have the word, the share in which it is part of a value
MOST_TEXTS = 0.25  # a word in a larger share of all texts is too common
FEW_TEXTS = 3  # unless they are no more than these


class ShortForms:
    def __init__(self, records: Iterable[Record]) -> None:
        self._in_texts: Counter[str] = Counter()
        self._in_values: Counter[str] = Counter()
        count = 0
        for record in records:
            count += 1
            words = set(WORD.findall(record.text.casefold()))
            properties = (prop for obj in record.objects or () for prop in (obj.properties or {}).values())
            values = " ".join(value for prop in properties for value in prop.spellings)
            self._in_texts.update(words)
            self._in_values.update(words.intersection(WORD.findall(values.casefold())))
        self._most = max(MOST_TEXTS * count, FEW_TEXTS)

    def of(self, name: str) -> list[str]:
        """Its last word, and the first of a name in capitals, where the corpus shows that they name something."""
        words = name.split()
        if len(words) < 2:
            return []
        ends = [words[-1], words[0]] if name.istitle() else [words[-1]]
        return [word for word in ends if self._names_something(word.casefold())]

    def _names_something(self, word: str) -> bool:
        count = self._in_texts[word]
        return not word.isdigit() and 0 < count <= self._most and self._in_values[word] >= LEAST_NAMING * count
