"""Pronouns are learnt from the records, and are no evidence of who is who."""

from dataclasses import replace

import pytest

from spacy_oonp import Ontology, Record
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.boundaries import quotation_edges
from spacy_oonp.reading.kinds import Kind, kind_of, learn_words
from spacy_oonp.reading.menus import PropertyMenu
from spacy_oonp.reading.settings import READING
from spacy_oonp.reading.state import State
from spacy_oonp.reading.supervision.reach import fit_reach
from tests.reading.samples import document_of, marked, replay, thefts
from tests.reading.tales import TALE, tales

WITH_PRONOUNS = replace(READING, pronouns=frozenset({"zu", "ko"}))


def test_pronouns_are_learnt_and_first_names_and_surnames_are_not():
    assert fit_reach(READING, tales(40)).pronouns == {"zu", "ko"}


@pytest.mark.parametrize("records", [thefts(40), tales(2), []], ids=["no pronouns", "too few texts", "no texts"])
def test_a_corpus_that_does_not_show_pronouns_has_no_kinds(records):
    assert learn_words(records) == (set(), set())


@pytest.mark.parametrize("pronoun", ["他", "他们"])
def test_a_chinese_pronoun_may_have_two_characters(pronoun):
    names = ["张三", "李四", "王五", "赵六"]
    records = [Record.from_dict(marked(f"[{name}:PERSON=a]来了。[{pronoun}:PERSON=a]走了。")) for name in names]
    assert learn_words(records)[0] == {pronoun}


@pytest.mark.parametrize(
    ("text", "kind"),
    [("zu", Kind.PRONOUN), ("Zu", Kind.PRONOUN), ("Mira Brel", Kind.NAME), ("Ta dorn", Kind.NOMINAL)],
)
def test_a_capital_makes_a_name_unless_the_word_is_common(text, kind):
    assert kind_of(text, {"zu"}, {"zu", "ta"}) is kind


def as_one_object(markup):
    state = State(document_of(marked(markup), ActionSpace(TALE, WITH_PRONOUNS)))
    state.new_object(0, None)
    while not state.is_read:
        state.assign(state.objects[0], None)
    return state


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        ("[Zu:PERSON] dorim. [Mira:PERSON] vel [ta dorn:PERSON] vel [zu:PERSON].", ["Mira", "ta dorn"]),
        ("[Zu:PERSON] dorim.", ["Zu"]),
    ],
)
def test_a_pronoun_can_name_only_an_object_that_has_no_other_mention(markup, names):
    state = as_one_object(markup)
    assert [state.document.text_of(state.document.steps[o.step]) for o in PropertyMenu(state).options] == names


def test_so_it_is_even_where_the_gold_names_an_object_by_its_pronoun():
    (output,) = replay([marked("[Zu:PERSON=a] dorim. [Mira:PERSON=a] sulim.")], TALE, settings=WITH_PRONOUNS)
    assert Ontology(output).objects()[0]["name"] == "Mira"


def test_a_pronoun_is_not_among_the_strings_of_its_object():
    assert list(as_one_object("[Mira:PERSON] vel [zu:PERSON].").objects[0].keys) == ["mira"]


def test_a_main_character_stays_a_candidate_for_a_pronoun_past_a_crowd():
    crowd = " ".join(f"[Guest{n}:PERSON=g{n}] sulim." for n in range(5 * READING.recent))
    record = marked(f"[Mira:PERSON=a] vel [zu:PERSON=a] dorim. {crowd} Ten [zu:PERSON=a] sulim.")
    (output,) = replay([record], TALE, settings=WITH_PRONOUNS)
    assert [mention.text for mention in Ontology(output).objects()[0].mentions] == ["Mira", "zu", "zu"]


def test_the_candidates_of_a_pronoun_are_bounded_however_many_objects_have_had_it():
    state = State(document_of(marked("[zu:PERSON] " * 200), ActionSpace(TALE, WITH_PRONOUNS)))
    for _ in range(199):
        state.new_object(0, None)
    assert len(state.candidates(state.document.steps[-1], 0)) <= READING.recent + READING.matches


@pytest.mark.parametrize(
    "quotation",
    ['"zu dorim"', "“zu dorim”", "„zu dorim“", "«zu dorim»", "「zu dorim」", "‘zu’n dorim’", "'Zu'n dorim'"],
)
def test_a_quotation_is_found_and_an_apostrophe_begins_none(quotation):
    text = f"Mira's {quotation} ten"
    assert quotation_edges(text) == [7, 7 + len(quotation)]


def test_a_quotation_that_is_never_closed_ends_at_the_next():
    assert quotation_edges('„zu" „da“') == [5, 9]


@pytest.mark.parametrize("before", ["He got 'em.", "Ann 's dog ran.", "The boys ' Club met."])
def test_an_apostrophe_swallows_no_quotation(before):
    text = f"{before} “Go,” said Ann. “I don't.” The boys ' dog left."
    edges = quotation_edges(text)
    assert [text[start:end] for start, end in zip(edges[::2], edges[1::2])] == ["“Go,”", "“I don't.”"]


def test_a_word_in_capitals_is_no_pronoun():
    assert [kind_of(text, {"us", "i"}, ()) for text in ("US", "Us", "I")] == [Kind.NAME, Kind.PRONOUN, Kind.PRONOUN]
