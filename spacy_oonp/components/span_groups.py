"""Span groups that survive `merge_entities` and other retokenising. spaCy leaves their token positions as they were."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, cast

import srsly
from spacy.tokens import Doc, Span, SpanGroup

_SAVED_SPAN = struct.Struct(">QQQllll")  # id, kb_id, label, two token offsets, two character offsets
# In the attrs of a gold group that has only the places where values were found. It lists the labels of the others.
PARTIAL = "oonp_partial"


def covering_span(doc: Doc, start: int, end: int, label: str) -> Span:
    """The tokens that these characters touch. They must touch one."""
    return cast(Span, doc.char_span(start, end, label, alignment_mode="expand"))


def current_spans(doc: Doc, group: SpanGroup) -> list[Span]:
    """The spans over the Doc's present tokens."""
    with suppress(IndexError):
        spans = list(group)
        if all(doc[s.start].idx == s.start_char and doc[s.end - 1].idx < s.end_char for s in spans if len(s)):
            return spans
    return _realigned(doc, group)


def _realigned(doc: Doc, group: SpanGroup) -> list[Span]:
    """Only a group's saved form gives its character offsets without its tokens."""
    spans = []
    for saved in srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]:
        id, kb_id, label, _, _, start, end = _SAVED_SPAN.unpack(saved)
        span = doc.char_span(start, end, label, kb_id, span_id=id, alignment_mode="expand") if start < end else None
        spans += [span] if span else []
    return spans


class AnchoredGroup(SpanGroup):
    """Finds its tokens again whenever it is read after the Doc has been retokenised."""

    def __init__(self, doc: Doc, name: str, spans: Iterable[Span], attrs: dict[str, Any] | None = None) -> None:
        super().__init__(doc, name=name, attrs=attrs or {}, spans=list(spans))
        self._n_tokens = len(doc)

    def _realign(self) -> None:
        if self._n_tokens != len(doc := self.doc):
            self._n_tokens = len(doc)
            self.from_bytes(SpanGroup(doc, name=self.name, attrs=self.attrs, spans=_realigned(doc, self)).to_bytes())

    def __getitem__(self, i: int) -> Span:
        self._realign()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        self._realign()
        return super().__iter__()

    def to_bytes(self) -> bytes:
        self._realign()
        return super().to_bytes()
