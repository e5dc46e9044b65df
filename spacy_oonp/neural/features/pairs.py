"""Symbolic features of the second look, for a whole batch at once."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...reading.second_look import PairMenu
from ...reading.state import State
from .bits import Feature, Values


def _both_ways(*cuts: int) -> tuple[int, ...]:
    return (*(1 - cut for cut in reversed(cuts)), *cuts)


SPAN_PAIR_FEATURES = {
    "tokens apart": Feature("position", _both_ways(1, 3, 5, 8, 13, 21, 40, 80)),
    "sentences apart": Feature("position", _both_ways(1, 2, 3, 5)),
    "clauses apart": Feature("position", _both_ways(1, 2, 3, 5)),
    "spans apart": Feature("position", _both_ways(1, 2, 3, 5, 9)),
    "spans of the source's type between": Feature("position", (1, 2, 3, 5)),
    "spans of the target's type between": Feature("position", (1, 2, 3, 5)),
    "difference of places in their sentences": Feature("position", _both_ways(1, 2)),
    "difference of list lengths": Feature("position", _both_ways(1)),
    "one holds the other": Feature("position"),
    "source's first mention": Feature("position"),
    "target's first mention": Feature("position"),
    "source's last mention": Feature("position"),
    "same event": Feature("event"),
    "events apart": Feature("event", _both_ways(1, 2, 3)),
    "source in an event": Feature("event"),
    "target in an event": Feature("event"),
}


class Pairs(NamedTuple):
    """The arrays of many PairMenus, joined. Nodes, anchors, span pairs and pairs are numbered throughout."""

    anchors: np.ndarray  # memory rows
    nodes: np.ndarray  # for each anchor
    type_ids: np.ndarray  # for each node
    log_probabilities: np.ndarray  # for each node
    left: np.ndarray
    right: np.ndarray
    features: np.ndarray  # [span pairs, features]
    share_sentence: np.ndarray  # for each span pair
    pair_starts: np.ndarray
    sources: np.ndarray
    targets: np.ndarray
    pairs: np.ndarray
    slots: np.ndarray


def describe_pairs(menus: Sequence[PairMenu], bases: Mapping[State, int], features: Sequence[str]) -> Pairs:
    def join(name: str, counted_in: str | None = None) -> np.ndarray:
        """An array of all menus, shifted where it holds positions in another array."""
        sizes = [len(getattr(menu, counted_in)) if counted_in else 0 for menu in menus]
        return np.concatenate([getattr(menu, name) + shift for menu, shift in zip(menus, accumulate([0, *sizes]))])

    nodes, left, right = join("nodes", "type_ids"), join("left", "anchors"), join("right", "anchors")
    type_ids = join("type_ids")
    values = _span_pair_features([row for menu in menus for row in _anchor_rows(menu)], type_ids[nodes], left, right)
    return Pairs(
        anchors=np.concatenate([menu.anchors + bases[menu.state] for menu in menus]),
        nodes=nodes,
        type_ids=type_ids,
        log_probabilities=np.log(np.maximum(join("probabilities"), np.finfo(np.float32).tiny)),
        left=left,
        right=right,
        features=np.array([values[name] for name in features], dtype=np.float32).reshape(len(features), len(left)).T,
        share_sentence=values["sentences apart"] == 0,
        pair_starts=join("pair_starts", "left"),
        sources=join("sources", "type_ids"),
        targets=join("targets", "type_ids"),
        pairs=join("pairs", "sources"),
        slots=join("slots"),
    )


def _anchor_rows(menu: PairMenu) -> list[tuple[int, ...]]:
    spans = [menu.state.document.spans[anchor] for anchor in menu.anchors.tolist()]
    nodes, type_ids = menu.nodes.tolist(), menu.type_ids[menu.nodes].tolist()
    lengths = Counter(zip(type_ids, [span.sentence for span in spans]))
    lasts = {node: i for i, node in enumerate(nodes)}
    places: dict[tuple[int, int], int] = defaultdict(int)
    seen = set()
    rows: list[tuple[int, ...]] = []
    for i, (span, node, type_id) in enumerate(zip(spans, nodes, type_ids)):
        row = span.first, span.last, span.sentence, span.clause, span.event, span.latest_event
        rows.append(
            (*row, places[type_id, span.sentence], lengths[type_id, span.sentence], node not in seen, lasts[node] == i)
        )
        places[type_id, span.sentence] += 1
        seen.add(node)
    return rows


def _span_pair_features(rows: list[tuple[int, ...]], type_ids: np.ndarray, a: np.ndarray, b: np.ndarray) -> Values:
    first, last, sentence, clause, event, latest, place, length, is_first, is_last = np.array(rows, dtype=np.int32).T
    low, high = np.minimum(a, b), np.maximum(a, b)
    # Sorted by type and then position, the anchors of one type between two others are a contiguous run.
    ranked = np.sort(type_ids * len(type_ids) + np.arange(len(type_ids)))

    def between(type_id: np.ndarray) -> np.ndarray:
        base = type_id * len(type_ids)
        return np.searchsorted(ranked, base + high) - np.searchsorted(ranked, base + low + 1)

    tokens = np.maximum(first[b] - last[a], 0) - np.maximum(first[a] - last[b], 0)
    return {
        "tokens apart": tokens,
        "sentences apart": sentence[b] - sentence[a],
        "clauses apart": clause[b] - clause[a],
        "spans apart": b - a,
        "spans of the source's type between": between(type_ids[a]),
        "spans of the target's type between": between(type_ids[b]),
        "difference of places in their sentences": place[b] - place[a],
        "difference of list lengths": length[b] - length[a],
        "one holds the other": tokens == 0,
        "source's first mention": is_first[a],
        "target's first mention": is_first[b],
        "source's last mention": is_last[a],
        "same event": (event[a] == event[b]) & (event[a] >= 0),
        "events apart": latest[b] - latest[a],
        "source in an event": event[a] >= 0,
        "target in an event": event[b] >= 0,
    }
