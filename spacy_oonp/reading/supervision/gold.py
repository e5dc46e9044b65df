"""A gold record, laid over the spans that the reader was given, which may be other ones than the record's."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ...evaluation.matching import overlap
from ...ontology.records import Record
from ...text.keys import words_key
from ..document import Document
from ..spans import Span

# What stands in `Gold.owners` for a span that is not known to belong to one object.
NOBODY = -1  # it is to be skipped
UNKNOWN = -2  # any action may be right
NOT_NEW = -3  # it may be skipped or assigned, but every object has begun elsewhere
UNLINKED = -4  # any action may be right, but an object that begins here has no links

A = TypeVar("A", bound=Hashable)


class Wanted(NamedTuple):
    """What a property should hold. With no `values`, the object has none."""

    values: frozenset[str] = frozenset()  # every string that is right, aliases included
    mention: int | None = None  # the document's mention of a single value, where that is known
    is_complete: bool = True  # if not, one of many values is somewhere that nobody has marked

    def is_met_by(self, span: Span) -> bool:
        return span.key in map(words_key, self.values)


@dataclass
class Gold:
    """Objects are numbered as in the record. A property that is missing from `properties` is unknown."""

    record: Record
    owners: list[int]  # for each step
    properties: list[dict[str, Wanted]]
    is_complete: bool = True  # if not, an object that matches no gold one may yet be right
    is_weak: bool = False
    optional: dict[int, set[int]] = field(default_factory=dict)  # by step, the events that an anchor may tell of

    def __post_init__(self) -> None:
        objects = self.record.objects or []
        self.classes = [obj.type for obj in objects]
        links = self.record.links or ()
        self.has_times = any(link.since is not None for link in links) if links else bool(self.record.snapshots)
        numbers = {obj.id: number for number, obj in enumerate(objects)}
        self.periods: dict[tuple[str, int, int], list[tuple[int | None, int | None]]] = defaultdict(list)
        for link in links:
            self.periods[link.type, numbers[link.source], numbers[link.target]].append((link.since, link.until))

    def may_be_right(self, identity: int) -> bool:
        """Whether an object that matches no gold one may yet have right links."""
        return not self.is_complete and identity < 0 and identity != UNLINKED


def place_annotated(record: Record, document: Document, *, is_partial: bool = False) -> Gold:
    """Align a record's mentions and events with the document's. With `is_partial`, a missing property is unknown."""
    action_space, objects = document.action_space, record.objects or []
    mentions, events = _align_mentions(record, document), _align_events(record, document)
    owner_of_mention = {mentions.get(i): n for n, obj in enumerate(objects) for i in obj.mentions or ()}
    numbers = {obj.event: n for n, obj in enumerate(objects)}
    owner_of_event = {ordinal: numbers.get(index) for ordinal, index in events.items()}
    owners = []
    for span in document.steps:
        if span.mention is not None:
            owner = owner_of_mention.get(span.mention)
        elif span.given:
            owner = next((n for n, obj in enumerate(objects) if obj.id == span.given.id), None)
        elif span.is_event:
            owner = owner_of_event.get(span.event)
        else:
            owner = next(
                (n for n, obj in enumerate(objects) if obj.type == action_space.classes[span.type_ids[0]]), None
            )
        fits = owner is not None and action_space.classes.index(objects[owner].type) in span.type_ids
        owners.append(owner if owner is not None and fits else NOBODY)
    properties = []
    for obj in objects:
        names = () if obj.is_weak or is_partial else action_space.schema.objects[obj.type].properties
        wanted = dict.fromkeys(names, Wanted())
        for name, prop in (obj.properties or {}).items():
            is_exact = prop.mention is not None and not is_partial
            aliases = (alias for entry in prop.entries for alias in entry.aliases or ())
            wanted[name] = Wanted(
                frozenset((*record.values_of(prop), *aliases)),
                mentions.get(prop.mention or 0) if is_exact else None,
                not is_partial or all(entry.mention is not None for entry in prop.values or ()),
            )
        properties.append(wanted)
    return Gold(record, owners, properties)


def _one_to_one(scored: Iterable[tuple[tuple[float, ...], A, int]]) -> dict[A, int]:
    pairs: dict[A, int] = {}
    used = set()
    for _, gold, found in sorted(scored, key=lambda item: item[0], reverse=True):
        if gold not in pairs and found not in used:
            pairs[gold] = found
            used.add(found)
    return pairs


def _align_mentions(record: Record, document: Document) -> dict[int, int]:
    action_space = document.action_space
    by_block = defaultdict(list)
    for span in document.mentions:
        for block in range(span.start // 64, span.end // 64 + 1):
            by_block[block].append(span)
    scored = []
    for i, gold in enumerate(record.mentions or ()):
        type_ids = set(action_space.classes_of(gold.label))
        for block in range(gold.start // 64, gold.end // 64 + 1):
            for span in by_block[block]:
                if share := overlap((gold.start, gold.end), (span.start, span.end)):
                    same = gold.label.casefold() == (span.label or "").casefold()
                    if span.mention is not None and (same or type_ids.intersection(span.type_ids)):
                        scored.append(((share, same, span.mention == i), i, span.mention))
    return _one_to_one(scored)


def _align_events(record: Record, document: Document) -> dict[int, int]:
    """The document's event ordinals to gold indices. Events that share a trigger differ by label or index."""
    if document.is_open:
        return _align_anchors(record, document)
    scored = []
    for gold in record.events():
        for span in document.events:
            if share := overlap((gold.start, gold.end), (span.start, span.end)):
                same_index = gold.index == document.event_indices[span.event]
                scored.append(((share, gold.label == span.label, same_index), gold.index, span.event))
    return {ordinal: index for index, ordinal in _one_to_one(scored).items()}


def _align_anchors(record: Record, document: Document) -> dict[int, int]:
    """Each gold span takes its closest anchor. A further anchor belongs to the span that holds most of it."""
    golds, scored = record.events(), []
    firsts = {(span.start, span.end): span.event for span in reversed(document.events)}
    inside = {}
    for number, gold in enumerate(golds):
        for span in document.events:
            if (shared := min(gold.end, span.end) - max(gold.start, span.start)) > 0:
                share = overlap((gold.start, gold.end), (span.start, span.end))
                scored.append(((share, gold.label == span.label, -span.event), number, span.event))
                if 2 * shared > span.end - span.start and firsts[span.start, span.end] == span.event:
                    inside[span.event] = gold.index
    return inside | {ordinal: golds[number].index for number, ordinal in _one_to_one(scored).items()}
