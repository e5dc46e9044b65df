"""Which single word can stand for a longer name later in a text, as a surname does."""

from collections import Counter
from collections.abc import Iterable

from ..ontology.records import Record
from ..text.search import WORD

MIN_SHARE_IN_VALUES = 0.6  # a word must be part of a value in this share of the texts that have it
MAX_SHARE_OF_TEXTS = 0.25  # a word that occurs in a larger share of all texts is too common
FEW_TEXTS = 3  # a word that occurs in no more texts than this is never too common


class ShortForms:
    def __init__(self, records: Iterable[Record]) -> None:
        self._in_texts: Counter[str] = Counter()
        self._in_values: Counter[str] = Counter()
        count = 0
        for record in records:
            count += 1
            words = set(WORD.findall(record.text.casefold()))
            properties = (prop for obj in record.objects or () for prop in (obj.properties or {}).values())
            values = " ".join(value for prop in properties for entry in prop.all_values for value in entry.spellings)
            self._in_texts.update(words)
            self._in_values.update(words.intersection(WORD.findall(values.casefold())))
        self._most = max(MAX_SHARE_OF_TEXTS * count, FEW_TEXTS)

    def of(self, name: str) -> list[str]:
        """A name's last word, and its first if it is capitalised, provided that the corpus uses them as names."""
        words = name.split()
        if len(words) < 2:
            return []
        ends = [words[-1], words[0]] if name.istitle() else [words[-1]]
        return [word for word in ends if self._names_something(word.casefold())]

    def _names_something(self, word: str) -> bool:
        count = self._in_texts[word]
        return not word.isdigit() and 0 < count <= self._most and self._in_values[word] >= MIN_SHARE_IN_VALUES * count
