"""A property in a record: one value, many, or a history of them."""

import datetime
import re
from itertools import pairwise, zip_longest
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, NonNegativeInt, model_validator

from ...validation import Fault, Model


def _check_date(date: str) -> str:
    if not re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", date):
        raise ValueError(f"found {date[:40]!r}. Write a date as 2020-03-25, 2020-03 or 2020.")
    try:
        datetime.date.fromisoformat(f"{date}-01-01"[:10])
    except ValueError:
        raise ValueError(f"the calendar has no {date}. Write the year, the month and then the day.") from None
    return date


def as_property(value: Any) -> Any:
    """A text is short for a `value`, and a list for `values`."""
    if isinstance(value, dict) and isinstance(value.get("value"), list):
        return {"values" if key == "value" else key: part for key, part in value.items()}
    if isinstance(value, list):
        return {"values": value}
    return value if isinstance(value, dict | Property) else {"value": value}


class Value(Model):
    """A mention to copy, a value, or both."""

    mention: NonNegativeInt | None = None
    value: Annotated[str | None, BeforeValidator(lambda v: str(v).lower() if isinstance(v, bool) else v)] = None
    aliases: list[str] | None = None  # other strings for the same value
    score: float | None = None
    # What `parse` in the schema makes of the value.
    number: int | float | None = None
    unit: str | None = None
    date: Annotated[str, AfterValidator(_check_date)] | None = None

    @property
    def spellings(self) -> list[str]:
        return [] if self.value is None else [self.value, *(self.aliases or ())]


class HistoryEntry(Value):
    """It holds after reading to offset t if since <= t < until. With no value, the text does not name it."""

    since: NonNegativeInt
    until: NonNegativeInt | None = None
    evidence: list[NonNegativeInt] | None = None  # mentions

    def holds_at(self, offset: int) -> bool:
        return self.since <= offset and (self.until is None or offset < self.until)


class HistoryChange(NamedTuple):
    """An entry begins, or it ends and no other follows it directly."""

    offset: int
    position: int  # of the entry in its history
    entry: HistoryEntry
    is_end: bool


class Property(Value):
    """With neither a mention nor a value, the object is known to have no such property.

    One that the schema declares with `many` has only `values`, each of which is a property of its own. One with
    `changes` also has a `history`, in the order of the text, and its own value is the one that holds at the end.
    """

    values: list[Annotated["Property", BeforeValidator(as_property)]] | None = None
    history: list[HistoryEntry] | None = None

    @property
    def entries(self) -> list["Property"]:
        """Its values at the end of the text, one by one, whether it holds none, one or many."""
        if self.values is not None:
            return self.values
        return [] if self.value is None and self.mention is None else [self]

    @property
    def all_values(self) -> list[Value]:
        """Its `entries`, and those of its history that are named."""
        named = (entry for entry in self.history or () if entry.value is not None or entry.mention is not None)
        return [*self.entries, *named]

    @property
    def changes(self) -> list[HistoryChange]:
        """What happens in its history, in the order of the text."""
        history, found = self.history or [], []
        for position, (entry, following) in enumerate(zip_longest(history, history[1:])):
            found.append(HistoryChange(entry.since, position, entry, is_end=False))
            if entry.until is not None and (following is None or following.since > entry.until):
                found.append(HistoryChange(entry.until, position, entry, is_end=True))
        return found

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.values is not None and (beside := sorted(self.model_dump(exclude_none=True).keys() - {"values"})):
            raise Fault((beside[0],), "beside 'values', it belongs to no value. Put it in one of them.")
        for i, entry in enumerate(self.values or ()):
            if entry.values is not None or entry.history is not None or not entry.entries:
                raise Fault(("values", i), "each entry needs one value or mention. Remove it, or give it one.")
        if self.history:
            self._put_history_in_order(self.history)
        return self

    def _put_history_in_order(self, history: list[HistoryEntry]) -> None:
        for i, entry in enumerate(history):
            if entry.until is not None and entry.until < entry.since:
                raise Fault(("history", i, "until"), f"{entry.until} lies before since, {entry.since}. Swap them.")
        ordered = sorted(enumerate(history), key=lambda item: (item[1].since, item[1].until is None, item[1].until))
        for (_, earlier), (i, later) in pairwise(ordered):
            if earlier.until is None or earlier.until > later.since:
                raise Fault(
                    ("history", i),
                    f"it begins at {later.since}, while the entry from {earlier.since} still holds. Give that one an "
                    f"'until' of at most {later.since}.",
                )
        self.history = [entry for _, entry in ordered]
        if (last := self.history[-1]).until is None and not self.entries:  # the value at the end may be left out
            for name in Value.model_fields:
                setattr(self, name, getattr(last, name))
