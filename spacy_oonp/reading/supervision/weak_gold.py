"""What a located record leaves open: it marks where a weak record's values were found, and that is not everything."""

import numpy as np

from ...evaluation.assignment import best_pairs
from ...ontology.records import EventSpan, Record
from ..document import Document
from ..spans import Span
from .gold import NOBODY, NOT_NEW, UNKNOWN, UNLINKED, Gold, place_annotated
from .located import LOCATED, is_located


def place(record: Record, document: Document) -> Gold:
    """Lay a gold record over a document. Locate a weak one first: an object with no place teaches nothing."""
    gold = place_annotated(record, document, is_partial=is_located(record))
    if is_located(record) or record.is_weak:
        _mark_unlabelled_as_unknown(gold, document)
    return gold


def _mark_unlabelled_as_unknown(gold: Gold, document: Document) -> None:
    """An unmarked span may be another name for an object, and an unmarked anchor may also tell of its events."""
    action_space, record = document.action_space, gold.record
    lost = {*getattr(record, LOCATED, ()), *(obj.type for obj in record.objects or () if obj.is_weak)}
    gold.is_weak, gold.is_complete = True, not lost
    if document.is_open and document.events:
        _place_anchors(gold, document)
    for step, span in enumerate(document.steps):
        classes = {action_space.classes[type_id] for type_id in span.type_ids}
        if gold.owners[step] != NOBODY:
            continue
        if classes & lost:
            gold.owners[step] = UNKNOWN
        elif span.mention is not None:
            gold.owners[step] = UNLINKED if classes.issubset(action_space.settings.linked_only) else NOT_NEW


def _place_anchors(gold: Gold, document: Document) -> None:
    """Each event takes the anchor among its places that the tagger likes best, so the model chooses where it is told.

    A further anchor belongs to the one event in whose places it lies. Any other may join an event of its kind.
    """
    steps = [step for step, span in enumerate(document.steps) if span.is_event]
    anchors = [document.steps[step] for step in steps]
    events = [n for n, obj in enumerate(gold.record.objects or ()) if obj.event is not None]
    # By event and anchor: whether it lies in one of the event's places, and whether it is tagged as the event's kind.
    holds, fits = np.zeros((2, len(events), len(anchors)), dtype=bool)
    for row, n in enumerate(events):
        own = [span for span in gold.record.events() if span.index == (gold.record.objects or [])[n].event]
        type_id, kinds = document.action_space.classes.index(gold.classes[n]), {span.label for span in own} - {None}
        holds[row] = [type_id in anchor.type_ids and any(_holds(span, anchor) for span in own) for anchor in anchors]
        fits[row] = [type_id in anchor.type_ids and anchor.label in kinds for anchor in anchors]
    # Where several events may share a sentence, it is offered once for each. The first of those is used first.
    places = [(anchor.start, anchor.end) for anchor in anchors]
    ranks = np.array([places[:column].count(place) for column, place in enumerate(places)])
    likes = np.array([anchor.probability for anchor in anchors]) / (1 + ranks)
    # One of its places is best, above all under its own kind. Elsewhere, only the one event of a kind can be told.
    is_only_fit = fits & (fits.sum(axis=0) == 1)
    table = np.select([holds & fits, holds, is_only_fit], [2 + likes, 1 + likes, likes])
    chosen = {column: row for row, column in best_pairs(table)}
    for column, step in enumerate(steps):
        both = holds[:, column] & fits[:, column]
        rows = next(filter(np.any, (both, holds[:, column])), fits[:, column])
        owners = [events[row] for row in np.flatnonzero(rows)]
        if column in chosen:
            gold.owners[step] = events[chosen[column]]
        elif ranks[column] or not owners:
            gold.owners[step] = NOBODY
        else:
            gold.owners[step] = owners[0] if len(owners) == 1 else NOT_NEW
            if len(owners) > 1 or not holds[:, column].any():
                gold.optional[step] = set(owners)


def _holds(span: EventSpan, anchor: Span) -> bool:
    """Whether they share more than half of the shorter one."""
    shared = min(span.end, anchor.end) - max(span.start, anchor.start)
    return 2 * shared > min(span.end - span.start, anchor.end - anchor.start)
