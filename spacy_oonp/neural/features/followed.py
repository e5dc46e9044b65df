"""Features of the objects that are followed, at the end of a sentence."""

from collections.abc import Sequence

from ...reading.document import Span
from ...reading.menus import UnnamedLinkMenu
from ...reading.state import Followed, State
from .bits import COUNTS, Feature, Sparse, Table, Values
from .links import for_link_types
from .settings import FeatureSettings

FOLLOWED_FEATURES = {
    "before the text": Feature(""),
    "named in this sentence": Feature("", (1, 2)),
    "named so far": Feature(""),
    "first named in this sentence": Feature(""),
    "sentences since": Feature("position", COUNTS),
    "recency": Feature("position", (1, 2, 3)),
    "tied to this sentence: {link}": Feature("links"),
    "given {category}": Feature(""),
}
UNNAMED_LINK_FEATURES = FOLLOWED_FEATURES | {
    "sentences since the target": Feature("position", COUNTS),
    "recency of the target": Feature("position", (1, 2)),
    "pair: {link}": Feature("links"),
    "source: {link}": Feature("links"),
}


def written_out(table: Table, timed_links: Sequence[str], categories: Sequence[str]) -> Table:
    """The table with one feature for each {link} and each {category}."""
    features = {name: feature for name, feature in table.items() if "{category}" not in name}
    return {**for_link_types(features, timed_links), **{f"given {name}": Feature("") for name in categories}}


def describe_followed(state: State, followed: Followed, sentence: Span | None) -> Values:
    obj, steps = followed.obj, state.document.steps
    given = obj.given.values if obj.given else {}
    row = Sparse(
        {f"given {state.action_space.category(obj.type_id, name, v)}": 1 for name in given for v in given[name]}
    )
    row.update({f"tied to this sentence: {tie}": 1 for tie in followed.ties})
    if sentence is None:
        row["before the text"] = 1
    elif steps[followed.last].offset:
        row["named so far"], row["named in this sentence"] = 1, len(followed.steps)
        row["first named in this sentence"] = next(step for step in obj.steps if steps[step].offset) in followed.steps
        row["sentences since"], row["recency"] = sentence.sentence - steps[followed.last].sentence, followed.rank
    return row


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
