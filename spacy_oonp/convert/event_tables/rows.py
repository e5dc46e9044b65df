"""Documents and their rows as a table has them, whatever its file format."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

Filler = list[str]  # a value and then its aliases, or nothing for a placeholder among several values


def type_name(written: str) -> str:
    """A type is the same with or without a full stop after it."""
    return written.rstrip(".。") or written


@dataclass
class EventRow:
    """`cells` has each role's and property's values by its column. A column that is known to be empty has none."""

    where: str
    type: str | None
    cells: dict[str, list[Filler]]
    unread: Collection[str] = ()  # the columns whose cell holds a value that could not be read

    @property
    def is_empty(self) -> bool:
        return not self.type and not any(self.cells.values())


@dataclass
class TableDocument:
    id: str
    text: str
    rows: list[EventRow] = field(default_factory=list)
    meta: Any = None
