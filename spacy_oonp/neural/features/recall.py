"""The earlier mentions that an object recalls, and how each of them stands to the span that is being read."""

from typing import NamedTuple

import numpy as np

from ...reading.document import Document
from ...reading.kinds import Kind
from ...reading.menus import SpanMenu
from .bits import COUNTS, Feature, Values

LATEST = 3  # an object recalls so many of its last mentions

RECALL_FEATURES = {
    "mentions apart": Feature("position", (2, 3, 4, 6, 9, 14, 22, 40, 80)),
    "tokens apart": Feature("position", (1, 2, 3, 5, 9, 17, 33, 65, 200)),
    "sentences apart": Feature("position", COUNTS),
    "clauses apart": Feature("position", (1, 2, 3)),
    "inside it": Feature("position"),
    "holds it": Feature("position"),
    "it lies in another mention": Feature("position"),
    "quotation marks between": Feature("position", (1, 2, 3, 4, 5, 7)),
    "in a quotation": Feature(""),
    "it is in a quotation": Feature(""),
    "kind": Feature("", (Kind.NOMINAL, Kind.PRONOUN)),
    "its kind": Feature("", (Kind.NOMINAL, Kind.PRONOUN)),
    "same string": Feature("lcs"),
    "same last word": Feature("lcs"),
    "same uncommon last word": Feature("lcs"),
}


class Recalled(NamedTuple):
    options: np.ndarray  # for each recalled mention, the option that would assign to its object
    steps: np.ndarray


def recall(menu: SpanMenu, *, has_memory: bool) -> Recalled:
    """Its last mentions, its first, its last of each kind, and its last with this pronoun. Or else only its last."""
    options: list[int] = []
    steps: list[int] = []
    wanted = (Kind.NAME, Kind.NOMINAL, Kind.PRONOUN, menu.span.key)
    for option, (_, obj) in enumerate(menu.options):
        if obj:
            own = obj.steps[-LATEST if has_memory else -1 :]
            if has_memory and len(obj.steps) > LATEST:
                own = list({*own, obj.steps[0], *(obj.latest[name] for name in wanted if name in obj.latest)})
            options += [option] * len(own)
            steps += own
    return Recalled(np.array(options, dtype=np.int64), np.array(steps, dtype=np.int64))


def tabulate(document: Document) -> np.ndarray:
    """What `describe_recalled` needs of each step."""
    common, numbers = document.action_space.settings.common_words, dict[str, int]()
    rows, reach = [], 0
    for span in document.steps:
        word = span.key.rpartition(" ")[2]
        string, ending = (numbers.setdefault(text, len(numbers)) for text in (span.key, word))
        place = span.first, span.last, span.sentence, span.clause, span.quotes
        rows.append(
            (*place, span.kind, string, ending, word not in common, span.mention is not None and span.end <= reach)
        )
        reach = max(reach, span.end if span.mention is not None else 0)
    return np.array(rows, dtype=np.int32)


def describe_recalled(spans: np.ndarray, recalled: np.ndarray, steps_apart: np.ndarray) -> Values:
    """From rows of `tabulate`: those of the spans, and those of the mentions that are recalled for them."""
    first, last, sentence, clause, quotes, kind, string, ending, is_uncommon, _ = spans.T
    its_first, its_last, its_sentence, its_clause, its_quotes, its_kind, its_string, its_ending, _, nested = recalled.T
    return {
        "mentions apart": steps_apart,
        "tokens apart": first - its_last,
        "sentences apart": sentence - its_sentence,
        "clauses apart": clause - its_clause,
        "inside it": last <= its_last,
        "holds it": first == its_first,
        "it lies in another mention": nested,
        "quotation marks between": quotes - its_quotes,
        "in a quotation": quotes % 2,
        "it is in a quotation": its_quotes % 2,
        "kind": kind,
        "its kind": its_kind,
        "same string": string == its_string,
        "same last word": ending == its_ending,
        "same uncommon last word": (ending == its_ending) & (is_uncommon == 1),
    }
