"""A Doc as our networks read it: its words without their layout, each tied to its place in the user's text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span

from ..storage import tokens_of
from ..text.layout import LAYOUT, Layout, LayoutSettings, plain_quotes
from .candidates import Candidate

Tokenize = Callable[[str], Doc]

_KEPT_ATTRS: list[int | str] = ["TAG", "POS", "LEMMA", "DEP", "ENT_TYPE"]  # an embedding layer may be set to read them


class Words:
    """`doc` has no whitespace tokens, a broken word is one token in it, and SENT_START marks each paragraph's start.

    `starts` and `ends` are the offsets of its tokens in the user's text. Without settings, `doc` is the user's own.
    """

    def __init__(self, source: Doc, settings: LayoutSettings | None, tokenize: Tokenize | None = None) -> None:
        tokens = tokens_of(source)
        self.layout = Layout("".join(tokens), settings)
        self.starts: list[int] = source.to_array("IDX").tolist()
        self.guesses: dict[str, list[Candidate]] = {}  # in training: what each earlier stage found, by its key
        self.doc = self._clean(source, tokens, settings, tokenize) if settings else source

    def _clean(self, source: Doc, tokens: list[str], settings: LayoutSettings, tokenize: Tokenize | None) -> Doc:
        layout, text, source_starts = self.layout, self.layout.text, self.starts
        if tokenize and _may_be_merged(source, tokens, tokenize):
            cuts = layout.to_clean(sorted({*source_starts, *tokenize(layout.source).to_array("IDX").tolist()}))
        else:
            cuts = layout.to_clean(source_starts)
        if layout.text != layout.source:
            cuts = sorted({*cuts, *layout.hyphens} - layout.joins - {len(text)})
        cuts = [cut for cut in cuts if not text[cut].isspace()]
        plain = plain_quotes(text)
        pieces = [plain[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)])]
        words = list(map(str.rstrip, pieces))
        self.starts = layout.to_source(cuts)
        self._cuts, self._lengths = cuts, list(map(len, words))
        spaces = [word != piece for word, piece in zip(words, pieces)]
        if _is_in_capitals(text, settings.capitals_share):
            words = [word.lower() for word in words]
        doc: Any = Doc(source.vocab, words, spaces)
        columns: dict[int | str, np.ndarray] = {}
        columns["SENT_START"] = np.array([not cut or text[cut - 1] == "\n" for cut in cuts], dtype=np.uint64)
        if (kept := source.to_array(_KEPT_ATTRS)).any():
            kept = kept[np.searchsorted(source_starts, self.starts, "right") - 1]
            columns |= {name: column for name, column in zip(_KEPT_ATTRS, kept.T) if column.any()}
        return doc.from_array(list(columns), np.stack(list(columns.values()), axis=1))

    def __len__(self) -> int:
        return len(self.starts)

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        """Where a run of these words stands in the user's text."""
        if not self.layout.settings:
            return self.starts[first], self.starts[stop - 1] + len(self.doc[stop - 1])
        last = self._cuts[stop - 1] + self._lengths[stop - 1] - 1
        return self.starts[first], self.layout.to_source([last])[0] + 1

    def touched_by(self, span: Span) -> tuple[int, int]:
        """The run of words that a span of the user's text touches, with the end exclusive."""
        start = span.start_char + len(span.text) - len(span.text.lstrip()) if span[0].is_space else span.start_char
        return max(bisect_right(self.starts, start) - 1, 0), bisect_left(self.starts, span.end_char)


def _may_be_merged(doc: Doc, tokens: list[str], tokenize: Tokenize) -> bool:
    """Whether a component such as `merge_entities` seems to have joined tokens that the networks learnt apart."""
    if max(map(len, map(str.split, set(tokens))), default=0) > 1:
        return True
    if not doc.has_annotation("ENT_IOB"):
        return False
    tags = [*doc.to_array("ENT_IOB").tolist(), 0]
    whole_entities = {doc[i].text for i, tag in enumerate(tags) if tag == 3 and tags[i + 1] != 1}  # B, and then no I
    return any(len(tokenize(text)) > 1 for text in whole_entities)


def _is_in_capitals(text: str, share: float) -> bool:
    sample = text[:2000]
    capitals = sum(map(str.isupper, sample))
    return capitals > len(sample) / 3 and capitals > share * (capitals + sum(map(str.islower, sample)))


# Components of one pipeline share a Doc's words, and with them whatever an encoder has computed from those.
_WORDS: WeakKeyDictionary[Doc, Words] = WeakKeyDictionary()


_settings = lru_cache(maxsize=8)(LayoutSettings)  # they are asked for several times a Doc


def save_layout(is_on: bool) -> dict[str, Any] | None:
    """For a component's `cfg`."""
    return asdict(LAYOUT) if is_on else None


def load_layout(saved: dict[str, Any] | None) -> LayoutSettings | None:
    return _settings(**saved) if saved else None


def words_of(doc: Doc, settings: LayoutSettings | None, tokenize: Tokenize | None = None) -> Words:
    if settings is None:
        return Words(doc, None)
    words = _WORDS.get(doc)
    if words is None or words.layout.settings != settings:
        words = _WORDS[doc] = Words(doc, settings, tokenize)
    return words


def forget_words(doc: Doc) -> None:
    _WORDS.pop(doc, None)
