"""What a gold record says of the properties that change, sentence by sentence."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...ontology.records import Value
from ..action_space import ChangingProperty
from ..histories import ABSENT, BEGUN, KEPT, HistoryMenu, Row, moves
from .gold import Gold, Wanted
from .oracle import identity_of


class HistoryVerdict(NamedTuple):
    """For each of the rows whose object can have the property. What is unknown is acceptable."""

    states: np.ndarray  # [rows, states]: which are acceptable
    values: list[Wanted | None]  # what holds there, if that is known. With no strings, it is unnamed.


def judge_history(menu: HistoryMenu, prop: ChangingProperty, gold: Gold) -> HistoryVerdict:
    rows = [row for row in menu.rows if row.followed.obj.type_id == prop.owner]
    states = np.ones((len(rows), len(moves(len(prop.values))[0])), dtype=bool)
    values: list[Wanted | None] = [None] * len(rows)
    for _, group in groupby(range(len(rows)), lambda i: rows[i].followed.obj.number):
        track = list(group)
        identity = identity_of(rows[track[0]].followed.obj, gold)
        if identity < 0 or prop.name not in gold.properties[identity]:
            continue
        known = ((gold.record.objects or [])[identity].properties or {}).get(prop.name)
        if known is None or known.history is not None:
            history, before = (known.history or []) if known else [], None
            for i, time in zip(track, _times(menu, [rows[i] for i in track])):
                entry = next((entry for entry in history if entry.holds_at(time)), None)
                values[i] = _wanted(entry, gold) if entry else None
                states[i] = np.arange(states.shape[1]) == _state(prop, values[i], is_new=entry is not before)
                before = entry
        else:  # only the value at the end is known
            wanted = values[track[-1]] = _wanted(known, gold) if known.entries else None
            ends = [_state(prop, wanted, is_new=is_new) for is_new in (False, True)]
            states[track[-1]] = np.isin(np.arange(states.shape[1]), ends)
    return HistoryVerdict(states, values)


def _times(menu: HistoryMenu, rows: Sequence[Row]) -> list[int]:
    """A change that is dated to the space after a sentence belongs to that sentence."""
    document = menu.state.document
    return [
        document.sentence_ends[document.sentences[row.sentence].sentence] if row.sentence >= 0 else 0 for row in rows
    ]


def _wanted(value: Value, gold: Gold) -> Wanted:
    text = gold.record.value_of(value)
    return Wanted(frozenset(() if text is None else (text, *(value.aliases or ()))))


def _state(prop: ChangingProperty, wanted: Wanted | None, *, is_new: bool) -> int:
    if wanted is None:
        return ABSENT
    if not prop.values:
        return BEGUN if is_new else KEPT
    return next((i for i, value in enumerate(prop.values, 1) if value in wanted.values), len(prop.values) + 1)
