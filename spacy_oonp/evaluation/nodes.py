"""An object as the scores see it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from ..text.keys import value_key

Offsets = tuple[int, int]
Value = tuple[str, str]  # a property's name and one of its values


@dataclass
class Node:
    type: str
    mentions: set[Offsets] = field(default_factory=set)
    values: dict[str, str | None] = field(default_factory=dict)  # None: known to have no value
    many: dict[str, list[str]] = field(default_factory=dict)  # the properties that hold a list, in the record's order
    aliases: dict[Value, list[str]] = field(default_factory=dict)
    meanings: dict[Value, list[Hashable]] = field(default_factory=dict)  # further keys, the most telling one first
    sources: set[Offsets] = field(default_factory=set)  # the spans that its values were copied from
    characters: set[int] = field(default_factory=set)  # the offsets of the characters that an event's spans cover
    is_document: bool = False
    is_annotated: bool = False  # for a document's object, which has neither mentions nor characters to show this

    @property
    def facts(self) -> set[Value]:
        return {(name, value) for name in (*self.values, *self.many) for value in self.values_of(name)}

    @property
    def is_weak(self) -> bool:
        return not self.mentions and not self.characters and not self.is_annotated

    def values_of(self, name: str) -> list[str]:
        value = self.values.get(name)
        return self.many.get(name, []) if value is None else [value]

    def set_value(self, name: str, position: int, value: str) -> None:
        if name in self.many:
            self.many[name][position] = value
        else:
            self.values[name] = value

    def keys(self, name: str, value: str) -> list[Hashable]:
        """A predicted value is right if one of its keys is among the `right_keys` of a gold value."""
        return [value_key(value), *self.meanings.get((name, value), ())]

    def right_keys(self, name: str, value: str) -> list[Hashable]:
        return [*self.keys(name, value), *map(value_key, self.aliases.get((name, value), ()))]

    def identity(self, name: str, value: str) -> Hashable:
        """Two values with the same identity are one value."""
        return next(iter(self.meanings.get((name, value), ())), value_key(value))

    def merge_equal_values(self) -> None:
        """Spell the equal values of each list alike, so that they are one fact."""
        for name, values in self.many.items():
            firsts: dict[Hashable, str] = {}
            values[:] = [firsts.setdefault(self.identity(name, value), value) for value in values]
