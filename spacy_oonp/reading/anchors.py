"""Events that are decided in reading. An anchor is a trigger, passage or sentence that may tell of one."""

from bisect import bisect_left
from collections import Counter, defaultdict
from copy import copy
from functools import cached_property
from typing import Any

from .document import Document
from .spans import Span

_OVERLAPPING = 4  # of the anchors that begin before a span, the last so many may hold it


def as_anchors(spans: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each span with an index of its own, since the reader is to say which belong together."""
    ordered = sorted(spans, key=lambda span: (span["start"], span["end"]))
    return [span | {"index": index} for index, span in enumerate(ordered, 1)]


class Anchors:
    """Tells each span its event, as far as events have been decided. `document` is a copy, for one reading."""

    def __init__(self, source: Document) -> None:
        self.document = document = copy(source)
        document.steps, document.values = list(map(Span.copy, source.steps)), list(map(Span.copy, source.values))
        document.spans = document.steps + document.values + document.sentences
        self.taken: list[Span] = []
        self._starts: list[int] = []
        self._name_anchors()
        self.prepare(0)

    @cached_property
    def labels(self) -> dict[int | None, Counter[str]]:
        """The mentions' labels by sentence, and under None for the text. Only some readers ask for them."""
        counts: dict[int | None, Counter[str]] = defaultdict(Counter)
        for mention in self.document.mentions:
            for sentence in (mention.sentence, None):
                counts[sentence][(mention.label or "").casefold()] += 1
        return counts

    def _name_anchors(self) -> None:
        """The string features compare two anchors by the mentions in them, or for triggers in their sentences."""
        mentions = sorted(self.document.mentions, key=lambda span: span.start)
        starts, ends = [span.start for span in mentions], [0, *self.document.sentence_ends]
        for span in self.document.steps:
            if span.is_event:
                start, end = (span.start, span.end) if span.is_passage else ends[span.sentence : span.sentence + 2]
                inside = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
                span.key = " ".join(dict.fromkeys(mention.key for mention in inside)) or span.key

    def take(self, anchor: Span, event: int) -> None:
        anchor.event = anchor.latest_event = event
        self.taken.append(anchor)
        self._starts.append(anchor.start)

    def prepare(self, step: int) -> None:
        """Place the span of the next step, or after the last one the values."""
        for span in self.document.steps[step : step + 1] or self.document.values:
            count = bisect_left(self._starts, span.end)
            span.event = span.latest_event = -1
            for anchor in self.taken[max(count - _OVERLAPPING, 0) : count]:
                if anchor.is_passage and span.start < anchor.end and span.mention is not None:
                    span.event = anchor.event
                span.latest_event = span.event if span.event >= 0 else anchor.event
