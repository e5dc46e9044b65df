"""The second look: links that never change, and values from other spans, decided once the whole text is read."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from ..errors import LimitError
from ..text.keys import unpunctuated_key
from .links import Change
from .menus import Taken
from .state import State

# In one document. Together they keep reading under 2 GB.
MAX_OPTIONS = 20_000_000
MAX_PAIRS = 600_000
BATCH_OPTIONS = 500_000  # of several documents that are decided together


class PairMenu:
    """One option for each slot that a pair of nodes can fill. Nodes are the objects, and then the value spans.

    A schema may have a hundred link types, so options are held in arrays:

    probabilities       for each node, how sure the earlier stages are of it
    anchors             the spans that belong to a node, in text order, as positions in `document.spans`
    left, right         for each span pair, its two anchors; sorted by their pair of nodes, the closest first
    pair_starts         for each pair of nodes, its first span pair
    sources, targets    for each pair of nodes, those two
    pairs, slots        for each option, its pair and its slot
    """

    is_forced = False

    def __init__(self, state: State) -> None:
        self.state = state
        document, action_space = state.document, state.action_space
        n_steps, n_objects = len(document.steps), len(state.objects)
        self.type_ids = np.array([obj.type_id for obj in state.objects] + document.value_type_ids, dtype=np.int64)
        probabilities = [obj.probability for obj in state.objects] + [span.probability for span in document.values]
        self.probabilities = np.array(probabilities, dtype=np.float32)
        owned = [(step, obj.number) for step, obj in enumerate(state.touched) if obj]
        owned += [(n_steps + i, n_objects + i) for i in range(len(document.values))]
        spans = document.spans
        owned.sort(key=lambda item: spans[item[0]].start)
        table = [(i, node, spans[i].start, spans[i].end, spans[i].event) for i, node in owned]
        self.anchors, self.nodes, starts, ends, events = np.array(table, dtype=np.int64).reshape(-1, 5).T

        left, right = self._span_pairs(events)
        source, target = self.nodes[left], self.nodes[right]
        keep = action_space.can_pair[self.type_ids[source], self.type_ids[target]] & (source != target)
        left, right, keys = left[keep], right[keep], (source * len(self.type_ids) + target)[keep]
        gaps = np.maximum(np.maximum(starts[left] - ends[right], starts[right] - ends[left]), 0)
        order = np.lexsort((gaps, keys))
        self.left, self.right = left[order], right[order]
        keys = keys[order]
        self.pair_starts = (keys != np.concatenate([[-1], keys[:-1]])).nonzero()[0]
        self.sources, self.targets = np.divmod(keys[self.pair_starts], max(len(self.type_ids), 1))

        self._check_size()
        fits = action_space.fits[self.type_ids[self.sources], self.type_ids[self.targets]]
        self.pairs, self.slots = (places.astype(np.int32) for places in np.nonzero(fits))
        self._group_options()

    def _check_size(self) -> None:
        if len(self.sources) <= min(MAX_PAIRS, MAX_OPTIONS // max(len(self.state.action_space.slots), 1)):
            return  # even if every slot fits every pair
        n_slots = self.state.action_space.fits.sum(axis=2)[self.type_ids[self.sources], self.type_ids[self.targets]]
        sizes = ("possible links", n_slots.sum(), MAX_OPTIONS), ("pairs of objects to link", len(n_slots), MAX_PAIRS)
        for what, count, limit in sizes:
            if count > limit:
                raise LimitError(
                    f"The text {self.state.document.text[:40]!r} has {count:,} {what}, and the limit is {limit:,}. "
                    "Split it, or narrow the links' sources and targets in the schema."
                )

    def _group_options(self) -> None:
        """All of a source's options for a slot that takes one target are one decision. Any other is one alone.

        For a property with many values, the places of one string are one decision too.
        """
        action_space, n_nodes = self.state.action_space, len(self.type_ids)
        is_many = action_space.many_slots[self.slots]
        is_single = action_space.single_slots[self.slots] | is_many
        singles, others = is_single.nonzero()[0], (~is_single).nonzero()[0]
        rivals = -(self.sources[self.pairs[singles]] * len(action_space.slots) + self.slots[singles])
        if is_many.any():
            _, strings = np.unique(
                [unpunctuated_key(span.key) for span in self.state.document.values], return_inverse=True
            )
            targets = (self.targets[self.pairs[singles]] - len(self.state.objects)) * is_many[singles]
            rivals = rivals * n_nodes - strings[targets] * is_many[singles]
        _, firsts, groups = np.unique(rivals, return_index=True, return_inverse=True)
        self._first_options = np.concatenate([singles[firsts], others], dtype=np.int32)
        self.size = len(self._first_options)
        self.groups = np.empty(len(self.slots), dtype=np.int32)
        self.groups[singles], self.groups[others] = groups, np.arange(len(firsts), self.size, dtype=np.int32)

    def _span_pairs(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each anchor is paired with those in its window, and with the event that it lies in.

        The document has no place of its own, and nor has a given object without mentions, so they pair with all.
        """
        count, window = len(self.anchors), self.state.action_space.settings.window
        if count <= (width := 2 * window + 1):
            return np.divmod(np.arange(count * count), max(count, 1))
        lowest = np.minimum(np.maximum(np.arange(count) - window, 0), count - width)
        left, right = np.repeat(np.arange(count), width), (lowest[:, None] + np.arange(width)).ravel()
        anchor_of_step = dict(zip(self.anchors.tolist(), range(count)))
        openings = {event: anchor_of_step[obj.steps[0]] for event, obj in self.state.event_objects.items()}
        far = [(i, openings[e]) for i, e in enumerate(events.tolist()) if e in openings and i - openings[e] > window]
        specs = self.state.action_space.specs
        placeless = [
            obj for obj in self.state.objects if specs[obj.type_id].document or (obj.given and len(obj.steps) == 1)
        ]
        far += product(range(window, count), [anchor_of_step[obj.steps[0]] for obj in placeless])
        inner, outer = np.array(far, dtype=np.int64).reshape(-1, 2).T
        return np.concatenate([left, inner, outer]), np.concatenate([right, outer, inner])

    def subjects(self) -> np.ndarray:
        first_steps = np.array([obj.steps[0] for obj in self.state.objects], dtype=np.int64)
        return first_steps[self.sources[self.pairs[self._first_options]]]

    def apply(self, taken: Taken) -> None:
        state = self.state
        for option, score in sorted(taken, key=lambda item: (-round(item[1] or 0, 3), item[0])):
            pair, slot = self.pairs.item(option), state.action_space.slots[self.slots.item(option)]
            source, target, span_pair = self.sources.item(pair), self.targets.item(pair), self.pair_starts.item(pair)
            evidence = self.anchors.item(self.left.item(span_pair)), self.anchors.item(self.right.item(span_pair))
            if slot.is_link:
                state.change_link(Change("new", slot.name, source, target), score, evidence)
            else:
                state.update(state.objects[source], slot.name, state.document.spans[evidence[1]], score)


def pair_menus(states: Iterable[State]) -> Iterator[list[PairMenu]]:
    """In batches, so that memory is bounded by the largest document and not by their number."""
    batch, total = [], 0
    for menu in map(PairMenu, states):
        batch.append(menu)
        if (total := total + len(menu.slots)) >= BATCH_OPTIONS:
            yield batch
            batch, total = [], 0
    yield batch
