"""A span that the reader acts on, and what earlier stages know of it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, NamedTuple

from .given_objects import GivenObject
from .kinds import Kind

CERTAINTY = "oonp_certainty"  # a key of the spans that our own components have found


class Certainty(NamedTuple):
    """How sure an earlier stage is of a span. What is only faint is read too, but stays only if it gets a link."""

    probability: float = 1.0
    is_faint: bool = False


SURE = Certainty()


def is_faint(data: dict[str, Any]) -> bool:
    return data.get(CERTAINTY, SURE).is_faint


Place = tuple[int, int, str]  # a mention's start, end and label
KB_ID = "kb_id"
GIVEN_ID = "given"


class Identity(NamedTuple):
    """What earlier components know of a mention. Within a class, all mentions with one key are one object."""

    key: Hashable
    sources: frozenset[str]  # the kinds of id that it has; two identities that share a kind are never one object


def given_identity(obj: GivenObject) -> Identity:
    return Identity((GIVEN_ID, obj.id), frozenset([GIVEN_ID]))


@dataclass(slots=True)
class Span:
    """A mention, an event span or a sentence. A document's object and a given one each begin with a span too."""

    start: int
    end: int
    label: str | None
    key: str  # the text, as string features compare it
    first: int  # the tokens that it touches, `last` included
    last: int
    sentence: int
    clause: int
    mention: int | None  # its position among the mentions; None for any other span
    is_event: bool = False
    identity: Identity | None = None
    given: GivenObject | None = None
    is_added: bool = False  # only a coreference cluster, a definition or a given name made it a mention
    may_begin: bool = True  # if not, it can only join an object
    kind: Kind = Kind.NAME
    thing: Hashable = None  # equal for the mentions that an untrained reader would join
    quotes: int = 0  # the number of times that a quotation has begun or ended before it
    probability: float = 1.0
    is_faint: bool = False
    event: int = -1  # the ordinal of the event that it is or lies in
    latest_event: int = -1  # the ordinal of the last event that began before it ends
    is_passage: bool = False  # an event span that holds mentions, unlike a trigger word
    type_ids: tuple[int, ...] = ()  # the classes that it can create, by number
    offset: int = 0  # how far the text is read when the reader acts on it

    def copy(self) -> "Span":
        """Many times faster than `copy.copy`."""
        return Span(*_field_values(self))


_field_values = attrgetter(*(field.name for field in fields(Span)))


def place_of(mention: Mapping[str, Any]) -> Place:
    return mention["start"], mention["end"], mention["label"]
