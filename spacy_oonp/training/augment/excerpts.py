"""Make short training records, so that a model also learns from texts with no preamble, and from some with no event."""

from ...ontology.records import EventSpan, Extent, Record
from ...reading.anchors import sentences
from ...reading.boundaries import BOUNDARY_PATTERN
from ...reading.supervision.located import is_located
from ...text.layout import LAYOUT, Layout


def passages(record: Record) -> list[EventSpan]:
    """The events that can stand alone: unbroken, apart from all others, and with nothing that changes over time."""
    spans = record.event_spans or []
    if (
        record.is_weak
        or is_located(record)
        or record.snapshots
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


def excerpt(record: Record, passage: Extent) -> Record:
    """What the passage names, and the links among that. A name from outside gives way to the first one inside."""
    inside = {
        i: mention
        for i, mention in enumerate(record.mentions or ())
        if passage.start <= mention.start and mention.end <= passage.end
    }
    events = [passage.model_dump() | {"start": 0, "end": passage.end - passage.start}] * isinstance(passage, EventSpan)
    numbers = {i: number for number, i in enumerate(inside)}
    objects = []
    for obj in record.objects or ():
        own = sorted((i for i in obj.mentions or () if i in inside), key=lambda i: inside[i].start)
        if not own and obj.event not in [event["index"] for event in events]:
            continue
        properties: dict[str, dict] = {}
        for name, prop in (obj.properties or {}).items():
            if prop.mention is None:
                properties[name] = {"value": prop.value}
            elif prop.mention in inside or (own and prop.mention in (obj.mentions or ())):
                properties[name] = {"mention": numbers[prop.mention if prop.mention in inside else own[0]]}
        place = {"mentions": [numbers[i] for i in own]} if own else {"event": obj.event}
        objects.append({"id": obj.id, "type": obj.type, "properties": properties, **place})
    kept = {obj["id"] for obj in objects}
    shift = passage.start
    return Record.from_dict(
        {
            "id": record.id,
            "text": record.text[passage.start : passage.end],
            "mentions": [{"start": m.start - shift, "end": m.end - shift, "label": m.label} for m in inside.values()],
            "event_spans": events,
            "objects": objects,
            "links": [
                {"type": link.type, "source": link.source, "target": link.target}
                for link in record.links or ()
                if {link.source, link.target} <= kept
            ],
        }
    )
