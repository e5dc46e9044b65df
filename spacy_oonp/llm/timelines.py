"""The history of a property, from the sentences that a model quotes for its changes."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..ontology.records import Property, Record
from ..reading.changing_sentences import ChangingSentences
from ..text.keys import same_value

HISTORIES = "histories"  # the key of an object in a reply
UNNAMED = "?"  # in a reply, a value that the text does not name


@dataclass
class Timeline:
    """A history with one change missing would be wrong from there on. So it is kept whole, or not at all."""

    changes: dict[int, str | None] = field(default_factory=dict)  # the new values, by the ends of their sentences
    is_broken: bool = False

    @property
    def last_value(self) -> str | None:
        value = self.changes[max(self.changes)] if self.changes else None
        return None if value == UNNAMED else value

    def add(self, offset: int, value: str | None) -> None:
        self.is_broken |= not _is_same(self.changes.setdefault(offset, value), value)

    def extend(self, later: "Timeline") -> None:
        """Add the changes of a later part. Its state at the outset is one that the earlier parts have told of."""
        self.is_broken |= later.is_broken
        for offset, value in later.changes.items():
            if offset or not self.changes:
                self.add(offset, value)

    def check_ending(self, values: list[str] | None) -> None:
        """`values` is what the model says that the property holds at this point, or None if that is unknown."""
        self.is_broken |= values is None or not _is_same(self.last_value, next(iter(values), None))

    def to_history(self) -> list[dict[str, Any]] | None:
        if self.is_broken or not self.changes:
            return None
        changes = sorted(self.changes.items())
        changes[1:] = [new for old, new in pairwise(changes) if new[1] == UNNAMED or not _is_same(old[1], new[1])]
        ends = [{"until": offset} for offset, _ in changes[1:]] + [{}]
        return [
            {"value": None if value == UNNAMED else value, "since": offset} | end
            for (offset, value), end in zip(changes, ends)
            if value is not None
        ]


def quoted_changes(record: Record, prop: Property) -> list[dict[str, str | None]]:
    """A history as a reply would give it, for use in an example."""
    sentences = ChangingSentences(record)
    # Of several changes at one offset, only the last holds.
    values = {one.offset: None if one.is_end else record.value_of(one.entry) or UNNAMED for one in prop.changes}
    return [
        {"sentence": record.text[sentences.start_of(end) : end] or None, "value": value}
        for end, value in values.items()
    ]


def _is_same(one: str | None, other: str | None) -> bool:
    return one == other or same_value(one, other)
