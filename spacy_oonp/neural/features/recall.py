"""The earlier mentions that a mention is compared with, and how it stands to each of them."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...reading.boundaries import quotation_edges
from ...reading.document import Document
from ...reading.kinds import Kind
from .bits import COUNTS, Feature, Values

RECALL_FEATURES = {
    "mentions apart": Feature("position", (2, 3, 4, 6, 9, 14, 22, 40, 80)),
    "tokens apart": Feature("position", (1, 2, 3, 5, 9, 17, 33, 65, 200)),
    "sentences apart": Feature("position", COUNTS),
    "clauses apart": Feature("position", (1, 2, 3)),
    "inside it": Feature("position"),
    "begins with it": Feature("position"),
    "quotation marks between": Feature("position", (1, 2, 3, 4, 5, 7)),
    "in a quotation": Feature(""),
    "it is in a quotation": Feature(""),
    # Whoever speaks is often named just before a quotation or just after it.
    "tokens since a quotation mark": Feature("position", (1, 2, 3, 5)),
    "tokens until a quotation mark": Feature("position", (1, 2, 3, 5)),
    "its tokens since a quotation mark": Feature("position", (1, 2, 3, 5)),
    "its tokens until a quotation mark": Feature("position", (1, 2, 3, 5)),
    "kind": Feature("", (Kind.NOMINAL, Kind.PRONOUN)),
    "its kind": Feature("", (Kind.NOMINAL, Kind.PRONOUN)),
    "same pronoun": Feature("lcs"),
    "same string": Feature("lcs"),
    "same first word": Feature("lcs"),
    "same last word": Feature("lcs"),
    "same uncommon word": Feature("lcs"),
}


class Antecedents(NamedTuple):
    """They depend on the text alone, so all of a document's pairs can be scored at once."""

    steps: np.ndarray  # those of each of the document's steps in turn
    bounds: np.ndarray  # where each step's begin, and then where the last one's end
    shares_word: np.ndarray  # for each pair


_FOUND: WeakKeyDictionary[Document, Antecedents] = WeakKeyDictionary()


def antecedents_of(document: Document, count: int) -> Antecedents:
    """The last `count` steps, as many that are no pronouns, and the last few with each uncommon word or this string."""
    if document in _FOUND:
        return _FOUND[document]
    settings = document.action_space.settings
    steps, bounds, shares_word = list[int](), [0], list[bool]()
    full: list[int] = []
    by_word: dict[str, list[int]] = defaultdict(list)
    for step, span in enumerate(document.steps):
        is_pronoun = span.kind is Kind.PRONOUN
        words = {span.key} if is_pronoun else {span.key, *set(span.key.split()[-count:]) - settings.common_words}
        sharing = {earlier for word in words for earlier in by_word[word][-settings.matches :]}
        own = sorted({*range(max(step - count, 0), step), *full[-count:], *sharing})
        steps += own
        shares_word += [earlier in sharing and not is_pronoun for earlier in own]
        bounds.append(len(steps))
        for word in words:
            by_word[word].append(step)
        if not is_pronoun:
            full.append(step)
    _FOUND[document] = Antecedents(np.array(steps, dtype=np.int64), np.array(bounds), np.array(shares_word, dtype=bool))
    return _FOUND[document]


def describe_antecedents(document: Document, found: Antecedents) -> Values:
    numbers, rows = dict[str, int](), []
    for span in document.steps:
        words = span.key.split() or [""]
        strings = (numbers.setdefault(text, len(numbers)) for text in (span.key, words[0], words[-1]))
        rows.append((span.first, span.last, span.sentence, span.clause, span.quotes, span.kind, *strings))
    first, last, sentence, clause, quotes, kind, string, opening, ending = (
        np.array(rows, dtype=np.int64).reshape(-1, 9).T
    )
    edges = np.r_[-np.inf, np.searchsorted(document.token_starts, quotation_edges(document.text)), np.inf]
    since, until = first - edges[quotes], edges[quotes + 1] - last - 1
    own, earlier = np.repeat(np.arange(len(rows)), np.diff(found.bounds)), found.steps
    is_pronoun, is_same = kind[own] == Kind.PRONOUN, string[own] == string[earlier]
    return {
        "mentions apart": own - earlier,
        "tokens apart": first[own] - last[earlier],
        "sentences apart": sentence[own] - sentence[earlier],
        "clauses apart": clause[own] - clause[earlier],
        "inside it": last[own] <= last[earlier],
        "begins with it": first[own] == first[earlier],
        "quotation marks between": quotes[own] - quotes[earlier],
        "in a quotation": quotes[own] % 2,
        "it is in a quotation": quotes[earlier] % 2,
        "tokens since a quotation mark": since[own],
        "tokens until a quotation mark": until[own],
        "its tokens since a quotation mark": since[earlier],
        "its tokens until a quotation mark": until[earlier],
        "kind": kind[own],
        "its kind": kind[earlier],
        "same pronoun": is_same & is_pronoun,
        "same string": is_same & ~is_pronoun,
        "same first word": opening[own] == opening[earlier],
        "same last word": (ending[own] == ending[earlier]) & ~is_pronoun,
        "same uncommon word": found.shares_word,
    }
