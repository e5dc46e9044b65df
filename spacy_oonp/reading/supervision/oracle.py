"""The oracle: which options are acceptable in any state, also one that the reader reached by its own mistakes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..link_menus import LinkMenu, UnnamedLinkMenu
from ..menus import Menu, PropertyMenu, SpanMenu
from ..objects import ObjectState
from ..rules import make_change
from ..second_look import PairMenu
from ..state import State
from .gold import NOBODY, NOT_NEW, UNKNOWN, UNLINKED, Gold, Wanted


class Verdict(NamedTuple):
    """Which options are acceptable, and for each decision whether taking none is. What is unknown is acceptable."""

    options: Sequence[bool] | np.ndarray
    none: Sequence[bool] | np.ndarray


def consult_oracle(menu: Menu, gold: Gold) -> Verdict:
    return _VERDICTS[type(menu)](menu, gold)


def identity_of(obj: ObjectState, gold: Gold) -> int:
    """An object is the gold one that it began as."""
    return gold.owners[obj.steps[0]]


def _span_verdict(menu: SpanMenu, gold: Gold) -> Verdict:
    owner, may_skip = gold.owners[menu.step], not menu.is_forced
    if events := gold.optional.get(menu.step):
        options = [obj is not None and identity_of(obj, gold) in events for _, obj in menu.options]
        if any(options) or not (owner >= 0 or menu.is_forced):
            return Verdict(options, [True])
        return Verdict(_new_options(menu, gold.classes[min(events)]), [True])
    is_spare = menu.span.is_faint and owner in (NOBODY, NOT_NEW, UNLINKED)
    if is_spare and any(obj is None for _, obj in menu.options):  # it then gets no link, and is left out
        return Verdict([obj is None for _, obj in menu.options], [False])
    if owner in (UNKNOWN, UNLINKED) or (menu.is_forced and (owner < 0 or len(menu.options) == 1)):
        return Verdict([True] * len(menu.options), [may_skip])
    if owner in (NOBODY, NOT_NEW):
        return Verdict([owner == NOT_NEW and obj is not None for _, obj in menu.options], [True])
    options = [obj is not None and identity_of(obj, gold) == owner for _, obj in menu.options]
    options = options if any(options) else _new_options(menu, gold.classes[owner])
    return Verdict(options, [not any(options)])


def _new_options(menu: SpanMenu, name: str) -> list[bool]:
    return [obj is None and menu.state.action_space.classes[type_id] == name for type_id, obj in menu.options]


def _horizon(menu: LinkMenu | UnnamedLinkMenu) -> int:
    """The links should be as they are at this offset.

    A change belongs to the last step before it in its sentence. Or else it belongs to that sentence's end, where the
    reader acts there, and otherwise to the first step after it.
    """
    document = menu.state.document
    if isinstance(menu, UnnamedLinkMenu):
        return document.sentence_ends[menu.sentence.sentence]
    is_last = menu.step + 1 == len(document.steps)
    following = len(document.text) if is_last else document.steps[menu.step + 1].offset - 1
    if document.action_space.unnamed_links:
        end = document.sentence_ends[menu.span.sentence] if menu.span.offset else 0  # a given object comes first
        return max(menu.span.offset, min(following, end))
    if is_last:
        return following
    return max(menu.span.offset, min(following, document.sentence_ends[menu.span.sentence] - 1))


def _link_verdict(menu: LinkMenu | UnnamedLinkMenu, gold: Gold) -> Verdict:
    state, horizon = menu.state, _horizon(menu)
    unknown, needed = set(), []
    for i, ((action, name, source, target), *_) in enumerate(menu.options):
        ends = identity_of(state.objects[source], gold), identity_of(state.objects[target], gold)
        changes = state.action_space.schema.links[name].changes
        if (changes and gold.is_weak and not gold.has_times) or any(map(gold.may_be_right, ends)):
            unknown.add(i)
            continue
        periods = gold.periods.get((name, *ends), ())
        if changes and any(since is not None for since, _ in periods):
            holds = any((since or 0) <= horizon and (until is None or horizon < until) for since, until in periods)
        else:
            lasts = any(until is None or horizon < until for _, until in periods)
            holds = lasts and (action == "del" or menu.step >= _step_of_closest_mentions(state, gold, *ends))
        if holds == (action == "new"):
            needed.append(i)
    needed = _without_consequences(menu, needed)
    return Verdict([i in unknown or i in needed for i in range(menu.size)], [i not in needed for i in range(menu.size)])


def _step_of_closest_mentions(state: State, gold: Gold, source: int, target: int) -> int:
    """Where gold gives a link no time, it is due at the step that brings its two ends closest together."""
    spans = state.document.steps
    steps = [step for step, owner in enumerate(gold.owners) if owner in (source, target)]
    span_pairs = [(a, b) for a, b in pairwise(steps) if gold.owners[a] != gold.owners[b]]
    return min(((max(spans[b].start - spans[a].end, 0), b) for a, b in span_pairs), default=(0, 0))[1]


def _without_consequences(menu: LinkMenu | UnnamedLinkMenu, needed: list[int]) -> list[int]:
    """Leave to the reasoner, and to max_targets, whatever follows from the other changes."""
    for candidate in list(needed) if len(needed) > 1 else ():
        rest = [i for i in needed if i != candidate]
        links = menu.state.links.copy()
        for i, _ in menu.in_order([(i, None) for i in rest]):
            make_change(menu.options[i].change, links, menu.state.action_space.rules)
        action, link, source, target = menu.options[candidate].change
        if links.holds(link, source, target) == (action == "new"):
            needed = rest
    return needed


def _wanted(obj: ObjectState, name: str, gold: Gold) -> Wanted | None:
    identity = identity_of(obj, gold)
    return gold.properties[identity].get(name) if identity >= 0 else None


def _property_verdict(menu: PropertyMenu, gold: Gold) -> Verdict:
    document = menu.state.document
    options = []
    for obj, spec, step, value in menu.options:
        wanted = _wanted(obj, spec.name, gold)
        if wanted is None or value is not None:
            options.append(wanted is None or spec.values[value or 0] in wanted.values)
        else:
            aligned = wanted.mention is not None and document.text_of(document.mentions[wanted.mention])
            span = document.steps[step]
            options.append(document.text_of(span) == aligned if aligned else wanted.is_met_by(span))
    reachable = {group for group, acceptable in zip(menu.groups, options) if acceptable}
    wishes = [_wanted(obj, spec.name, gold) for obj, spec in menu.decisions]
    # Where the right mention was missed, the object still has such a text: any of its own is better than none.
    is_needed = [
        i in reachable and bool(wanted) if spec.is_many else bool(wanted and wanted.values)
        for i, (wanted, (_, spec)) in enumerate(zip(wishes, menu.decisions))
    ]
    return Verdict(
        [
            acceptable or (is_needed[group] and group not in reachable)
            for group, acceptable in zip(menu.groups, options)
        ],
        [not needed for needed in is_needed],
    )


def _pair_verdict(menu: PairMenu, gold: Gold) -> Verdict:
    state, document, slots = menu.state, menu.state.document, menu.state.action_space.slots
    n_objects, n_nodes = len(state.objects), len(menu.type_ids)
    identities = [identity_of(obj, gold) for obj in state.objects]
    objects_of = defaultdict(list)
    for number, identity in enumerate(identities):
        objects_of[identity].append(number)
    # If an event was begun twice, only the likelier copy has links and values, so that the other can be left out.
    for numbers in objects_of.values():
        if state.document.steps[state.objects[numbers[0]].steps[0]].is_event:
            numbers[:] = [max(numbers, key=lambda number: state.objects[number].probability)]

    link_slots = {slot.name: i for i, slot in enumerate(slots) if slot.is_link}
    right = [
        (source * n_nodes + target) * len(slots) + link_slots[name]
        for name, a, b in gold.periods
        if name in link_slots
        for source in objects_of[a]
        for target in objects_of[b]
    ]
    is_open = np.zeros((n_nodes, len(slots)), dtype=bool)  # by source and slot
    for i, slot in enumerate(slots):
        for obj in () if slot.is_link else state.objects:
            wanted = _wanted(obj, slot.name, gold)
            values = _value_spans(wanted, state) if wanted else []
            if wanted and obj.number not in objects_of[identities[obj.number]]:
                continue
            right += [(obj.number * n_nodes + n_objects + value) * len(slots) + i for value in values]
            if not gold.is_complete or identities[obj.number] >= 0:
                is_missed = wanted and gold.is_weak and wanted.values and not values
                is_open[obj.number, i] = bool(not wanted or not wanted.is_complete or is_missed)
    sources, targets = menu.sources[menu.pairs], menu.targets[menu.pairs]
    is_right = np.isin((sources * n_nodes + targets) * len(slots) + menu.slots, right)
    is_unmatched = np.array([gold.may_be_right(n) for n in identities] + [False] * len(document.values))
    is_unknown = is_open[sources, menu.slots] | is_unmatched[sources] | is_unmatched[targets]
    none = np.bincount(menu.groups[is_right], minlength=menu.size) == 0
    return Verdict(is_right | (is_unknown & none[menu.groups]), none)


def _value_spans(wanted: Wanted, state: State) -> list[int]:
    spans = state.document.values
    if wanted.mention is not None:
        return [i for i, span in enumerate(spans) if span.mention == wanted.mention]
    return [i for i, span in enumerate(spans) if wanted.is_met_by(span)]


_VERDICTS: dict[type, Callable[..., Verdict]] = {
    SpanMenu: _span_verdict,
    LinkMenu: _link_verdict,
    UnnamedLinkMenu: _link_verdict,
    PropertyMenu: _property_verdict,
    PairMenu: _pair_verdict,
}
