"""Where the reader's mentions and events come from: earlier components, or a record that gives them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Literal

from spacy.tokens import Doc, Span

from ..errors import OonpError
from ..ontology.records.passages import is_passage
from ..reading.action_space import ActionSpace
from ..reading.spans import CERTAINTY, Certainty, Place, is_faint, place_of
from ..validation import find_name
from .candidates import Candidate, offered
from .clusters import Cluster, Clustered, coreference_clusters, find_identities
from .given import given_of
from .span_groups import current_spans

_NIL = "NIL"  # the id that spaCy's entity linker gives to what it does not know
_UNSAVED_KEY = re.compile(r"^[\s#;@\[]|[:=\n]|\s$|^$")  # what a key of spaCy's config file cannot hold

Spans = list[dict[str, Any]]
AnchorKind = Literal["triggers", "passages", "tagged_sentences", "sentences"]


@dataclass(frozen=True)
class Sources:
    spans: tuple[str, ...]
    events_key: str
    group_events_by_id: bool
    anchors: AnchorKind | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)
    clusters_key: str | None = None
    group_mentions_by_id: bool | None = None  # None means: only for an untrained reader

    def __post_init__(self) -> None:
        for label, new in self.label_map.items():
            if _UNSAVED_KEY.search(label):
                raise OonpError(f"label_map: spaCy's config cannot save the label {label!r}. Rename it upstream.")
            if not new.strip():
                raise OonpError(f"label_map: {label!r} is mapped to nothing. Give it the label that the schema reads.")

    def label(self, label: str) -> str:
        """The label under which the reader takes an upstream one."""
        found = find_name(label, self.label_map) if self.label_map else None
        return label if found is None else self.label_map[found]

    def _relabelled(self, spans: Spans) -> Spans:
        if not self.label_map:
            return spans
        return [span | {"label": self.label(span["label"])} if span.get("label") else span for span in spans]

    def offered(self, doc: Doc, key: str) -> list[Candidate] | None:
        """The candidates of one of our own components, under the labels that the reader takes."""
        candidates = offered(doc, key)
        if candidates and self.label_map:
            return [found._replace(label=self.label(found.label)) for found in candidates]
        return candidates

    def are_mentions_given(self, doc: Doc) -> bool:
        return "mentions" in given_of(doc)

    def has_mentions(self, doc: Doc) -> bool:
        """Whether anything has looked for mentions, even if it found none."""
        return self.are_mentions_given(doc) or any(_has_group(doc, key) for key in self.spans)

    def has_events(self, doc: Doc) -> bool:
        return self.anchors == "sentences" or "events" in given_of(doc) or _has_group(doc, self.events_key)

    def has_own_events(self, doc: Doc) -> bool:
        """Whether the user has given events, or a component of theirs has. Those are taken as they are."""
        is_found = _has_group(doc, self.events_key) and offered(doc, self.events_key) is None
        return is_found or "events" in given_of(doc)

    def overruled(self, doc: Doc) -> list[str]:
        """The stages that are given although a component has also looked for them."""
        keys = {"mentions": self.spans, "events": [self.events_key]}
        return [name for name in given_of(doc) if any(_has_group(doc, key) for key in keys.get(name, ()))]

    def mentions(self, doc: Doc) -> Spans:
        if (given := given_of(doc).get("mentions")) is not None:
            return self._relabelled(given)
        found: dict[tuple[int, int, str], dict[str, str]] = {}
        for key in self.spans:
            earlier = _Cover(found)
            for span in _group(doc, key) or ():
                place = span.start_char, span.end_char, self.label(span.label_ or key)
                if place[0] < place[1] and not earlier.touches(*place):
                    found[place] = {"kb_id": span.kb_id_} if span.kb_id and span.kb_id_ != _NIL else {}
        return [{"start": a, "end": b, "label": label, **id} for (a, b, label), id in sorted(found.items())]

    def with_candidates(self, doc: Doc, mentions: Spans) -> Spans:
        """The mentions with the probabilities that our span finders gave them, and the faint ones among them."""
        candidates = [found for key in self.spans for found in self.offered(doc, key) or ()]
        if not candidates or self.are_mentions_given(doc):
            return mentions
        by_place = {found[:3]: found for found in candidates if not found.is_faint}
        places = list(map(place_of, mentions))
        taken = _Cover(places)
        if not all(taken.touches(*place) for place in by_place.keys() - places):  # another component has changed one
            return mentions
        spans = [
            span | {CERTAINTY: Certainty(by_place[place].probability)} if place in by_place else span
            for span, place in zip(mentions, places)
        ]
        spans += [found.as_span() for found in candidates if found.is_faint and not taken.touches(*found[:3])]
        return sorted(spans, key=place_of)

    def identities(
        self, doc: Doc, text: str, action_space: ActionSpace, mentions: Spans, *, is_untrained: bool
    ) -> Clustered:
        """Which mentions belong together. Given ones take no ruler's ids, and a cluster adds no mention to them."""
        uses_ids = is_untrained if self.group_mentions_by_id is None else self.group_mentions_by_id
        if not uses_ids and not self.clusters_key:
            return Clustered({}, [])
        is_given = self.are_mentions_given(doc)
        by_id = self._sharing_an_id(doc, action_space) if uses_ids and not is_given else []
        clusters = coreference_clusters(doc, self.clusters_key)
        if not by_id and not clusters:
            return Clustered({}, [])
        # A faint mention may yet be dropped, so it must not give a cluster its label.
        sure = (mention for mention in mentions if action_space.classes_of(mention["label"]) and not is_faint(mention))
        return find_identities(doc, text, sure, by_id=by_id, by_coreference=clusters, may_add=not is_given)

    def _sharing_an_id(self, doc: Doc, action_space: ActionSpace) -> list[Cluster]:
        found: dict[tuple[int, tuple[int, ...]], Cluster] = defaultdict(list)
        for key in self.spans:
            for span in _group(doc, key) or ():
                if span.id and len(span):
                    label = self.label(span.label_ or key)
                    found[span.id, action_space.classes_of(label)].append((span.start_char, span.end_char, label))
        return list(found.values())

    def events(self, doc: Doc, action_space: ActionSpace, mentions: Spans, length: int) -> Spans:
        """`length` is that of the text. A text without mentions has only the events that were given, and triggers."""
        given = given_of(doc)
        group = None if "events" in given else _group(doc, self.events_key)
        if given.get("events") is not None:
            return self._relabelled(given["events"])
        if group is None:
            return [{"index": 1, "start": 0, "end": length}] if action_space.event_classes and mentions else []
        spans = sorted((span for span in group if len(span)), key=lambda span: (span.start, span.end))
        if self.events_key in (*self.spans, "ents") or not mentions:  # that group also holds other spans
            spans = [span for span in spans if action_space.classes_of(self.label(span.label_), event=True)]
        if not mentions:
            limit = action_space.settings.max_trigger
            spans = [span for span in spans if not is_passage(span.start_char, span.end_char, len(span), [], limit)]
        indices: dict[object, int] = {}
        events = []
        for position, span in enumerate(spans):
            identity = ("id", span.id) if self.group_events_by_id and span.id else position
            index = indices.setdefault(identity, len(indices) + 1)
            label = {"label": self.label(span.label_)} if span.label_ else {}
            events.append({"index": index, "start": span.start_char, "end": span.end_char, **label})
        return events

    def guessed(
        self, doc: Doc, guesses: Mapping[str, Sequence[Candidate]], mentions: Spans, events: Spans
    ) -> tuple[Spans, Spans]:
        """The spans, with each source that has guessed during this update replaced by its guesses."""
        others = tuple(key for key in self.spans if key not in guesses)  # such as the entities of a base pipeline
        if len(others) < len(self.spans) and not (others and self.are_mentions_given(doc)):
            mentions = replace(self, spans=others).mentions(doc) if others else []
            taken = _Cover(map(place_of, mentions))
            candidates = (found for key in self.spans for found in guesses.get(key, ()))
            mentions += self._relabelled([found.as_span() for found in candidates if not taken.touches(*found[:3])])
        if self.events_key in guesses:
            events = [found.as_span() | {"index": index} for index, found in enumerate(guesses[self.events_key], 1)]
            events = self._relabelled(events)
        return mentions, events


