"""The properties that change. Each object's history is decided as a whole, over the sentences that followed it.

At each of those sentences a property is in one state. A category's are ABSENT, each of its values, and then a value
that the text does not name. A text's are ABSENT, KEPT and BEGUN, and where it is BEGUN, a span is chosen to copy.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import LimitError
from .action_space import ChangingProperty
from .objects import Followed, Shift
from .spans import Span
from .state import State

ABSENT, KEPT, BEGUN = 0, 1, 2
REACH = 64  # a value is copied from one of so many spans before a sentence's end, or after it
MAX_ROWS = 100_000  # in one document


class Row(NamedTuple):
    followed: Followed
    sentence: int  # its position among the document's sentences, or -1 before the first


class Choice(NamedTuple):
    """A change at one row."""

    row: int
    state: int
    score: float
    span: int | None = None  # for a text, its position in `document.spans`


def moves(n_values: int) -> tuple[np.ndarray, np.ndarray]:
    """By the state before and the state after: whether that is possible, and whether it is a change."""
    if n_values:
        return np.ones((n_values + 2, n_values + 2), dtype=bool), ~np.eye(n_values + 2, dtype=bool)
    is_possible = np.array([[1, 0, 1], [1, 1, 1], [1, 1, 1]], dtype=bool)
    return is_possible, np.array([[0, 1, 1], [1, 0, 1], [1, 0, 1]], dtype=bool)


class HistoryMenu:
    """`rows` has the sentences of each object in turn. A given object also has a row before the first sentence."""

    def __init__(self, state: State) -> None:
        self.state = state
        owners = {prop.owner for prop in state.action_space.changing}
        tracks: dict[int, list[Row]] = defaultdict(list)
        for obj in state.objects:
            if obj.given and obj.type_id in owners:
                tracks[obj.number].append(Row(Followed(obj, (), obj.steps[0], 0, frozenset()), -1))
        for sentence, followed in enumerate(state.followed):
            for each in followed:
                if each.obj.type_id in owners:
                    tracks[each.obj.number].append(Row(each, sentence))
        self.rows = [row for track in tracks.values() for row in track]
        if len(self.rows) > MAX_ROWS:
            raise LimitError(
                f"The text {state.document.text[:40]!r} has {len(self.rows):,} pairs of a sentence and an object that "
                f"it may change, and the limit is {MAX_ROWS:,}. Split it."
            )
        self._starts = [span.start for span in state.document.values]

    def offset(self, row: Row) -> int:
        return self.state.document.sentences[row.sentence].end if row.sentence >= 0 else 0

    def candidates(self, row: Row, prop: ChangingProperty) -> list[int]:
        """The spans around a row that a text may be copied from, as positions in `document.spans`."""
        document = self.state.document
        if not prop.type_ids:
            steps = row.followed.obj.steps
            middle = bisect_left(steps, row.followed.last)
            nearby = steps[max(middle - REACH, 0) : middle + REACH]
            return document.naming_steps(nearby)
        middle = bisect_left(self._starts, self.offset(row))
        near = range(max(middle - REACH, 0), min(middle + REACH, len(self._starts)))
        return [len(document.steps) + i for i in near if document.value_type_ids[i] in prop.type_ids]

    def apply(self, prop: ChangingProperty, choices: Sequence[Choice]) -> None:
        """A text that is begun with the words that it already has does not change."""
        histories: dict[int, list[Shift]] = defaultdict(list)
        for choice in choices:
            row = self.rows[choice.row]
            shifts, source = histories[row.followed.obj.number], self._source(prop, choice)
            held = shifts[-1].source if shifts else None
            if not (isinstance(source, Span) and isinstance(held, Span) and source.key == held.key):
                shifts.append(Shift(self.offset(row), source, choice.score, row.followed.steps, choice.state == ABSENT))
        for number, shifts in histories.items():
            self.state.set_history(self.state.objects[number], prop.name, shifts)

    def _source(self, prop: ChangingProperty, choice: Choice) -> Span | str | None:
        if choice.span is not None:
            return self.state.document.spans[choice.span]
        return prop.values[choice.state - 1] if 0 < choice.state <= len(prop.values) else None
