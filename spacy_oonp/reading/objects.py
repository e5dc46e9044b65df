"""What the reader builds: objects, their values, and the periods in which links hold."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from .given_objects import GivenObject
from .links import Change
from .spans import Span


class Value(NamedTuple):
    text: str
    mention: int | None
    score: float | None


class Shift(NamedTuple):
    """A property takes a value, or stops having one, from an offset on."""

    offset: int
    source: Span | str | None  # None is a value that the text does not name
    score: float | None
    evidence: tuple[int, ...] = ()  # steps
    is_end: bool = False


@dataclass(slots=True)
class ObjectState:
    """An object as far as it has been read."""

    number: int
    type_id: int
    score: float | None
    id_sources: frozenset[str] = frozenset()  # those of its mentions' identities
    probability: float = 0.0  # that it is there at all, by what the earlier stages made of its spans
    is_faint: bool = True  # whether all of its spans are
    steps: list[int] = field(default_factory=list)
    keys: dict[str, None] = field(default_factory=dict)  # the strings of its spans, but for pronouns
    things: set[Hashable] = field(default_factory=set)
    events: set[int] = field(default_factory=set)
    properties: dict[str, list[Value]] = field(default_factory=dict)  # one value each, unless it takes many
    histories: dict[str, list[Shift]] = field(default_factory=dict)
    given: GivenObject | None = None

    def may_take(self, span: Span) -> bool:
        """For a span that has no owner yet: false if an earlier component has given the two different ids."""
        return not span.identity or self.id_sources.isdisjoint(span.identity.sources)


@dataclass(slots=True)
class Period:
    """A link, from the change that made it to the one that ended it."""

    change: Change
    since: int
    score: float | None
    evidence: tuple[int, ...]  # steps
    until: int | None = None


class Followed(NamedTuple):
    """An object as it stands at the end of a sentence."""

    obj: ObjectState
    steps: tuple[int, ...]  # its own, in that sentence
    last: int  # its latest step
    rank: int  # how many of its class were touched after it
    ties: frozenset[str]  # the types and directions of its links to the objects that the sentence names
