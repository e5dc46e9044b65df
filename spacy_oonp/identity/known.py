"""Look a name up among the known things."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ..errors import OonpError
from ..text.keys import name_key
from .names import Name, to_name, without_possessive
from .near import NearNames

MIN_SCORE = 0.83  # one wrong letter in a word of six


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
        for thing in things:
            aliases = [thing.aliases] if isinstance(thing.aliases, str) else thing.aliases
            for name in map(to_name, (thing.name, *aliases)):
                self._things[name].append(thing)

    def ids_of(self, names: Iterable[Name], type: str) -> set[str]:
        """The ids of the things that have one of these names. A final "'s" is ignored unless the table has it too."""
        found = (self._named(name, type) or self._named(without_possessive(name), type) for name in names)
        return {str(thing.id) for things in found for thing in things}

    def nearest(self, name: Name, type: str) -> KnownThing | None:
        """The thing whose name is most like this one, if any reaches the least score."""
        others = self._near_names.like(without_possessive(name))
        return next((thing for other in others for thing in self._named(other, type)), None)

    def _named(self, name: Name, type: str) -> list[KnownThing]:
        things = self._things.get(name, ())
        return [thing for thing in things if thing.type is None or name_key(thing.type) == name_key(type)]

    @cached_property
    def _near_names(self) -> NearNames:
        return NearNames(self._things, self._min_score)
