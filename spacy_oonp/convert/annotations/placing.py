"""Put each span where its annotator meant it: check offsets against quotes, and tidy their edges."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from .annotated import AnnotatedSpan, AnnotatedText, Offsets
from .fitting import Fit, choose_readings, count_cut_words, is_widened, matches, rank_ways, select
from .report import Report

MAX_SHIFT = 40  # how far a span may move to a quote that occurs more than once
MIN_LIKENESS = 80  # percent: a quote that is less like the text than this shows that the offsets are wrong

Placed = tuple[str, list[AnnotatedSpan]]


def place_spans(documents: Sequence[AnnotatedText], report: Report) -> list[Placed]:
    """Each text without a byte-order mark, and the spans that can be found in it, counted in code points."""
    fits = [Fit(document) for document in documents]
    ranked = rank_ways(fits)
    readings = [choose_readings(fit, ranked, report) for fit in fits]
    misquoted = [
        is_widened(span, fragments, fit.text)
        for fit, (reading, *_) in zip(fits, readings)
        for span, fragments in zip(fit.document.spans, reading)
        if span.quote and not matches(span, fragments, fit.text)
    ]
    # A tool that extends selections to whole words does so throughout. Otherwise such a span is just a little off.
    widens = 2 * sum(misquoted) > len(misquoted)
    placed = []
    for fit, own in zip(fits, readings):
        spans = []
        for span, options in zip(fit.document.spans, zip(*own)):
            fragments = _locate(span, fit.text, list(filter(None, options)), report, widens=widens)
            if fragments and (fragments := _tidy(span, fragments, fit.text, report)):
                spans.append(replace(span, fragments=fragments))
        placed.append((fit.text, spans))
    return placed


def _locate(
    span: AnnotatedSpan, text: str, readings: list[list[Offsets]], report: Report, *, widens: bool
) -> list[Offsets] | None:
    written = ";".join(f"{start}-{end}" for start, end in span.fragments)
    if not readings or any(start > end for start, end in span.fragments):
        report.drop("spans with impossible offsets", span.where, f"{span.label} at {written}")
        return None
    given = readings[0]
    if not span.quote or matches(span, given, text):
        return given
    selected = select(text, given)
    detail = f"{span.label} at {written} quotes {span.quote!r}, but the text has {selected!r}"
    if widens and is_widened(span, given, text):
        report.repair("quotes that are part of whole words (offsets kept)", span.where, detail)
        return given
    exact = (fragments for fragments in readings if matches(span, fragments, text))
    recounted = next((fragments for fragments in exact if not count_cut_words(fragments, text)), None)
    if places := [recounted] if recounted else _find_quote(span.quote, given, text):
        moved = places[0]
        is_in_place = [place for place in places if place[0][0] < given[0][1] and given[0][0] < place[0][1]] == [moved]
        # Offsets that take in the quote and further whole words may be as right as the quote.
        has_more_words = span.quote in selected and len(selected.split()) > len(span.quote.split())
        is_rival = has_more_words and not count_cut_words(given, text)
        is_sure = (len(places) == 1 or is_in_place) and not count_cut_words(moved, text) and not is_rival
        tell = report.repair if is_sure or recounted else report.guess
        tell("spans moved to their quoted text", span.where, f"{detail}; now at {moved[0][0]}")
        return moved
    likeness = fuzz.token_sort_ratio(span.quote, selected, processor=default_process)
    if likeness >= MIN_LIKENESS:
        tell = report.repair if likeness == 100 else report.guess  # at 100, only case, signs or order differ
        tell("quotes that differ a little (offsets kept)", span.where, detail)
        return given
    report.drop("spans whose quoted text is not there", span.where, detail)
    return None


def _find_quote(quote: str, fragments: list[Offsets], text: str) -> list[list[Offsets]]:
    """Where the quote occurs, the nearest place first. Nowhere, if there are several and all are far."""
    if len(fragments) > 1 or not quote.split():
        return []
    found = [match.span() for match in re.finditer(r"\s+".join(map(re.escape, quote.split())), text)]
    found.sort(key=lambda offsets: abs(offsets[0] - fragments[0][0]))
    is_lost = len(found) > 1 and abs(found[0][0] - fragments[0][0]) > MAX_SHIFT
    return [] if is_lost else [[offsets] for offsets in found]


def _tidy(span: AnnotatedSpan, fragments: list[Offsets], text: str, report: Report) -> list[Offsets]:
    kept = []
    for start, end in sorted(fragments):
        part = text[start:end]
        if part.strip():
            start += len(part) - len(part.lstrip())
            kept.append((start, start + len(part.strip())))
    end = max(end for _, end in fragments)
    if not kept:
        detail = f"{span.label} at {fragments[0][0]}-{end}, in a text of {len(text)} characters"
        report.drop("spans that are blank or outside the text", span.where, detail)
        return []
    name = f"{span.label} {select(text, kept)!r}"
    if end > len(text):
        tell = report.repair if span.quote else report.guess
        tell("spans cut at the end of the text", span.where, f"{name} ended at {end}, not {len(text)}")
    if select(text, kept) != select(text, sorted(fragments)):
        report.repair("spans trimmed of whitespace", span.where, name)
    if fragments != sorted(fragments):
        report.repair("fragments put in order", span.where, name)
    return kept
