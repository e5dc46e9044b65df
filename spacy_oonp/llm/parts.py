"""Cut a long text into overlapping parts, each short enough for one request."""

from typing import NamedTuple

import regex

from ..text.sentences import BLANK_LINE, CLOSERS, SENTENCE_END

# Where to cut, from the best place to the worst. A cut is made at the end of a match.
_BETWEEN_SENTENCES = (BLANK_LINE, rf"[.!?。！？।؟]{CLOSERS}[^\S\n]*+\n\s*+(?!\p{{Ll}})", SENTENCE_END)
_INSIDE_SENTENCE = (r"\n", r"[;,]\s++|[；，、]", r"\s++", r"\X")
_MARGIN = 20  # characters that a pattern may look at, on either side of the range that is searched


class Cut(NamedTuple):
    offset: int
    is_in_sentence: bool = False  # such a cut may go through a name


class Part(NamedTuple):
    first: Cut
    last: Cut

    def of(self, text: str) -> str:
        return text[self.first.offset : self.last.offset]

    def reaches(self, start: int, end: int) -> bool:
        return start < self.last.offset and end > self.first.offset

    def may_cut_short(self, text: str, start: int, end: int) -> bool:
        """Whether this span of the text touches a cut inside a sentence, and so may be half of something."""
        touches_first = self.first.is_in_sentence and not text[self.first.offset : start].strip()
        return touches_first or (self.last.is_in_sentence and not text[end : self.last.offset].strip())


def cut_into_parts(text: str, size: int) -> list[Part]:
    """Parts of at most `size` characters. Each repeats the end of the one before it, by a tenth to a fifth of `size`.

    A part that would be blank is left out, so a blank text has none.
    """
    parts, first = [], Cut(0)
    while len(text) - first.offset > size:
        last = _best_cut(text, first.offset + size // 2 + 1, first.offset + size)
        parts.append(Part(first, last))
        first = _best_cut(text, last.offset - size // 5, last.offset - size // 10)
    parts.append(Part(first, Cut(len(text))))
    return [part for part in parts if part.of(text).strip()]


def _best_cut(text: str, earliest: int, latest: int) -> Cut:
    """The last cut of the best kind that this range has."""
    start = max(earliest - _MARGIN, 0)
    window = text[start : latest + _MARGIN]
    for pattern in (*_BETWEEN_SENTENCES, *_INSIDE_SENTENCE):
        ends = (start + match.end() for match in regex.finditer(pattern, window))
        if offsets := [end for end in ends if earliest <= end <= latest]:
            return Cut(offsets[-1], pattern in _INSIDE_SENTENCE)
    return Cut(latest, is_in_sentence=True)
