"""How well a document's offsets fit its text, under each way of counting."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from ...text.scripts import SPACED_LETTER
from .annotated import AnnotatedSpan, AnnotatedText, Offsets
from .counting import BOM, BYTES, CRLF_AS_ONE, LF_AS_TWO, UTF_16, WAYS, Traits, countings
from .report import Report

MISPLACED = 8  # the misfit of a span that misses its quote, or lies outside the text
_WITHIN_WORD = regex.compile(rf"(?:{SPACED_LETTER}|['’-])+")
_TWO_LETTERS = regex.compile(rf"(?:(?!_){SPACED_LETTER}){{2}}")

Reading = list[list[Offsets] | None]  # each span's fragments in code points, or None if one starts inside a character


def select(text: str, fragments: list[Offsets]) -> str:
    return " ".join(text[start:end] for start, end in fragments)


def _squeeze(string: str) -> str:
    # brat writes a line break in a quote as a space, and Label Studio as a backslash and an n.
    return unicodedata.normalize("NFC", re.sub(r"\s|\\[nr]", "", string))


def matches(span: AnnotatedSpan, fragments: list[Offsets] | None, text: str) -> bool:
    quote = _squeeze(span.quote or "")
    return fragments is not None and quote in (
        _squeeze(select(text, order)) for order in (fragments, sorted(fragments))
    )


def count_cut_words(fragments: list[Offsets], text: str) -> int:
    pairs = [text[at - 1 : at + 1] for at in sum(fragments, ()) if 0 < at < len(text)]
    return sum(bool(_TWO_LETTERS.match(pair)) for pair in pairs)


def is_widened(span: AnnotatedSpan, fragments: list[Offsets] | None, text: str) -> bool:
    """Whether the offsets are the whole words around the quote, as when a tool extends what the mouse selected."""
    if not span.quote or not fragments or len(fragments) > 1 or fragments[0][1] > len(text):
        return False
    before, quote, after = _squeeze(select(text, fragments)).partition(_squeeze(span.quote) or " ")
    start, end = fragments[0]
    # What the offsets add to the quote, with the quote's own letter beside it: no gap may lie between the two.
    added = text[start : start + len(before) + bool(before)] + text[end - len(after) - bool(after) : end]
    if not quote or not _WITHIN_WORD.fullmatch(added):
        return False
    return (text[start] + text[end - 1]).isalnum() and not count_cut_words(fragments, text)


def misfit(span: AnnotatedSpan, fragments: list[Offsets] | None, text: str) -> int:
    """How unlikely these offsets are: by the quote if there is one, or else by how they sit on words."""
    if span.quote:
        if fragments and matches(span, fragments, text):
            # A quote that ends inside a word is no better proof than the whole word around it.
            return min(count_cut_words(fragments, text), 1)
        return 1 if is_widened(span, fragments, text) else MISPLACED
    if fragments is None or any(not 0 <= start < end <= len(text) for start, end in fragments):
        return MISPLACED
    edges = [text[at] for start, end in fragments for at in (start, end - 1)]
    doubts = 3 * count_cut_words(fragments, text) + sum(char.isspace() + (not char.isalnum()) for char in edges)
    return min(doubts, MISPLACED - 1)


class Fit:
    """One document's offsets as each way of counting reads them. `text` has no byte-order mark."""

    def __init__(self, document: AnnotatedText) -> None:
        self.document, self.text = document, document.text.removeprefix("\ufeff")
        self.has_quotes = any(span.quote for span in document.spans)
        ways = countings(self.text if document.spans else "", had_bom=self.text != document.text)
        if document.counts_code_points:
            ways = dict.fromkeys(WAYS, ways[(BOM,)])
        self._alike = {traits: counting.traits for traits, counting in ways.items()}
        self._readings = {
            traits: [counting.convert(span.fragments) for span in document.spans]
            for traits, counting in {counting.traits: counting for counting in ways.values()}.items()
        }
        self._misfits = {
            traits: [misfit(span, fragments, self.text) for span, fragments in zip(document.spans, reading)]
            for traits, reading in self._readings.items()
        }

    def reading(self, way: Traits) -> Reading:
        return self._readings[self._alike[way]]

    def misfits(self, way: Traits) -> list[int]:
        return self._misfits[self._alike[way]]

    def describe(self, way: Traits) -> str:
        return " and ".join(self._alike[way]) or "code points"


def rank_ways(fits: Sequence[Fit]) -> dict[Traits, int]:
    """The ways of counting with their misfit over a whole export, the likeliest first."""
    # A rare way of counting is considered only if quotes can prove it.
    rare = set() if any(fit.has_quotes for fit in fits) else {BYTES, LF_AS_TWO}
    usual = {UTF_16, CRLF_AS_ONE} if any(fit.document.counted_in_browser for fit in fits) else set()
    totals = {way: sum(sum(fit.misfits(way)) for fit in fits) for way in WAYS if rare.isdisjoint(way)}
    return dict(sorted(totals.items(), key=lambda item: (item[1], len(usual ^ set(item[0])))))


def choose_readings(fit: Fit, ranked: dict[Traits, int], report: Report) -> list[Reading]:
    """The document's readings, the chosen one first. Only its own quotes can overrule the export's way of counting."""
    spans, where = fit.document.spans, fit.document.where
    ways = sorted(ranked, key=lambda way: sum(fit.misfits(way)))
    chosen = ways[0] if fit.has_quotes else next(iter(ranked))
    reading = fit.reading(chosen)
    if reading != [span.fragments for span in spans]:
        report.repair("offsets counted another way", where, f"they count {fit.describe(chosen)}")
    for way in ways:
        own, chosen_own = sum(fit.misfits(way)), sum(fit.misfits(chosen))
        is_as_likely = own < chosen_own or (own == chosen_own and ranked[way] <= ranked[chosen])
        if is_as_likely and any(a != b and not span.quote for span, a, b in zip(spans, reading, fit.reading(way))):
            detail = f"taken to count {fit.describe(chosen)}, though they may count {fit.describe(way)}"
            report.guess("offsets that can be read in two ways", where, detail)
            break
    cut = sum(bool(fragments and count_cut_words(fragments, fit.text)) for fragments in reading)
    if not fit.has_quotes and cut > 1 and 2 * cut > len(spans):
        report.guess("texts in which most spans cut a word", where, "the text may have changed since it was annotated")
    return [reading, *map(fit.reading, ways)]
