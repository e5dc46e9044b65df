"""The step at each sentence's end is bounded, and only schemas with changes have it."""

from dataclasses import replace

import pytest

from spacy_oonp import Schema
from spacy_oonp.errors import LimitError
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.histories import HistoryMenu
from spacy_oonp.reading.link_menus import UnnamedLinkMenu
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.settings import READING
from spacy_oonp.reading.state import State
from tests.reading.kilns import KILN
from tests.reading.samples import THEFT, RandomPolicy, document_of, marked, read_with, thefts

STACKS = Schema.from_dict(
    {"objects": {"Pot": {"mentions": ["POT"]}}, "links": {"on": {"source": "Pot", "target": "Pot", "changes": True}}}
)


class NewObjects(RandomPolicy):
    """Begins an object at every span, makes no link, and keeps the menus of sentence ends."""

    def __init__(self):
        super().__init__(0)
        self.sizes = []

    def choose(self, menus):
        self.sizes += [menu.size for menu in menus if isinstance(menu, UnnamedLinkMenu)]
        return [[(0, None)] if hasattr(menu, "offer") else [] for menu in menus]


def pots(count):
    return marked(" ".join(f"[Pot{n}:POT=p{n}] stood." for n in range(count)))


@pytest.mark.parametrize(
    ("schema", "record"), [(THEFT, thefts(1)[0]), (STACKS, pots(3))], ids=["static", "named links"]
)
def test_a_schema_pays_nothing_if_nothing_changes_unnamed(schema, record):
    state = read_with(policy := NewObjects(), record, schema)
    assert state.document.sentences == state.followed == policy.sizes == []


def test_only_recent_objects_are_followed():
    state = read_with(NewObjects(), pots(100), KILN)
    assert [len(followed) for followed in state.followed] == [min(n, READING.recent) for n in range(1, 101)]
    assert len(HistoryMenu(state).rows) <= 100 * READING.recent


def test_too_many_sentences_and_objects_are_refused(monkeypatch):
    monkeypatch.setattr("spacy_oonp.reading.histories.MAX_ROWS", 5)
    with pytest.raises(LimitError, match="6 pairs of a sentence and an object"):
        read_with(NewObjects(), pots(3), KILN)


def test_every_object_that_a_sentence_names_is_followed_at_its_end():
    listed = ", ".join(f"[Pot{n}:POT=p{n}]" for n in range(READING.recent + 8))
    (followed,) = read_with(NewObjects(), marked(f"We fired {listed}."), KILN).followed
    assert len(followed) == READING.recent + 8


def test_the_links_that_a_sentence_end_considers_are_bounded():
    settings = replace(READING, unnamed_links=frozenset({"on"}))
    read_with(policy := NewObjects(), pots(100), STACKS, settings=settings)
    assert 0 < max(policy.sizes) <= READING.recent * READING.matches


def test_a_given_object_is_followed_from_before_the_text_to_its_end():
    record = pots(40)
    state = State(document_of(record, ActionSpace(KILN), are_given=True))
    rollout([state], RandomPolicy(0))
    assert [row.sentence for row in HistoryMenu(state).rows] == list(range(-1, 40)) * 40


@pytest.mark.parametrize(
    ("markup", "ends"),
    [
        ("[Jug:POT] fell.  It broke! Then [Urn:POT]", [9, 20, 29]),
        ("[壶:POT]碎了。都冷了。", [4, 8]),
        ("Nothing is named. ", [17]),
        ("...", []),
    ],
)
def test_every_sentence_ends_once_after_its_punctuation(markup, ends):
    state = read_with(NewObjects(), marked(markup), KILN)
    assert [sentence.end for sentence in state.document.sentences] == ends
    assert len(state.followed) == len(ends)
