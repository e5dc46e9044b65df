"""Narrow the reader's options to what the training records need, so that dense texts are quick to learn and read."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from statistics import mean

import numpy as np

from ...ontology.records import ObjectRecord, Record
from ..changing_sentences import ChangingSentences
from ..kinds import learn_words
from ..settings import ReadingSettings
from .located import is_located

COVERED = 99.9  # percent of the gold links that the window must hold
MARGIN = 1.25  # the window is this much wider
LEAST_LINKS = 1000  # fewer say too little about the far ones
LEAST_OBJECTS = 200  # of a class, none with a second mention, before it loses Assign
NEARLY_ALL = 97  # percent


def fit_reach(settings: ReadingSettings, records: Sequence[Record], *, triggers: bool = False) -> ReadingSettings:
    """Weak records do not say where all their mentions are, so with any of those the reach stays.

    With `triggers`, the reader decides which triggers are one event.
    """
    pronouns, common_words = learn_words(records)
    unnamed_links = frozenset(name for record in records for name in _unnamed_links(record))
    settings = replace(settings, pronouns=pronouns, common_words=common_words, unnamed_links=unnamed_links)
    if located := list(filter(is_located, records)):
        return replace(settings, sharing=_sharing(located), linked_only=_linked_only(records))
    if any(record.is_weak for record in records):
        return settings
    window = _window(records, settings.window)
    return replace(settings, window=window, unassigned=_unassigned(records, triggers), sharing=_sharing(records))


def _unnamed_links(record: Record) -> Iterator[str]:
    """The types of the links that change in a sentence which names neither of their ends."""
    changes = [(link, time) for link in record.links or () for time in (link.since, link.until) if time]
    if not changes or record.is_weak:
        return
    sentences, mentions, starts = ChangingSentences(record), record.mentions or [], {}
    for obj in record.objects or ():
        spans = [*(mentions[i] for i in obj.mentions or ()), *(e for e in record.events() if e.index == obj.event)]
        starts[obj.id] = [span.start for span in spans]
    for link, time in changes:
        if not any(sentences.start_of(time) <= start < time for start in starts[link.source] + starts[link.target]):
            yield link.type


def _sharing(records: Sequence[Record]) -> int:
    """How many events of a kind one sentence must be able to tell of, for nearly all events to have a place."""
    ranks = []
    for record in records:
        firsts = {span.index: span for span in sorted(record.events(), key=lambda span: -span.start)}
        counts = Counter((span.start, span.end, span.label) for span in firsts.values())
        ranks += [rank for count in counts.values() for rank in range(1, count + 1)]
    return int(np.percentile(ranks, NEARLY_ALL, method="higher")) if ranks else 1


def _linked_only(records: Sequence[Record]) -> frozenset[str]:
    has_link = defaultdict(list)
    for record in records:
        linked = {end for link in record.links or () for end in (link.source, link.target)}
        for obj in (obj for obj in record.objects or () if not obj.document):
            has_values = bool(_copied(obj))
            has_link[obj.type].append(obj.id in linked or (obj.event is not None and has_values))
    return frozenset(name for name, found in has_link.items() if 100 * mean(found) >= NEARLY_ALL)


def _copied(obj: ObjectRecord) -> set[int]:
    """The mentions that an object's values come from."""
    entries = (entry for prop in (obj.properties or {}).values() for entry in prop.all_values)
    return {entry.mention for entry in entries if entry.mention is not None}


def _window(records: Sequence[Record], widest: int) -> int:
    """It is narrowed only where the texts are long enough to show that far spans are not linked."""
    distances = [distance for record in records for distance in _distances(record)]
    if len(distances) < LEAST_LINKS:
        return widest
    window = ceil(MARGIN * np.percentile(distances, COVERED))
    spans = mean(len(record.mentions or ()) + len(record.events()) for record in records)
    return min(window, widest) if spans > 2 * window else widest


def _distances(record: Record) -> Iterator[int]:
    """For each link and each value from a span, how many spans apart its two ends come at their closest."""
    mentions, events, objects = record.mentions or [], record.events(), record.objects or []
    starts = sorted(span.start for span in (*mentions, *events))
    places = {}
    for obj in objects:
        spans = [*(mentions[i] for i in obj.mentions or ()), *(span for span in events if span.index == obj.event)]
        places[obj.id] = [bisect_left(starts, span.start) for span in spans]
    pairs = [(places[link.source], places[link.target]) for link in record.links or ()]
    for obj in objects:
        copied = _copied(obj).difference(obj.mentions or ())
        pairs += [(places[obj.id], [bisect_left(starts, mentions[i].start)]) for i in copied]
    return (min(abs(a - b) for a in left for b in right) for left, right in pairs if left and right)


def _unassigned(records: Sequence[Record], triggers: bool) -> frozenset[str]:
    counts = defaultdict(list)
    for record in records:
        spans = Counter(span.index for span in record.events() if triggers)
        for obj in record.objects or ():
            counts[obj.type].append(len(obj.mentions or ()) if obj.event is None else spans[obj.event])
    return frozenset(name for name, found in counts.items() if len(found) >= LEAST_OBJECTS and max(found) == 1)
