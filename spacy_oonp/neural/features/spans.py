"""Features of a span that the text alone decides."""

from collections import Counter, defaultdict

from ...reading.document import Document
from ...reading.kinds import Kind
from .bits import SHARES, Feature, Values, sparse
from .settings import FeatureSettings
from .strings import word_set

SPAN_FEATURES = {
    "tokens": Feature("", (2, 3, 5, 8, 13)),
    "earlier events on the same trigger": Feature("", (1, 2, 3)),
    "later events on the same trigger": Feature("", (1, 2)),
    "same string earlier": Feature("lcs", (1, 2)),
    "same string later": Feature("lcs lookahead", (1, 2, 4)),
    "part of an earlier string": Feature("lcs"),
    "part of a later string": Feature("lcs lookahead"),
    "holds a later string": Feature("lcs lookahead"),
    "in an event": Feature("event"),
    "events begun": Feature("event", (1, 2)),
    "events to come": Feature("event lookahead", (1, 2)),
    "same string in some event": Feature("event lookahead"),
    "share of words in one later mention": Feature("lcs lookahead", SHARES),
    "share of words in one later mention in another event": Feature("lcs event lookahead", SHARES),
}
KIND_FEATURES = {"kind": Feature("", (Kind.NOMINAL, Kind.PRONOUN)), "in a quotation": Feature("")}
# For readers of long texts. The cuts lie within the parts that a very long text is trained in.
PLACE_FEATURES = {
    "tokens before": Feature("position", (15, 30, 60, 120, 250, 500, 1000, 2000)),
    "tokens after": Feature("position lookahead", (30, 60, 120, 250)),
}


def describe_spans(document: Document, settings: FeatureSettings) -> list[Values]:
    """The features of each of `document.spans`."""
    rows = []
    for spans in (document.steps, document.values):
        totals = Counter(span.key for span in spans)
        triggers = Counter((span.start, span.end, span.label) for span in spans if span.mention is None)
        in_events = {span.key for span in spans if span.event >= 0}
        seen: dict[object, int] = defaultdict(int)
        keys = [span.key for span in spans]
        words = [word_set(key, settings.word_pattern) for key in keys]
        last_use = {word: i for i, own in enumerate(words) for word in own}
        for i, span in enumerate(spans):
            key, place = span.key, (span.start, span.end, span.label)
            earlier, later = keys[max(i - settings.neighbours, 0) : i], keys[i + 1 : i + settings.neighbours]
            if totals[key] > 1:
                earlier, later = (
                    [other for other in earlier if other != key],
                    [other for other in later if other != key],
                )
            own, shared, shared_elsewhere = words[i], 0, 0  # the most words in one later mention
            last = max([last_use[word] for word in own])
            for j in range(i + 1, min(i + settings.word_neighbours, last + 1)):
                if not own.isdisjoint(words[j]) and spans[j].label == span.label:
                    shared = max(shared, count := len(own & words[j]))
                    if spans[j].event not in (-1, span.event):
                        shared_elsewhere = max(shared_elsewhere, count)
            rows.append(
                {
                    "tokens": span.last - span.first + 1,
                    "kind": span.kind,
                    "in a quotation": span.quotes % 2,
                    "tokens before": span.first,
                    "tokens after": len(document.token_starts) - span.last,
                    "earlier events on the same trigger": seen[place],
                    "later events on the same trigger": triggers.get(place, 0) - seen[place] - 1,
                    "same string earlier": seen[key],
                    "same string later": totals[key] - seen[key] - 1,
                    "part of an earlier string": key in "\n".join(earlier),
                    "part of a later string": key in "\n".join(later),
                    "holds a later string": any(map(key.__contains__, later)),
                    "in an event": span.event >= 0,
                    "events begun": span.latest_event + 1,
                    "events to come": len(document.event_indices) - span.latest_event - 1,
                    "same string in some event": key in in_events,
                    "share of words in one later mention": shared / len(own),
                    "share of words in one later mention in another event": shared_elsewhere / len(own),
                }
            )
            seen[key] += 1
            seen[place] += 1
    return rows + [sparse() for _ in document.sentences]
