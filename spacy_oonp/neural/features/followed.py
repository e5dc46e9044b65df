"""Features of the objects that are followed, at the end of a sentence."""

from bisect import bisect_right, insort
from collections import defaultdict

from ...reading.link_menus import UnnamedLinkMenu
from ...reading.objects import Followed
from ...reading.spans import Span
from ...reading.state import State
from .bits import COUNTS, Feature, Values, sparse
from .links import given_features
from .settings import FeatureSettings

_SHARED = {
    "before the text": Feature(""),
    "named in this sentence": Feature("", (1, 2)),
    "named so far": Feature(""),
    "first named in this sentence": Feature(""),
    "sentences since": Feature("position", COUNTS),
    "recency": Feature("position", (1, 2, 3)),
    "tied to this sentence: {link}": Feature("links"),
    "the sentence says a value of it": Feature(""),
    "it is {category}": Feature(""),
}
HISTORY_FEATURES = _SHARED | {
    "holds: {link}": Feature("links"),
    "begun in this sentence: {link}": Feature("links"),
    "ended in this sentence: {link}": Feature("links"),
}
UNNAMED_LINK_FEATURES = _SHARED | {
    "sentences since the target": Feature("position", COUNTS),
    "recency of the target": Feature("position", (1, 2)),
    "pair: {link}": Feature("links"),
    "source: {link}": Feature("links"),
}


def describe_followed(state: State, followed: Followed, sentence: Span | None) -> Values:
    obj, steps = followed.obj, state.document.steps
    row = sparse(given_features("it", obj, state.document, sentence))
    row.update({f"tied to this sentence: {tie}": 1 for tie in followed.ties})
    if sentence is None:
        row["before the text"] = 1
    elif steps[followed.last].offset:
        row["named so far"], row["named in this sentence"] = 1, len(followed.steps)
        row["first named in this sentence"] = next(step for step in obj.steps if steps[step].offset) in followed.steps
        row["sentences since"], row["recency"] = sentence.sentence - steps[followed.last].sentence, followed.rank
    return row


class LinkTimes:
    """When each object's changing links began and ended, once the text is read."""

    def __init__(self, state: State) -> None:
        self._times: dict[int, dict[str, tuple[list[int], list[int]]]] = defaultdict(dict)
        for period in state.periods:
            _, name, source, target = period.change
            for number, link in ((source, f"{name} out"), (target, f"{name} in")):
                begun, ended = self._times[number].setdefault(link, ([], []))
                insort(begun, period.since)
                if period.until is not None:
                    insort(ended, period.until)

    def describe(self, number: int, sentence: Span | None) -> Values:
        start, end = (sentence.start, sentence.end) if sentence else (-1, 0)
        values = {}
        for link, (begun, ended) in self._times[number].items():
            values[f"holds: {link}"] = bisect_right(begun, end) - bisect_right(ended, end)
            for name, times in (("begun", begun), ("ended", ended)):
                values[f"{name} in this sentence: {link}"] = bisect_right(times, end) - bisect_right(times, start)
        return values


def describe_unnamed_links(menu: UnnamedLinkMenu, settings: FeatureSettings) -> list[Values]:
    """The head reads the sentence and the source. Each timed link has two output units: New and Del."""
    state, document = menu.state, menu.state.document
    sentence = len(document.steps) + len(document.values) + len(state.followed) - 1  # its place in `document.spans`
    rows: list[Values] = []
    for change, target, number, _ in menu.options:
        source = menu.sources[change.source]
        row = describe_followed(state, source, menu.sentence)
        for name, direction, end in state.links_of(change.source):
            row[f"{'pair' if end == change.target else 'source'}: {name} {direction}"] = 1
        latest = state.recent(target.type_id)
        row["sentences since the target"] = menu.sentence.sentence - document.steps[target.steps[-1]].sentence
        row["recency of the target"] = next((i for i, obj in enumerate(latest) if obj is target), len(latest))
        row.update(span=sentence, object=source.last, unit=2 * number + (change.action == "del"))
        rows.append(row)
    return rows
