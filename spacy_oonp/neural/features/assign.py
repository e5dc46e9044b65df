"""Features of the New and Assign options of a span."""

from itertools import compress, islice

from ...reading.kinds import Kind
from ...reading.menus import SpanMenu
from ...reading.objects import ObjectState
from ...reading.state import State
from .bits import COUNTS, SHARES, Feature, Values
from .labels import add_labels
from .settings import FeatureSettings
from .strings import SAME, UNLIKE, comparer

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
_NO_OBJECT = dict.fromkeys(ASSIGN_FEATURES, 0)
_NO_WORDS: frozenset[str] = frozenset()


def describe_assignments(menu: SpanMenu, settings: FeatureSettings) -> list[Values]:
    """Each class has two output units: New, then Assign."""
    rows = _describe(menu, settings)
    if not settings.by_label:
        return rows
    return [add_labels(row, menu.state, menu.step, obj) for row, (_, obj) in zip(rows, menu.options)]


def _describe(menu: SpanMenu, settings: FeatureSettings) -> list[Values]:
    span, state, step = menu.span, menu.state, menu.step
    spans, key, event = state.document.steps, span.key, span.event
    if not (objects := [obj for _, obj in menu.options if obj]):
        return [{**_NO_OBJECT, "span": step, "object": -1, "unit": 2 * type_id} for type_id, _ in menu.options]
    compare = comparer(settings.word_pattern, settings.max_compared)
    before = _object_before(state, step, settings.steps_back)
    events_before = before.events - {-1} if before else set()
    successor = _successor(state, step, objects, settings.steps_back)
    words = compare.words(key)
    likenesses, shared = [], []
    for obj in objects:
        # Equal pronouns are no evidence, so a pronoun is compared with nothing.
        if span.kind is Kind.PRONOUN or not obj.keys:
            likenesses.append(UNLIKE)
            shared.append(_NO_WORDS)
        else:
            spellings = list(islice(obj.keys, settings.spellings))
            likenesses.append(SAME if key in obj.keys else compare.best_likeness(key, spellings))
            shared.append(words & compare.words(" ".join(spellings)))
    sharing = [word for own in shared for word in own]
    rare = {word for word in sharing if sharing.count(word) == 1}
    matches = [0.9 * likeness.of_first + 0.1 * likeness.of_second for likeness in likenesses]
    is_here = [event >= 0 and event in obj.events for obj in objects]
    best = max(matches)
    common = {
        "span": step,
        "best string match": best,
        "objects that match as well": len([match for match in matches if match > 0.9 * best]),
        "best string match in this event": max(compress(matches, is_here), default=0),
    }
    rows = [{**_NO_OBJECT, **common, "object": -1, "unit": 2 * type_id} for type_id, obj in menu.options if not obj]
    for rank, (obj, likeness) in enumerate(zip(objects, likenesses)):
        last = spans[obj.steps[-1]]
        rows.append(
            {
                "object": obj.steps[-1],
                "unit": 2 * obj.type_id + 1,
                "exact": key in obj.keys,
                "lcs / mention": likeness.of_first,
                "lcs / object": likeness.of_second,
                "subsequence": likeness.subsequence,
                "shared words": likeness.words,
                "same first word": likeness.same_first,
                "same last word": likeness.same_last,
                "other digits": likeness.other_digits,
                "same event as its last mention": event >= 0 and event == last.event,
                "named in this event": is_here[rank],
                "events since": span.latest_event - last.latest_event,
                "named in any event": len(obj.events) > 1 or -1 not in obj.events,
                "shares an event with the object before": not events_before.isdisjoint(obj.events),
                "follows the same object": (
                    before is not None
                    and before.number < obj.number
                    and before is _object_before(state, obj.steps[0], settings.steps_back)
                ),
                "recency": rank,
                "sentences since": span.sentence - last.sentence,
                "clauses since": span.clause - last.clause,
                "overlaps": span.start < last.end,
                "mentions": len(obj.steps),
                "next after the last one assigned": obj is successor,
                "words that only it shares": len(shared[rank] & rare),
                "share of words in any of its mentions": len(shared[rank]) / len(words),
                "behind the best string match": best - matches[rank],
                "joined by name": span.thing is not None and span.thing in obj.things,
                "assign": 1,
                **common,
            }
        )
    return rows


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
