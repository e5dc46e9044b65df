"""Features of the New and Del options of the links that are decided while reading."""

from collections import defaultdict

from ...reading.action_space import Shape
from ...reading.document import Document
from ...reading.link_menus import LinkMenu
from ...reading.objects import ObjectState
from ...reading.spans import Span
from .bits import Feature, Table, Values, sparse
from .settings import FeatureSettings

# "Touched" is the object that was just mentioned, and "other" is the far end of the link in question.
LINK_FEATURES = {
    "sentences since": Feature("position", (1, 2, 3, 6)),
    "clauses since": Feature("position", (1, 2)),
    "steps since": Feature("position", (2, 3, 4, 8)),
    "steps before in the sentence": Feature("position", (1, 2, 3)),
    "ends the sentence": Feature("position"),
    "first mention": Feature("position"),
    "linked to this sentence": Feature("links"),
    "named in this event": Feature("event"),
    "events since": Feature("event", (1, 2)),
    # The links that hold now. Each of these stands for one feature for each type of link and each direction.
    "pair: {link}": Feature("links"),
    "other to this sentence: {link}": Feature("links"),
    "touched to this sentence: {link}": Feature("links"),
    "touched: {link}": Feature("links"),
    "other: {link}": Feature("links"),
    # What is known of a given object. There is one feature for each value of each category.
    "the sentence says a value of touched": Feature(""),
    "the sentence says a value of other": Feature(""),
    "touched is {category}": Feature(""),
    "other is {category}": Feature(""),
}
_REVERSED = {"out": "in", "in": "out"}


def written_out(table: Table, shape: Shape) -> Table:
    """The table with each name that holds {link} or {category} written out."""
    links = [f"{name} {direction}" for name in shape.timed_links for direction in _REVERSED]
    return {
        name.format(link=each, category=each): feature
        for name, feature in table.items()
        for each in (links if "{link}" in name else shape.categories if "{category}" in name else [""])
    }


def given_features(role: str, obj: ObjectState, document: Document, sentence: Span | None) -> Values:
    if not obj.given:
        return {}
    is_said = sentence is not None and sentence.sentence in document.sentences_with_values[obj.given.id]
    return {f"the sentence says a value of {role}": is_said} | {f"{role} is {name}": 1 for name in obj.given.categories}


def describe_links(menu: LinkMenu, settings: FeatureSettings) -> list[Values]:
    """Each timed link has four output units: New and Del, with the touched object as source and as target."""
    state, span, step, own = menu.state, menu.span, menu.step, menu.obj.number
    spans, recent = state.document.steps, state.action_space.settings.recent
    before = 0
    while before < min(step, recent) and spans[step - before - 1].sentence == span.sentence:
        before += 1
    ends_sentence = step + 1 == len(spans) or spans[step + 1].sentence != span.sentence

    to_sentence: dict[int, list[tuple[str, str, int]]] = defaultdict(list)
    for number in {obj.number for obj in state.touched[step - before : step] if obj} - {own}:
        for name, direction, end in state.links_of(number):
            to_sentence[end].append((name, _REVERSED[direction], number))
    own_links = state.links_of(own)

    def describe(other: ObjectState) -> Values:
        last = spans[other.steps[-1]]
        held = {
            "pair": [link for link in own_links if link[-1] == other.number],
            "touched": [link for link in own_links if link[-1] != other.number],
            "other to this sentence": to_sentence.get(other.number, []),
            "touched to this sentence": [link for link in to_sentence.get(own, ()) if link[-1] != other.number],
            "other": [link for link in state.links_of(other.number) if link[-1] != own],
        }
        is_linked = bool(held["other to this sentence"] or held["pair"])
        return {
            **given_features("touched", menu.obj, state.document, span),
            **given_features("other", other, state.document, span),
            **{f"{role}: {name} {direction}": 1 for role, links in held.items() for name, direction, _ in links},
            "span": step,
            "object": other.steps[-1],
            "sentences since": span.sentence - last.sentence,
            "clauses since": span.clause - last.clause,
            "steps since": step - other.steps[-1],
            "steps before in the sentence": before,
            "ends the sentence": ends_sentence,
            "first mention": len(menu.obj.steps) == 1,
            "linked to this sentence": span.sentence > last.sentence and is_linked,
            "named in this event": span.event >= 0 and span.event in other.events,
            "events since": span.latest_event - last.latest_event,
        }

    described: dict[int, Values] = {}
    rows: list[Values] = []
    for change, other, number, is_outgoing in menu.options:
        if other.number not in described:
            described[other.number] = describe(other)
        rows.append(sparse(described[other.number], unit=4 * number + 2 * is_outgoing + (change.action == "del")))
    return rows
