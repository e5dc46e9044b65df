"""Place the events of a weak record where their participants and values are named."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ..evaluation.assignment import best_pairs
from ..text.search import Place

MAX_SHARING = 4  # events that may begin in one sentence
SHARING_COST = 0.6  # a sentence's score is multiplied by this for each event that begins there already
_EARLIER = 1e-6  # of equal places, the first wins

Clue = frozenset[Place]  # all places of one participant or value


def place_events(clues: Mapping[str, set[Clue]], units: Sequence[Place], *, sharing: int) -> dict[str, list[int]]:
    """The positions of each event's units, which are usually sentences.

    An event starts in the unit that has most of its clues. Later units are added if they name a participant that
    belongs only to this event. A clue counts less if many events or units have it. An event with no clue gets no place.
    """
    starts = [start for start, _ in units]
    users = Counter(clue for own in clues.values() for clue in own)
    holders = {}
    for clue in users:
        found = ((bisect_right(starts, start) - 1, start) for start, _ in clue)
        holders[clue] = sorted({unit for unit, start in found if unit >= 0 and start < units[unit][1]})
    ids = list(clues)
    table = np.zeros((len(ids), len(units)))
    for row, id in enumerate(ids):
        for clue in sorted(clues[id], key=sorted):
            table[row, holders[clue]] += 1 / users[clue] / np.sqrt(len(holders[clue]) or 1)
    table *= 1 - _EARLIER * np.arange(len(units))
    pairs = best_pairs(np.hstack([table * SHARING_COST**rank for rank in range(sharing)])) if table.size else []
    placed = {ids[row]: [column % len(units)] for row, column in pairs if table[row, column % len(units)]}
    used = {own[0] for own in placed.values()}
    for id, own in placed.items():
        for holding in sorted(holders[clue] for clue in clues[id] if users[clue] == 1):
            if holding and set(holding).isdisjoint(own) and holding[0] > own[0] and holding[0] not in used:
                own.append(holding[0])
                used.add(holding[0])
    return placed
