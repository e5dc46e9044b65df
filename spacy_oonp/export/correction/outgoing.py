"""A record as spans, attributes and relations, which is what annotation tools hold."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any

from ...convert.correction.names import CLASS, NO_OBJECT, YES, Names, flag_name
from ...ontology.records import ObjectRecord, Property, Record
from ...ontology.records.provenance import is_predicted, labeller
from ...text.keys import same_value

_FIRST_WORD = re.compile(r"[^\s\ufeff]{1,20}")  # It is cut short where a script has no spaces.


@dataclass
class Region:
    start: int
    end: int
    label: str
    is_event: bool = False
    fragments: list[tuple[int, int]] | None = None
    score: float | None = None
    attributes: dict[str, str] = field(default_factory=dict)


@dataclass
class Page:
    """`hidden` is what no tool shows. It is stored beside the text, and `incoming.restore` puts it back."""

    record: Record
    regions: list[Region]
    relations: list[tuple[str, int, int]]  # a label, and two positions among the regions
    hidden: dict[str, Any]

    def carried(self, ids: Mapping[int, str]) -> dict[str, Any]:
        """All that is stored beside the text. `ids` are the tool's own for the regions that it has, by position.

        The regions and relations are stored too, to show what a tool has deleted along with a span.
        """
        regions = {
            ids[i]: {"start": region.start, "end": region.end, "label": region.label, "attributes": region.attributes}
            for i, region in enumerate(self.regions)
            if i in ids
        }
        relations = [(label, ids[a], ids[b]) for label, a, b in self.relations if a in ids and b in ids]
        return self.hidden | {"regions": regions, "relations": relations}


def to_page(record: Record, histories: list[dict[str, Any]], names: Names, losses: Counter[str]) -> Page:
    """`record` has a place for every object. `histories` are stored unseen. `losses` counts what cannot be shown."""
    mentions, objects = record.mentions or [], record.objects or []
    page = Page(record, [], [], {})
    for mention in mentions:
        fragments = [(part.start, part.end) for part in mention.fragments] if mention.fragments else None
        attributes = {CLASS: NO_OBJECT} if names.classes_of(mention.label) else {}
        page.regions.append(Region(mention.start, mention.end, mention.label, False, fragments, None, attributes))
    own = {obj.id: _add_object(page, obj, names) for obj in objects}
    unnamed = set()
    for obj in objects:
        shown = _add_properties(page, obj, own[obj.id], names, losses)
        if (name := names.first_text(obj.type)) and name not in shown:
            unnamed.add(obj.id)
    for link in record.links or ():
        if not (own[link.source] and own[link.target]):
            losses["fields and links of a document whose text is blank"] += 1
        elif link.until is None:
            pairs = product(own[link.source], own[link.target])
            page.relations.append((link.type, *min(pairs, key=lambda pair: _gap(*(page.regions[i] for i in pair)))))
        if link.since is not None or link.until is not None:
            losses["ended links and the times of links, which are not shown but come back"] += 1
    losses["the histories of properties, which are not shown but come back"] += sum(
        bool(history["entries"]) for history in histories
    )
    places = {id: [[page.regions[i].start, page.regions[i].end] for i in regions] for id, regions in own.items()}
    page.hidden = {
        "record": record.model_dump(include={"id", "meta", "snapshots"}, exclude_none=True)
        | (record.model_extra or {}),
        "objects": [
            obj.model_dump(include={"id", "type", "kb_id", "kb_score"})
            | {"places": places[obj.id], "is_unnamed": obj.id in unnamed}
            | ({"given": True} if obj.given else {})
            for obj in objects
        ],
        "is_predicted": is_predicted(record) or _is_empty_prediction(record),
        "kb_ids": [[mention.start, mention.end, mention.kb_id] for mention in mentions if mention.kb_id],
        "histories": histories,
        "periods": [
            link.model_dump(include={"type", "source", "target", "since", "until"}, exclude_none=True)
            for link in record.links or ()
            if link.since is not None or link.until is not None
        ],
    }
    return page


def _is_empty_prediction(record: Record) -> bool:
    """A record in which a pipeline found nothing has no scores, but it has the version that `parse` writes."""
    if record.version is None or labeller(record):
        return False
    return all(obj.given for obj in record.objects or ()) and not (record.links or record.has_histories)


def _add_object(page: Page, obj: ObjectRecord, names: Names) -> list[int]:
    """Mark an object's regions as one thing. Gives their positions, in the order of the text."""
    regions, own = page.regions, list(obj.mentions or ())
    for span in (span for span in page.record.events() if span.index == obj.event):
        own.append(len(regions))
        regions.append(Region(span.start, span.end, names.event_label(obj.type, span.label), is_event=True))
    if obj.type in names.documents and (word := _FIRST_WORD.search(page.record.text)):
        own.append(len(regions))
        regions.append(Region(*word.span(), names.event_label(obj.type, None), is_event=True))
    own.sort(key=lambda i: (regions[i].start, regions[i].end))
    for i in own:
        regions[i].score, regions[i].attributes = obj.score, {}
    if obj.mentions and names.classes_of(regions[own[0]].label)[:1] != [obj.type]:
        regions[own[0]].attributes[CLASS] = obj.type
    page.relations += [(names.same_as, later, earlier) for earlier, later in pairwise(own)]
    return own


def _add_properties(page: Page, obj: ObjectRecord, own: list[int], names: Names, losses: Counter[str]) -> set[str]:
    """Gives the names of the properties that the page now shows."""
    record, specs, shown = page.record, names.schema.objects[obj.type].properties, set()
    for name, prop in (obj.properties or {}).items():
        if not own:
            losses["fields and links of a document whose text is blank"] += len(prop.entries)
        elif specs[name].values:
            for value in record.values_of(prop):
                page.regions[own[0]].attributes |= {flag_name(name, value): YES} if specs[name].many else {name: value}
        else:
            candidates = range(len(record.mentions or ())) if specs[name].labels else own
            targets = [_region_of(page, entry, candidates) for entry in prop.entries]
            is_implied = name == names.first_text(obj.type) and targets == [own[0]]
            if is_implied or _point_at(page, name, own, targets, losses):
                shown.add(name)
    return shown


def _region_of(page: Page, entry: Property, candidates: Iterable[int]) -> int | None:
    """The region that a value is copied from, or else the first that spells it."""
    if entry.mention is not None:
        return entry.mention
    texts = ((i, page.record.text[page.regions[i].start : page.regions[i].end]) for i in candidates)
    return next((i for i, text in texts if same_value(entry.value, text)), None)


def _point_at(page: Page, name: str, own: list[int], targets: list[int | None], losses: Counter[str]) -> bool:
    """Draw a relation to each value, from the nearest of the object's other regions. Says whether any was drawn."""
    before = len(page.relations)
    for target in targets:
        if target is None or own == [target]:
            losses["values that no span of their own gives"] += 1
        else:
            gaps = {i: _gap(page.regions[i], page.regions[target]) for i in own if i != target}
            page.relations.append((name, min(gaps, key=gaps.__getitem__), target))
    return len(page.relations) > before


def _gap(a: Region, b: Region) -> int:
    return max(a.start - b.end, b.start - a.end, 0)
