"""What a located record leaves open: it marks where a weak record's values were found, and that is not everything."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ...ontology.records import Record
from ..document import Document
from .gold import NOBODY, NOT_NEW, UNKNOWN, UNLINKED, Gold

LOCATED = "oonp_located"  # the key of such a record; it lists the classes of the objects that were not found
CUE = "oonp_cue:"  # begins the label of a word that suggests an event. It is a hint to the reader, and no mention.


def is_located(record: Record) -> bool:
    return LOCATED in (record.model_extra or ())


def mark_unlabelled_as_unknown(gold: Gold, document: Document) -> None:
    """An unmarked span may be another name for an object, and an unmarked anchor may also tell of its events."""
    action_space, lost = document.action_space, set(getattr(gold.record, LOCATED))
    gold.is_weak, gold.is_complete = True, not lost
    clues = _clues(gold)
    starts = [start for start, _ in clues]
    seen = set()
    for step, span in enumerate(document.steps):
        classes = {action_space.classes[type_id] for type_id in span.type_ids}
        is_repeat = (place := (span.start, span.end, span.mention)) in seen
        seen.add(place)
        if gold.owners[step] != NOBODY or is_repeat:
            continue
        if classes & lost:
            gold.owners[step] = UNKNOWN
        elif span.mention is not None:
            gold.owners[step] = UNLINKED if classes.issubset(action_space.settings.linked_only) else NOT_NEW
        elif events := {n for _, n in clues[bisect_left(starts, span.start) : bisect_left(starts, span.end)]}:
            gold.optional[step] = events
            gold.owners[step] = min(events) if len(events) == 1 else NOT_NEW


def _clues(gold: Gold) -> Sequence[tuple[int, int]]:
    """Where each mention of something that takes part in an event begins, with the number of that event."""
    objects, mentions = gold.record.objects or [], gold.record.mentions or []
    parts = defaultdict(set)
    for _, source, target in gold.periods:
        parts[source].add(target)
        parts[target].add(source)
    found: set[tuple[int, int]] = set()
    for n in (n for n, obj in enumerate(objects) if obj.event is not None):
        for obj in (objects[m] for m in (n, *parts[n])):
            indices = [*(obj.mentions or ()), *(prop.mention for prop in (obj.properties or {}).values())]
            found.update((mentions[i].start, n) for i in indices if i is not None)
    return sorted(found)
