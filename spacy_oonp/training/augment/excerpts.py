"""Make short training records, so that a model also learns from texts with no preamble, and from some with no event."""

from ...ontology.records import EventSpan, Extent, Record
from ...reading.boundaries import BOUNDARY_PATTERN, sentences
from ...reading.supervision.located import is_located
from ...text.layout import LAYOUT, Layout


def passages(record: Record) -> list[EventSpan]:
    """The events that can stand alone: unbroken, apart from all others, and with nothing that changes over time."""
    spans = record.event_spans or []
    if (
        record.is_weak
        or is_located(record)
        or record.snapshots
        or record.has_histories
        or any(link.since is not None for link in record.links or ())
    ):
        return []
    return [
        span
        for span in spans
        if sum(other.index == span.index or (other.start < span.end and span.start < other.end) for other in spans) == 1
        and sum(span.start <= m.start and m.end <= span.end for m in record.mentions or ()) > 1
    ]


def outside_events(record: Record) -> list[Extent]:
    """The sentences that name something and touch no event."""
    mentions, events = record.mentions or [], record.events()
    every_character = list(range(len(record.text)))
    return [
        Extent(start=start, end=end)
        for start, end in sentences(Layout(record.text, LAYOUT), every_character, BOUNDARY_PATTERN)
        if not any(event.start < end and start < event.end for event in events)
        and any(start <= m.start and m.end <= end for m in mentions)
        and not any(m.start < edge < m.end for m in mentions for edge in (start, end))
    ]
