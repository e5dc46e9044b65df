"""The plainest way to join mentions, as a baseline for the untrained reader."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from spacy_oonp.text.keys import words_key


def join_equal_strings(mentions: Sequence[tuple[str, str]]) -> list[Hashable]:
    """For each mention's label and text, a key for its thing.

    Equal strings are one thing. A lone capitalised word joins the one longer name that begins or ends with it.
    """
    spellings = {(label, words_key(text)): text for label, text in mentions}
    longer = defaultdict(set)
    for label, key in spellings:
        if len(words := re.split(r"[ ·]", key)) > 1:
            longer[label, words[0]].add((label, key))
            longer[label, words[-1]].add((label, key))
    full = {
        name: min(longer[name]) for name, text in spellings.items() if len(longer[name]) == 1 and not text.islower()
    }
    names = [(label, words_key(text)) for label, text in mentions]
    return [full.get(name, name) for name in names]
