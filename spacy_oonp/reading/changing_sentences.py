"""The sentence that made a change. A record gives only where it ends, so it is found again as the reader found it."""

from bisect import bisect_left
from functools import cached_property

import regex

from ..ontology.records import Record
from ..text.layout import LAYOUT, Layout
from .boundaries import BOUNDARY_PATTERN, sentences

_MAX_LENGTH = 1000  # Otherwise a text without punctuation would be repeated for each of its changes.
# Any point but those that a tokenizer keeps: after an initial, a title without a vowel such as "Mrs", or "e.g".
_FULL_STOP = regex.compile(r"(?<!\b\p{Lu}|\b[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,2}|\.\p{L})\.")


class ChangingSentences:
    def __init__(self, record: Record) -> None:
        self._record = record

    @cached_property
    def ends(self) -> set[int]:
        """Where something changes. A link that changes at a mention needs no sentence, and is left out."""
        record = self._record
        properties = (prop for obj in record.objects or () for prop in (obj.properties or {}).values())
        link_times = {time for link in record.links or () for time in (link.since, link.until) if time is not None}
        link_times -= {mention.end for mention in record.mentions or ()}
        return link_times | {change.offset for prop in properties for change in prop.changes}

    def start_of(self, end: int) -> int:
        """Where the sentence that ends here begins, or `end` itself if none has begun by then."""
        count = bisect_left(self._starts, end)
        return max(self._starts[count - 1], end - _MAX_LENGTH) if count else end

    def ending_at(self, end: int) -> str | None:
        """Its text, with an ellipsis if it is cut."""
        start = self.start_of(end)
        sentence = self._record.text[start:end].rstrip()
        is_cut = end - start == _MAX_LENGTH and start not in self._starts
        return f"…{sentence}" if is_cut else sentence or None

    @cached_property
    def _starts(self) -> list[int]:
        """A record has no tokens to tell a full stop from an abbreviation, so a pattern and its own times do."""
        text = self._record.text
        stops = {match.start() for match in _FULL_STOP.finditer(text)}
        stops |= {end - 1 for end in (*self.ends, *(self._record.snapshots or ())) if end}
        return [start for start, _ in sentences(Layout(text, LAYOUT), sorted({0, *stops}), BOUNDARY_PATTERN)]
