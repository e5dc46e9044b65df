"""Turn a tool's document into a record."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from ...ontology.records import Record
from ...text.keys import name_key
from .annotated import AnnotatedSpan, AnnotatedText, Event, Relation
from .fitting import select
from .identity import Identities, class_of, mention_key
from .placing import Placed
from .report import Report


class Assembly:
    """Builds one record. Whatever does not reach the record goes into the report."""

    def __init__(
        self,
        document: AnnotatedText,
        placed: Placed,
        report: Report,
        *,
        merge_equal_strings: bool = False,
        many: Iterable[str] = (),
    ) -> None:
        """`many` names the properties that may hold several values."""
        self._many = set(map(name_key, many))
        self.document, self.report = document, report
        triggers = {event.trigger for event in document.events}
        self._declared = {span.id for span in document.spans} | {event.id for event in document.events}
        self.text = placed[0]
        self.spans = {span.id: span for span in sorted(placed[1], key=_reading_order)}
        self.events = self._events_with_triggers()
        self.entities = [span for span in self.spans.values() if span.id not in triggers]
        self.identities = Identities(self.entities, self.events)
        self.relations = self.identities.apply(list(filter(self._has_both_ends, document.relations)), report)
        if merge_equal_strings:
            self.identities.join_equal_strings(self.text)
        self.values, self.only_values = self._take_values()
        self.mention_of: dict[str, int] = {}
        self.objects: dict[str, dict[str, Any]] = {}  # by the id that stands for each group

    def to_record(self, id: int | str, *, with_events: bool) -> Record:
        mentions, event_spans = self._add_entities(), self._add_events()
        self._add_properties()
        data = {
            "id": id,
            "text": self.text,
            "mentions": mentions,
            "event_spans": event_spans if with_events else None,
            "objects": list(self.objects.values()),
            "links": self._links() if self.document.links_are_known else None,
            "meta": self._meta() or None,
        }
        return Record.from_dict(data, self.document.where)

    def _events_with_triggers(self) -> list[Event]:
        events = []
        for event in self.document.events:
            if event.trigger in self.spans:
                events.append(event)
            else:
                self.report.drop("events without a trigger", event.where, f"{event.label} {event.id}")
        return sorted(events, key=lambda event: _reading_order(self.spans[event.trigger]))

    def _exists(self, id: str, what: str, where: str, name: str) -> bool:
        if id in self.identities:
            return True
        if id in self._declared:
            self.report.drop(f"{what} lost with a span or event", where, f"{name} needs {id}")
        else:
            self.report.drop(f"{what} that name no span or event", where, f"{name} needs {id}")
        return False

    def _has_both_ends(self, relation: Relation) -> bool:
        ends = (relation.source, relation.target)
        return all(self._exists(end, "links", relation.where, relation.label) for end in ends)

    def _take_values(self) -> tuple[list[Relation], set[str]]:
        """Remove and return the relations that become properties, with the groups of spans that are only values."""
        taken: dict[tuple[str, str, str | None], Relation] = {}
        links, spans = [], set()
        for relation in self.relations:
            if not relation.is_property:
                links.append(relation)
            elif relation.target not in self.spans:
                self.report.note("events as values, kept as links", relation.where, relation.label)
                links.append(relation)
            else:
                name, value = name_key(relation.label), select(self.text, self.spans[relation.target].fragments)
                key = (self.identities[relation.source], name, value if name in self._many else None)
                kept = select(self.text, self.spans[taken.setdefault(key, relation).target].fragments)
                if kept == value:
                    spans.add(mention_key(self.spans[relation.target]))
                else:
                    detail = f"{relation.label} is {kept!r} already, so {value!r} stays an object"
                    self.report.note("second values of one property, kept as links", relation.where, detail)
                    links.append(relation)
        self.relations = links
        needed = [
            *(span.id for span in self.entities if mention_key(span) not in spans),
            *(end for link in links for end in (link.source, link.target)),
            *(relation.source for relation in taken.values()),
            *(item.subject for item in self.document.attributes if item.subject in self.identities),
        ]
        groups = {self.identities[span.id] for span in self.entities}
        return list(taken.values()), groups - {self.identities[id] for id in needed}

    def _object(self, id: str) -> dict[str, Any]:
        return self.objects[self.identities[id]]

    def _add_entities(self) -> list[dict[str, Any]]:
        indices: dict[Hashable, int] = {}
        groups: dict[str, list[AnnotatedSpan]] = defaultdict(list)
        mentions = []
        for span in self.entities:
            if mention_key(span) in indices:
                detail = f"{span.label} {select(self.text, span.fragments)!r}"
                self.report.repair("repeated spans merged", span.where, detail)
            else:
                if self.identities[span.id] not in self.only_values:
                    groups[self.identities[span.id]].append(span)
                start, end, _ = _reading_order(span)
                fragments = span.fragments if len(span.fragments) > 1 else None
                mentions.append(
                    {"start": start, "end": end, "label": span.label, "fragments": fragments, "kb_id": span.kb_id}
                )
            self.mention_of[span.id] = indices.setdefault(mention_key(span), len(indices))
        for number, (key, spans) in enumerate(groups.items(), 1):
            owned = [self.mention_of[span.id] for span in spans]
            self.objects[key] = {"id": f"o{number}", "type": class_of(spans), "mentions": owned}
        return mentions

    def _add_events(self) -> list[dict[str, Any]]:
        indices: dict[str, int] = {}
        spans = {}
        for event in self.events:
            key = self.identities[event.id]
            index = indices.setdefault(key, len(indices) + 1)
            self.objects[key] = {"id": f"e{index}", "type": event.label, "event": index}
            for start, end in self.spans[event.trigger].fragments:
                spans[start, end, index] = {"index": index, "start": start, "end": end, "label": event.label}
        return list(spans.values())

    def _add_properties(self) -> None:
        for relation in self.values:
            properties = self._object(relation.source).setdefault("properties", {})
            self._add_value(properties, relation.label, {"mention": self.mention_of[relation.target]})
        for attribute in self.document.attributes:
            if self._exists(attribute.subject, "attributes", attribute.where, attribute.name):
                properties = self._object(attribute.subject).setdefault("properties", {})
                if name_key(attribute.name) in self._many:
                    self._add_value(properties, attribute.name, attribute.value)
                elif (kept := properties.setdefault(attribute.name, attribute.value)) != attribute.value:
                    detail = f"{attribute.name} is {kept!r} already, so it cannot be {attribute.value!r}"
                    self.report.drop("second values of one property", attribute.where, detail)

    def _add_value(self, properties: dict[str, Any], name: str, value: Any) -> None:
        if name_key(name) not in self._many:
            properties[name] = value
        elif value not in properties.setdefault(name, []):
            properties[name].append(value)

    def _links(self) -> list[dict[str, Any]]:
        evidence: dict[tuple[str, str, str], set[int]] = {}
        for relation in self.relations:
            source, target = (self._object(end)["id"] for end in (relation.source, relation.target))
            key = (relation.label, source, target)
            if key in evidence:
                self.report.repair("repeated links merged", relation.where, relation.label)
            elif source == target:
                self.report.note("links from an object to itself", relation.where, relation.label)
            spans = [relation.source, relation.target] if relation.evidence is None else relation.evidence
            evidence.setdefault(key, set()).update(self.mention_of[id] for id in spans if id in self.mention_of)
        return [
            {"type": label, "source": source, "target": target, "evidence": sorted(mentions) or None}
            for (label, source, target), mentions in evidence.items()
        ]

    def _meta(self) -> dict[str, Any]:
        notes = []
        for note in self.document.notes:
            is_known = note.subject in self.identities and self.identities[note.subject] in self.objects
            notes.append(
                ({"object": self._object(note.subject)["id"]} if is_known else {"on": note.subject}) | note.content
            )
            self.report.note("notes and references kept in meta", note.where)
        meta = self.document.meta
        if notes and "notes" in meta:
            meta = {"data": meta}
        return meta | ({"notes": notes} if notes else {})


def _reading_order(span: AnnotatedSpan) -> tuple[int, int, int]:
    return span.fragments[0][0], max(end for _, end in span.fragments), len(span.fragments)
