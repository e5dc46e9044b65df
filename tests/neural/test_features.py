from difflib import SequenceMatcher

from hypothesis import given
from hypothesis import strategies as st

from spacy_oonp import Schema
from spacy_oonp.neural.features.assign import ASSIGN_COLUMNS, describe_assignments
from spacy_oonp.neural.features.defaults import FEATURES
from spacy_oonp.neural.features.strings import longest_common_string
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.document import Document
from spacy_oonp.reading.menus import SpanMenu
from spacy_oonp.reading.state import State
from spacy_oonp.text.layout import Layout
from tests.reading.samples import token_starts


@given(st.text("ab ", max_size=12), st.text("ab ", max_size=12))
def test_the_longest_common_string(a, b):
    assert longest_common_string(a, b) == SequenceMatcher(None, a, b).find_longest_match().size


def test_the_values_of_an_assignment_stand_under_their_names():
    text = "Anna Lund met Bo. Then, he left. Lund stayed."
    mentions = [{"start": start, "end": end, "label": "PERSON"} for start, end in [(0, 9), (14, 16), (33, 37)]]
    action_space = ActionSpace(Schema.from_dict({"objects": {"Person": {"mentions": ["PERSON"]}}}))
    state = State(Document(action_space, Layout(text, None), token_starts(text), mentions, []))
    state.new_object(0, None)
    state.new_object(0, None)
    new, _, anna = (
        {name: value for name, value in zip(ASSIGN_COLUMNS, row, strict=True) if value}
        for row in describe_assignments(SpanMenu(state), FEATURES)
    )
    assert new == {"span": 2, "object": -1, "best string match": 0.9 + 0.1 * (4 / 9), "objects that match as well": 1}
    assert anna == {name: value for name, value in new.items() if name != "object"} | {
        "unit": 1,
        "lcs / mention": 1,
        "lcs / object": 4 / 9,
        "subsequence": 1,
        "shared words": 1,
        "same last word": True,
        "recency": 1,
        "sentences since": 2,
        "clauses since": 3,
        "mentions": 1,
        "words that only it shares": 1,
        "share of words in any of its mentions": 1,
        "assign": 1,
    }
