"""A text as the reader sees it: the spans that earlier stages found, in reading order."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..errors import LimitError
from ..ontology.records.mentions import mention_text
from ..ontology.records.passages import mentions_inside
from ..text.keys import words_key
from ..text.layout import Layout
from .action_space import ActionSpace
from .boundaries import find_ends, quotation_edges, sentences
from .given_objects import GivenObject, find_given_values
from .kinds import Kind, kind_of
from .spans import (
    CERTAINTY,
    KB_ID,
    SURE,
    Identity,
    Place,
    Span,
    given_identity,
    place_of,
)

MAX_SPANS = 25_000  # mentions and events in one document


class Document:
    """`steps` are the spans that the reader acts on in turn, and `values` those that properties may copy. It has
    `sentences` only where something may change at their ends.

    `mentions` and `event_spans` are in the form that records have. They keep their character offsets, and are read
    through every token that they touch. With `is_open`, the event spans are only anchors, each with its own index.
    `identities` tell which mentions belong together, where an earlier component has said so. A `kb_id` does that too.
    `added` are the mentions that only a coreference cluster, a definition or the name of a `given` object has supplied.
    """

    def __init__(
        self,
        action_space: ActionSpace,
        layout: Layout,
        token_starts: list[int],
        mentions: list[dict[str, Any]],
        event_spans: list[dict[str, Any]],
        *,
        is_open: bool = False,
        identities: Mapping[Place, Identity] | None = None,
        added: Collection[Place] = (),
        given: Sequence[GivenObject] | None = None,
    ) -> None:
        text = layout.source
        if (count := len(mentions) + len(event_spans)) > MAX_SPANS:
            raise LimitError(f"The text {text[:40]!r} has {count:,} spans, and the limit is {MAX_SPANS:,}. Split it.")
        self.action_space = action_space
        self.is_open = is_open
        self.layout = layout
        self.text = text
        self.token_starts = token_starts
        self.mention_data = mentions
        self.event_data = event_spans
        ends = find_ends(layout.text, layout.to_clean(token_starts), action_space.settings.boundary_pattern)
        self.sentence_ends, self._clause_ends = map(layout.to_source, ends)

        self._mention_texts = list(map(self._text, mentions))
        self.mentions = [self._span(data, i) for i, data in enumerate(mentions)]
        if identities or added:
            for span, place in zip(self.mentions, map(place_of, mentions)):
                span.identity, span.is_added = (identities or {}).get(place, span.identity), place in added
        in_order = sorted(event_spans, key=lambda data: (data["start"], data["end"], data["index"]))
        self.event_indices = list(dict.fromkeys(data["index"] for data in in_order))
        ordinals = {index: ordinal for ordinal, index in enumerate(self.event_indices)}
        self.events = [self._span(data, None, is_event=True) for data in in_order]
        for span, data in zip(self.events, in_order):
            span.event = span.latest_event = ordinals[data["index"]]
            span.key = f"\0{span.event}"
            span.type_ids = action_space.classes_of(span.label, event=True) or action_space.event_classes
        self._place_mentions()

        self.given = given or ()
        self.closed_classes = {obj.type_id for obj in self.given}  # no other object of these is made
        if given is not None:
            self.closed_classes.update(map(action_space.classes.index, action_space.settings.given_classes))
        for span in self.mentions:
            span.type_ids = action_space.classes_of(span.label)
        if action_space.settings.pronouns:
            self._tell_kinds()
        steps = [span for span in self.events + self.mentions if span.type_ids]
        self.steps = sorted(steps, key=lambda span: (span.start, not span.is_passage, span.end))
        offset = 0
        for span in self.steps:
            offset = span.offset = max(offset, span.start + 1 if span.is_passage else span.end)
        self.steps[:0] = self._openings(self.given)
        type_ids = {label: action_space.value_type_id(label) for label in {span.label for span in self.mentions}}
        self.values = sorted((span for span in self.mentions if type_ids[span.label] is not None), key=_position)
        self.value_type_ids = [type_ids[span.label] for span in self.values]
        self.sentences = self._sentences() if action_space.followed_classes else []
        self.spans = self.steps + self.values + self.sentences

    def _span(self, data: dict[str, Any], mention: int | None, *, is_event: bool = False) -> Span:
        start, end, certainty = data["start"], data["end"], data.get(CERTAINTY, SURE)
        key = "" if mention is None else words_key(self._mention_texts[mention])
        first, last = bisect_right(self.token_starts, start) - 1, bisect_left(self.token_starts, end) - 1
        sentence, clause = bisect_right(self.sentence_ends, start), bisect_right(self._clause_ends, start)
        span = Span(
            start, end, data.get("label"), key, max(first, 0), max(last, 0), sentence, clause, mention, is_event
        )
        span.probability, span.is_faint = certainty
        if kb_id := data.get("kb_id"):
            span.identity = Identity(kb_id, frozenset([KB_ID]))
        return span

    @cached_property
    def sentences_with_values(self) -> dict[str, set[int]]:
        """For each given object, the sentences that say one of its values, as "all heavy parcels" does."""
        found = find_given_values(self.given, self.text)
        return {id: {bisect_right(self.sentence_ends, start) for start in starts} for id, starts in found.items()}

    def _openings(self, given: Sequence[GivenObject]) -> list[Span]:
        """The spans that make objects before the text is read. A given one has the tokens of its first mention."""
        documents = self.action_space.document_classes
        if not documents and not given:
            return []
        whole = replace(self._span({"start": 0, "end": len(self.text)}, None), key="\0")
        of_class = {obj.type_id: obj for obj in given}
        spans = [replace(whole, type_ids=(type_id,), given=of_class.get(type_id)) for type_id in documents]
        firsts = {span.identity: span for span in reversed(self.steps)} if given else {}
        for obj in (obj for obj in given if obj.type_id not in documents):
            identity, key = given_identity(obj), words_key(next(iter(obj.names), "\0"))
            span = replace(whole, end=0, last=0, key=key, type_ids=(obj.type_id,), identity=identity, given=obj)
            spans.append(replace(span, first=first.first, last=first.last) if (first := firsts.get(identity)) else span)
        return spans

    def _sentences(self) -> list[Span]:
        places = sentences(self.layout, self.token_starts, self.action_space.settings.boundary_pattern)
        return [replace(self._span({"start": a, "end": b}, None), key="\0", offset=b) for a, b in places]

    def _tell_kinds(self) -> None:
        settings, edges = self.action_space.settings, quotation_edges(self.text)
        for span in self.mentions:
            span.kind = kind_of(self.text_of(span), settings.pronouns, settings.common_words)
            span.quotes = bisect_right(edges, span.start)

    def _text(self, data: dict[str, Any]) -> str:
        if data.get("fragments"):
            fragments = [(part["start"], part["end"]) for part in data["fragments"]]
            return " ".join(mention_text(self.text, data["start"], data["end"], fragments).split())
        return self.layout.between(data["start"], data["end"])

    def _place_mentions(self) -> None:
        """Tell each mention its event: of those that hold it, the one that began last."""
        ordered = sorted(self.mentions, key=_position)
        starts = [span.start for span in ordered]
        event_starts = [event.start for event in self.events]
        for event in self.events:
            for position in mentions_inside(event.start, event.end, starts):
                ordered[position].event = event.event
                event.is_passage = True
        for span in ordered:
            if count := bisect_left(event_starts, span.end):
                span.latest_event = self.events[count - 1].event if span.event < 0 else span.event

    def naming_steps(self, steps: Sequence[int]) -> list[int]:
        """Those that a text may be copied from. A pronoun or an added mention counts only if there is no other."""
        mentions = [step for step in steps if self.steps[step].mention is not None]
        if len(mentions) == 1:
            return mentions
        full = [step for step in mentions if self.steps[step].kind is not Kind.PRONOUN]
        return [step for step in full if not self.steps[step].is_added] or full or mentions

    def text_of(self, span: Span) -> str:
        if span.mention is None:
            return self.layout.between(span.start, span.end)
        return self._mention_texts[span.mention]


def _position(span: Span) -> tuple[int, int]:
    return span.start, span.end
