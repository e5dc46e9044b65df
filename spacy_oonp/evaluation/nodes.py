"""Objects and facts as the scores see them."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..text.keys import value_key

Offsets = tuple[int, int]
Value = tuple[str, str]  # a property's name and one of its values


class Fact(NamedTuple):
    """An object, a property value or a link, with objects named by their gold ids."""

    kind: str  # "object", "property" or "link"; in a history, "change" or "end"
    type: str  # the class, Class.property or the link type
    subject: Hashable
    value: Hashable = None  # a property's value or a link's target

    @property
    def objects(self) -> tuple[Hashable, ...]:
        """The objects that the fact rests on."""
        return (self.subject, self.value) if self.kind == "link" else (self.subject,)


@dataclass
class Entry:
    """One entry of a property's history."""

    value: str | None  # None: the text does not name it
    since: int
    until: int | None = None
    source: Offsets | None = None  # the span that it was copied from
    score: float | None = None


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
    histories: dict[str, list[Entry]] = field(default_factory=dict)
    given: set[str] | None = None  # if the pipeline was given the object, the properties that came with it

    @property
    def facts(self) -> set[Value]:
        return {(name, value) for name in (*self.values, *self.many) for value in self.values_of(name)}

    @property
    def is_weak(self) -> bool:
        return not self.mentions and not self.characters and not self.is_annotated

    def values_of(self, name: str) -> list[str]:
        value = self.values.get(name)
        return self.many.get(name, []) if value is None else [value]

    def all_values_of(self, name: str) -> list[str]:
        """The values at the end of the text, and then those that its history names."""
        named = (entry.value for entry in self.histories.get(name, ()) if entry.value is not None)
        return [*self.values_of(name), *named]

    def set_value(self, name: str, position: int, value: str) -> None:
        """The position is that in `all_values_of`."""
        if (in_history := position - len(self.values_of(name))) >= 0:
            [entry for entry in self.histories[name] if entry.value is not None][in_history].value = value
        elif name in self.many:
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
