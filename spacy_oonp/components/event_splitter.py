"""`oonp_events` without training: an event begins wherever a pattern matches."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ..errors import OonpError
from ..storage import text_of
from .span_groups import AnchoredGroup

PARAGRAPH = r"\A|\n[^\S\n]*\n\s*"


def trimmed_span(doc: Doc, start: int, end: int, label: str = "") -> Iterable[Span]:
    """The span without whitespace tokens at its edges, if any tokens are left."""
    while start < end and doc[start].is_space:
        start += 1
    while start < end and doc[end - 1].is_space:
        end -= 1
    return [Span(doc, start, end, label)] if start < end else []


class EventSplitter(Pipe):
    """Each event runs from one match to the next. Text before the first is in none; with no match, all is one."""

    def __init__(self, name: str, pattern: str, *, spans_key: str) -> None:
        self.name = name
        self.key = spans_key
        try:
            self._pattern = re.compile(pattern, re.MULTILINE)
        except re.error as error:
            raise OonpError(
                f"{name}: the pattern {pattern!r} is not a regular expression ({error}). Correct it."
            ) from None

    def __call__(self, doc: Doc) -> Doc:
        token_starts = doc.to_array("IDX").tolist()
        starts = [bisect_left(token_starts, match.start()) for match in self._pattern.finditer(text_of(doc))] or [0]
        spans = (span for pair in pairwise([*starts, len(doc)]) for span in trimmed_span(doc, *pair))
        doc.spans[self.key] = AnchoredGroup(doc, self.key, spans)
        return doc
