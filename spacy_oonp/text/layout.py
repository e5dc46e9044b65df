"""Undo what typesetting does to a text: wrapped lines, broken words, odd spaces and invisible characters."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

from .scripts import UNSPACED_CHARACTER

QUOTES = str.maketrans("‘’‚‛ʼ“”„‟", "'" * 5 + '"' * 4)
_QUOTE = re.compile(f"[{''.join(map(chr, QUOTES))}]")
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_WORD = re.compile(r"[\w-]{0,40}")
_HYPHENS = "-\u2010"
_SOFT_HYPHEN = "\xad"


@dataclass(frozen=True, kw_only=True)
class LayoutSettings:
    """Saved with each component that reads through them."""

    odd_pattern: str  # whatever is not plain text with single spaces
    closing_pattern: str  # how a line ends if it ends a sentence
    narrowest: int  # characters; no text is wrapped narrower than this
    widest: int
    full_share: float  # of the longest line; a line that its next word would take past this is full
    capitals_share: float  # a text with more capitals than this is read in lower case


LAYOUT = LayoutSettings(
    odd_pattern=r"[\s\xad\u200b\u2060\ufeff]{2,}|[^\S ]|[\xad\u200b\u2060\ufeff\ufb00-\ufb06]",
    closing_pattern=r"""[.!?:。！？：।؟]["'”’)）]*$""",
    narrowest=15,
    widest=160,
    full_share=0.85,
    capitals_share=0.8,
)


def plain_quotes(text: str) -> str:
    """The same as `text.translate(QUOTES)`, which looks up every character."""
    return text if text.isascii() else _QUOTE.sub(lambda quote: quote[0].translate(QUOTES), text)


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Layout:
    """`text` is the `source` with single spaces, and a line break only where a paragraph or list item ends.

    Without settings it is the source as it stands.
    """

    def __init__(self, source: str, settings: LayoutSettings | None) -> None:
        self.source, self.settings = source, settings
        self.joins: set[int] = set()  # where in `text` the halves of a broken word were joined
        self.hyphens: set[int] = set()  # where a hyphen that ended a line was kept
        self._spans: list[tuple[int, int]] = []  # of each edit, in the source
        self._clean_spans: list[tuple[int, int]] = []
        parts, done, length = [], 0, 0
        for start, end, new in _Editor(source, settings).edits() if settings else ():
            if source[start:end] == new:
                continue
            length += start - done
            if not new and (source[start] in _HYPHENS or _SOFT_HYPHEN in source[start:end]):
                self.joins.add(length)
            elif not new and source[start - 1] in _HYPHENS:
                self.hyphens.add(length - 1)
            self._spans.append((start, end))
            self._clean_spans.append((length, length + len(new)))
            parts += [source[done:start], new]
            done, length = end, length + len(new)
        self.text = "".join([*parts, source[done:]])

    def to_clean(self, offsets: list[int]) -> list[int]:
        return _translate(offsets, self._spans, self._clean_spans)

    def to_source(self, offsets: list[int]) -> list[int]:
        """An offset at which something was removed comes after it."""
        return _translate(offsets, self._clean_spans, self._spans)

    def between(self, start: int, end: int) -> str:
        """The words between two offsets of the source, on one line."""
        if not self.settings:
            return self.source[start:end]
        first, last = self.to_clean([start, end]) if self._spans else (start, end)
        return " ".join(self.text[first:last].split()) or self.source[start:end]


def _translate(offsets: list[int], spans: list[tuple[int, int]], others: list[tuple[int, int]]) -> list[int]:
    if not spans:
        return offsets
    moved = []
    for offset in offsets:
        if (edit := bisect_right(spans, (offset, inf)) - 1) < 0:
            moved.append(offset)
        else:
            moved.append(others[edit][0] if offset < spans[edit][1] else others[edit][1] + offset - spans[edit][1])
    return moved


class _Editor:
    def __init__(self, text: str, settings: LayoutSettings) -> None:
        self.text, self.settings = text, settings

    def edits(self) -> list[Edit]:
        if not (gaps := list(re.finditer(self.settings.odd_pattern, self.text))):
            return []
        wraps = self._wraps([gap for gap in gaps if _LINE_BREAK.search(gap[0])])
        return [self._edit(gap, wraps.get(gap.start())) for gap in gaps]

    def _edit(self, gap: re.Match, joint: str | None) -> Edit:
        """`joint` is what joins two lines, if the gap is a wrap between them."""
        (start, end), breaks = gap.span(), len(_LINE_BREAK.findall(gap[0]))
        if not breaks:
            has_space = any(map(str.isspace, gap[0]))
            return Edit(start, end, " " if has_space else unicodedata.normalize("NFKC", gap[0]) * gap[0].isalpha())
        if gap[0][0] == _SOFT_HYPHEN:
            return Edit(start, end, "")
        before, after = self.text[max(start - 2, 0) : start], self.text[end : end + 1]
        if breaks == 1 and before[:1].isalnum() and before[-1] in _HYPHENS and after.isalnum():
            return Edit(start - self._is_broken_word(start - 1, end), end, "")
        return Edit(start, end, "\n" if joint is None else joint)

    def _is_broken_word(self, hyphen: int, rest: int) -> bool:
        """As in "moun-tain". The hyphen stays in "Smith-Jones", "12-inch", and where the text has it elsewhere."""
        first = _WORD.findall(self.text[max(hyphen - 40, 0) : hyphen][::-1])[0][::-1]
        second = _WORD.findall(self.text[rest : rest + 40])[0]
        word = first + second
        is_one_case = second.islower() or word.isupper()
        return word.isalpha() and is_one_case and f"{first}-{second}".casefold() not in self._hyphenated

    @cached_property
    def _hyphenated(self) -> set[str]:
        return set(re.findall(r"\b\w+-\w+", self.text.casefold()))

    def _wraps(self, gaps: list[re.Match]) -> dict[int, str]:
        """The breaks that only end a full line, each with what joins its lines.

        A full line that also ends a sentence may end a paragraph. It is taken as wrapped if other lines are.
        """
        starts = [0, *(gap.end() for gap in gaps)]
        lines = [self.text[start:end] for start, end in zip(starts, [*(gap.start() for gap in gaps), len(self.text)])]
        width = max(map(len, lines))
        narrowest, widest = self.settings.narrowest, self.settings.widest
        sure, doubtful = {}, {}
        for gap, line, following in zip(gaps, lines, lines[1:]):
            if width < narrowest or not following or len(_LINE_BREAK.findall(gap[0])) > 1:
                continue
            is_unspaced = not line.isascii() and 3 * len(UNSPACED_CHARACTER.findall(line)) > len(line)
            needed = len(line) + 1 + (0 if is_unspaced else len(following.split(None, 1)[0]))
            is_full = width <= widest and needed > self.settings.full_share * width
            if re.search(self.settings.closing_pattern, line[-8:]):
                doubtful.update({gap.start(): "" if is_unspaced else " "} if is_full else {})
            elif is_full or (following[0].islower() and 2 * needed > min(width, widest)):
                sure[gap.start()] = "" if is_unspaced else " "
        return sure | doubtful if len(sure) >= max(len(doubtful), 1) else sure
