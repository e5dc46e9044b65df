"""What an earlier stage doubts is read too, and stays only if it gets a link."""

import pytest

from spacy_oonp import Record
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.document import Document
from spacy_oonp.reading.output import to_record
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.spans import CERTAINTY, Certainty
from spacy_oonp.reading.state import State
from spacy_oonp.reading.supervision.oracle import consult_oracle
from spacy_oonp.reading.supervision.weak_gold import place
from spacy_oonp.text.layout import LAYOUT, Layout
from tests.reading.samples import THEFT, RandomPolicy, first_acceptable, marked, thefts, token_starts

FAINT = {CERTAINTY: Certainty(0.2, is_faint=True)}


def state_of(record, faint_mentions, faint_events):
    mentions = [span | FAINT if i in faint_mentions else span for i, span in enumerate(record["mentions"])]
    events = [span | FAINT if i in faint_events else span for i, span in enumerate(record["event_spans"])]
    layout, starts = Layout(record["text"], LAYOUT), token_starts(record["text"])
    return State(Document(ActionSpace(THEFT), layout, starts, mentions, events, is_open=True))


class ScoringOracle:
    def __init__(self, gold):
        self._gold = gold

    def choose(self, menus):
        return [[(i, 0.9) for i, _ in first_acceptable(menu, consult_oracle(menu, self._gold))] for menu in menus]

    def observe(self, states):
        pass


def test_a_link_keeps_faint_spans_and_the_others_leave_no_trace():
    record = marked(
        "{[Bo:PERSON=bo] sat.} {[Ann:PERSON=ann] took a [ring:ITEM=ring] and [air:ITEM].}",
        *("suspect ann e2", "stolen ring e2"),
    )
    state = state_of(record, faint_mentions={0, 2, 3}, faint_events={0, 1})
    rollout([state], ScoringOracle(place(Record.from_dict(record), state.source)))
    found = Record.from_dict(to_record(state))
    assert [found.text[span.start : span.end] for span in found.mentions] == ["Ann", "ring"]
    assert [(span.index, span.start) for span in found.event_spans] == [(1, record["event_spans"][1]["start"])]
    assert sorted(link.type for link in found.links) == ["stolen", "suspect"]
    scores = {obj.id: obj.score for obj in found.objects}
    assert all(link.score <= min(scores[link.source], scores[link.target]) for link in found.links)


def test_the_odds_of_an_objects_places_add_up():
    record = marked("[Ann:PERSON=ann] and [Ann:PERSON=ann]")
    state = state_of(record, faint_mentions={0, 1}, faint_events=())
    rollout([state], ScoringOracle(place(Record.from_dict(record), state.source)))
    assert [obj.probability for obj in state.objects] == [pytest.approx(1 / 3)]


@pytest.mark.parametrize("seed", range(10))
def test_any_choices_give_a_valid_record_whose_values_are_their_mentions(seed):
    record = thefts(1, seed)[0].to_dict()
    state = state_of(record, faint_mentions=range(seed % 2, 99, 2), faint_events={seed % 3})
    rollout([state], RandomPolicy(seed, rate=0.3))
    found = Record.from_dict(to_record(state))
    for prop in (prop for obj in found.objects for prop in (obj.properties or {}).values() if prop.mention is not None):
        assert found.text[found.mentions[prop.mention].start : found.mentions[prop.mention].end] == prop.value