def with_added(mentions: Spans, places: Collection[Place]) -> Spans:
    """The mentions and some more, in the order of the text. They displace faint ones."""
    if not places:
        return mentions
    added = [{"start": start, "end": end, "label": label} for start, end, label in places]
    taken = _Cover(places)
    kept = [mention for mention in mentions if not (is_faint(mention) and taken.touches(*place_of(mention)))]
    return sorted(kept + added, key=place_of)


def _has_group(doc: Doc, key: str) -> bool:
    return doc.has_annotation("ENT_IOB") if key == "ents" else key in doc.spans


def _group(doc: Doc, key: str) -> Iterable[Span] | None:
    if not _has_group(doc, key):
        return None
    return doc.ents if key == "ents" else current_spans(doc, doc.spans[key])


class _Cover:
    """Answers whether a span overlaps one of many with its label."""

    def __init__(self, spans: Iterable[tuple[int, int, str]]) -> None:
        by_label = defaultdict(list)
        for start, end, label in sorted(spans):
            by_label[label].append((start, end))
        self._starts = {label: [start for start, _ in found] for label, found in by_label.items()}
        self._reach = {label: list(accumulate((end for _, end in found), max)) for label, found in by_label.items()}

    def touches(self, start: int, end: int, label: str) -> bool:
        before = bisect_left(self._starts.get(label, ()), end)
        return before > 0 and self._reach[label][before - 1] > start
