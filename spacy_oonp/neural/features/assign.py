"""Features of the New and Assign options of a span."""

from itertools import compress, islice

from ...reading.kinds import Kind
from ...reading.menus import SpanMenu
from ...reading.objects import ObjectState
from ...reading.spans import Span
from ...reading.state import State
from .bits import COUNTS, SHARES, Feature, Row, Values
from .labels import add_labels
from .settings import FeatureSettings
from .strings import SAME, UNLIKE, Likeness, likeness, word_set

# `describe_assignments` gives the values in this order.
ASSIGN_FEATURES = {
    "exact": Feature("lcs"),
    "lcs / mention": Feature("lcs", SHARES),
    "lcs / object": Feature("lcs", SHARES),
    "subsequence": Feature("lcs", SHARES),
    "shared words": Feature("lcs", (0.01, 0.35, 0.65, 1)),
    "same first word": Feature("lcs"),
    "same last word": Feature("lcs"),
    "other digits": Feature("lcs"),
    "same event as its last mention": Feature("event"),
    "named in this event": Feature("event"),
    "events since": Feature("event", (1, 2, 3)),
    "named in any event": Feature("event"),
    "shares an event with the object before": Feature("event"),
    "follows the same object": Feature("position"),
    "recency": Feature("position", COUNTS),
    "sentences since": Feature("position", COUNTS),
    "clauses since": Feature("position", (1, 2, 3)),
    "overlaps": Feature("position"),
    "mentions": Feature("position", (2, 3, 5)),
    "next after the last one assigned": Feature("position"),
    "words that only it shares": Feature("lcs", (1, 2, 3)),
    "share of words in any of its mentions": Feature("lcs", SHARES),
    "behind the best string match": Feature("lcs", (0.01, 0.2, 0.5)),
    "best string match": Feature("lcs", SHARES),
    "objects that match as well": Feature("lcs", (2, 3)),
    "best string match in this event": Feature("lcs", (0.35, 0.65, 1)),
    "joined by name": Feature("lcs"),
    "assign": Feature(""),
}
_OF_MENU = ("best string match", "objects that match as well", "best string match in this event")
_OF_OBJECT = tuple(name for name in ASSIGN_FEATURES if name not in _OF_MENU)
# A text has many of these options, so their rows are tuples, which cost a fraction of what dicts do.
ASSIGN_COLUMNS = ("span", "object", "unit", *_OF_MENU, *_OF_OBJECT)
_NO_OBJECT = (0,) * len(_OF_OBJECT)
_NO_WORDS: frozenset[str] = frozenset()


def describe_assignments_by_label(menu: SpanMenu, settings: FeatureSettings) -> list[Values]:
    rows = (dict(zip(ASSIGN_COLUMNS, row)) for row in describe_assignments(menu, settings))
    return [add_labels(row, menu.state, menu.step, obj) for row, (_, obj) in zip(rows, menu.options)]


def describe_assignments(menu: SpanMenu, settings: FeatureSettings) -> list[Row]:
    """In the order of ASSIGN_COLUMNS. Each class has two output units: New, then Assign."""
    span, state, step = menu.span, menu.state, menu.step
    spans, key, event = state.document.steps, span.key, span.event
    if not (objects := [obj for _, obj in menu.options if obj]):
        return [(step, -1, 2 * type_id, 0, 0, 0, *_NO_OBJECT) for type_id, _ in menu.options]
    before = _object_before(state, step, settings.steps_back)
    events_before = before.events - {-1} if before else set()
    successor = _successor(state, step, objects, settings.steps_back)
    words = word_set(key, settings.word_pattern)
    likenesses, shared = _compare(span, words, objects, settings)
    sharing = [word for own in shared for word in own]
    matches = [0.9 * alike[0] + 0.1 * alike[1] for alike in likenesses]  # by the longest common string
    is_here = [event >= 0 and event in obj.events for obj in objects]
    best = max(matches)
    as_good = len([match for match in matches if match > 0.9 * best])
    best_here = max(compress(matches, is_here), default=0)
    rows: list[Row] = [
        (step, -1, 2 * type_id, best, as_good, best_here, *_NO_OBJECT) for type_id, obj in menu.options if not obj
    ]
    for rank, (obj, alike, own_words) in enumerate(zip(objects, likenesses, shared)):
        last = spans[obj.steps[-1]]
        is_later = before is not None and before.number < obj.number
        option = step, obj.steps[-1], 2 * obj.type_id + 1, best, as_good, best_here
        features = (
            event >= 0 and event == last.event,  # same event as its last mention
            is_here[rank],  # named in this event
            span.latest_event - last.latest_event,  # events since
            len(obj.events) > 1 or -1 not in obj.events,  # named in any event
            not events_before.isdisjoint(obj.events),  # shares an event with the object before
            is_later and before is _object_before(state, obj.steps[0], settings.steps_back),  # follows the same object
            rank,  # recency
            span.sentence - last.sentence,  # sentences since
            span.clause - last.clause,  # clauses since
            span.start < last.end,  # overlaps
            len(obj.steps),  # mentions
            obj is successor,  # next after the last one assigned
            sum([sharing.count(word) == 1 for word in own_words]) if own_words else 0,  # words that only it shares
            len(own_words) / len(words),  # share of words in any of its mentions
            best - matches[rank],  # behind the best string match
            span.thing is not None and span.thing in obj.things,  # joined by name
            1,  # assign
        )
        rows.append((*option, key in obj.keys, *alike, *features))
    return rows


def _compare(
    span: Span, words: frozenset[str], objects: list[ObjectState], settings: FeatureSettings
) -> tuple[list[Likeness], list[frozenset[str]]]:
    """For each object, the span's best likeness to one of its strings, and the words that it shares with any."""
    likenesses, shared = [], []
    for obj in objects:
        best, common = UNLIKE, _NO_WORDS
        # Equal pronouns are no evidence, so a pronoun is compared with nothing.
        if obj.keys and span.kind is not Kind.PRONOUN:
            spellings = list(islice(obj.keys, settings.spellings))
            common = words & word_set(" ".join(spellings), settings.word_pattern)
            if span.key in obj.keys:
                best = SAME
            else:
                for other in spellings:
                    best = max(best, likeness(span.key, other, settings.max_compared))
        likenesses.append(best)
        shared.append(common)
    return likenesses, shared


def _successor(state: State, step: int, objects: list[ObjectState], steps_back: int) -> ObjectState | None:
    """Where a list is repeated, the object that was made next after the one that the last mention was assigned to."""
    type_ids = state.document.steps[step].type_ids
    for earlier in range(step - 1, max(step - steps_back - 1, -1), -1):
        if (last := state.touched[earlier]) and last.type_id in type_ids:
            if last.steps[0] == earlier:  # that mention began its object
                return None
            later = [obj.number for obj in objects if obj.number > last.number]
            return state.objects[min(later)] if later else None
    return None


def _object_before(state: State, step: int, steps_back: int) -> ObjectState | None:
    """The object of another class that was named just before a step: often its owner or its agent."""
    spans = state.document.steps
    for earlier in range(step - 1, max(step - steps_back - 1, -1), -1):
        obj = state.touched[earlier]
        if obj and obj.type_id not in spans[step].type_ids and spans[earlier].mention is not None:
            return obj
    return None
