"""Find the value of a table's cell in its text, by its meaning."""

from typing import Any

from ..ontology.elements import Parsed
from ..ontology.schema import PropertySpec, Schema
from ..text.names import NameSearch
from ..text.search import Place
from .parsing import parsing_options
from .places import ValuePlaces, says
from .texts import parse_value


class ValueSearch:
    """`meta` is the record's own. If it has a date, then "yesterday" and "3 May" count from it."""

    def __init__(self, text: str, schema: Schema, *, meta: Any = None) -> None:
        self._names = NameSearch(text)
        self.layout = self._names.layout
        self._options = parsing_options(schema, meta)
        self._values = ValuePlaces(self.layout, **self._options)

    def find(self, value: str, spec: PropertySpec) -> list[Place]:
        """Every place where the text says this value, in the order of the text.

        With `parse`, these are the places from which the parser reads the same value. Any other value, and one that
        cannot be parsed, is found by its words, whatever their punctuation.
        """
        written = self.find_words(value)
        if not spec.parse or (wanted := self.parse(value, spec)) == Parsed():
            return written
        kind, changes = spec.parse, spec.changes
        written = [place for place in written if says(self._values.read(place, kind, changes=changes), wanted)]
        return _outermost([*written, *self._values.find(wanted, kind, changes=changes)])

    def find_words(self, words: str) -> list[Place]:
        """Every place where these words stand, whatever they mean there."""
        return self._names.find(words)

    def parse(self, value: str, spec: PropertySpec) -> Parsed:
        """What a cell comes to on its own."""
        return parse_value(value, spec.parse, **self._options) if spec.parse else Parsed()


def _outermost(places: list[Place]) -> list[Place]:
    kept: list[Place] = []
    for start, end in sorted(places, key=lambda place: (place[0], -place[1])):
        if not kept or end > kept[-1][1]:
            kept.append((start, end))
    return kept
