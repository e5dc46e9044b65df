"""Decide which spans and events are the same thing."""

from collections.abc import Hashable
from dataclasses import replace

from .annotated import UNLABELLED_SPAN, AnnotatedSpan, Event, Relation
from .fitting import select
from .report import Report


class Identities:
    """Groups of spans, or of events, that are one object. Each id starts in a group of its own."""

    def __init__(self, spans: list[AnnotatedSpan], events: list[Event]) -> None:
        self._kinds = {span.id: "" for span in spans} | {event.id: event.label for event in events}
        self._groups = {id: [id] for id in self._kinds}
        self._spans = spans
        self._join_by({span.id: span.cluster for span in spans if span.cluster is not None})
        self._join_by({span.id: mention_key(span) for span in spans})
        self._join_by({span.id: span.same_as or span.id for span in spans})
        self._join_by({span.id: (span.label, span.kb_id) for span in spans if span.kb_id})

    def __contains__(self, id: str) -> bool:
        return id in self._groups

    def __getitem__(self, id: str) -> str:
        """The id that stands for the whole group."""
        return self._groups[id][0]

    def join_equal_strings(self, text: str) -> None:
        self._join_by({span.id: string_key(span, text) for span in self._spans})

    def apply(self, relations: list[Relation], report: Report) -> list[Relation]:
        """Join the ends of each identity. Gives the relations that are left to become links."""
        links = []
        for relation in relations:
            if not relation.is_identity:
                links.append(relation)
            elif self._kinds[relation.source] == self._kinds[relation.target]:
                self._join(relation.source, relation.target)
            else:
                detail = f"{relation.label} joins an event to something of another class"
                report.note("identities kept as links", relation.where, detail)
                links.append(replace(relation, is_identity=False))
        return links

    def _join_by(self, keys: dict[str, Hashable]) -> None:
        firsts: dict[Hashable, str] = {}
        for id, key in keys.items():
            self._join(firsts.setdefault(key, id), id)

    def _join(self, a: str, b: str) -> None:
        group, other = self._groups[a], self._groups[b]
        if group is not other:
            group += other
            self._groups.update(dict.fromkeys(other, group))


def mention_key(span: AnnotatedSpan) -> Hashable:
    """Spans with one key are the same annotation, made twice."""
    return tuple(span.fragments), span.label, span.cluster, span.kb_id


def string_key(span: AnnotatedSpan, text: str) -> Hashable:
    return span.label, span.kb_id, tuple(select(text, span.fragments).split())


def class_of(spans: list[AnnotatedSpan]) -> str:
    """An object's class is the label of its first mention, since that is where the reader creates it."""
    return next((span.label for span in spans if span.label != UNLABELLED_SPAN), UNLABELLED_SPAN)
