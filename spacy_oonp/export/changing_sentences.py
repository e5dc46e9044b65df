"""The sentence in which a property took a value. A record gives only where that sentence ends."""

from bisect import bisect_left
from functools import cached_property

from ..reading.anchors import sentences
from ..reading.settings import READING
from ..text.layout import LAYOUT, Layout

_MAX_LENGTH = 1000  # Otherwise a text without punctuation would be repeated for each of its changes.


class ChangingSentences:
    def __init__(self, text: str) -> None:
        self._text = text

    def ending_at(self, offset: int) -> str | None:
        """The text from the start of a sentence up to `offset`, or None if no sentence has begun by then."""
        if not (count := bisect_left(self._starts, offset)):
            return None
        start = self._starts[count - 1]
        sentence = self._text[max(start, offset - _MAX_LENGTH) : offset].rstrip()
        return f"…{sentence}" if offset - start > _MAX_LENGTH else sentence

    @cached_property
    def _starts(self) -> list[int]:
        every_offset = list(range(len(self._text)))  # an export has no tokens, so a sentence may end anywhere
        return [start for start, _ in sentences(Layout(self._text, LAYOUT), every_offset, READING.boundary_pattern)]
