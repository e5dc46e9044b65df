"""Weak records are located among the spans that the reader has."""

import random
from collections import Counter

from project.worlds import CLINIC, tell_story
from spacy_oonp import Ontology, Record, Schema, read_records, score_records
from spacy_oonp.ontology.records.weak import weaken
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.link_menus import LinkMenu
from spacy_oonp.reading.menus import SpanMenu
from spacy_oonp.reading.state import State
from spacy_oonp.reading.supervision.gold import NOT_NEW, UNKNOWN
from spacy_oonp.reading.supervision.oracle import consult_oracle
from spacy_oonp.reading.supervision.reward import final_graph, reward
from spacy_oonp.reading.supervision.weak_gold import place
from spacy_oonp.weak_labels.locator import locate_in
from spacy_oonp.weak_labels.placement import Placement
from tests.corpora import THEFT_EN
from tests.reading.samples import THEFT, RandomPolicy, document_of, marked, read_with, replay, thefts


def weak(*args, **properties):
    return weaken(Record.from_dict(marked(*args, **properties)), THEFT)


def located(record, schema=THEFT):
    return locate_in(record, document_of(record, ActionSpace(schema)))


def placed(record, spans=None):
    document = document_of(spans or record, ActionSpace(THEFT))
    return State(document), place(locate_in(record, document), document)


def owners(record, spans=None):
    """For each step, the id of its object, or else what is known of it."""
    gold = placed(record, spans)[1]
    return [gold.record.objects[owner].id if owner >= 0 else owner for owner in gold.owners]


def fact_f1(records, schema):
    outputs = replay([located(weaken(record, schema), schema) for record in records], schema, spans=records)
    named = [output | {"id": record.id} for record, output in zip(records, outputs)]
    return score_records([weaken(record, schema) for record in records], named)["fact_f1"]


def test_values_and_links_alone_lead_the_oracle_to_the_graph():
    assert fact_f1(thefts(30), THEFT) == 100
    assert fact_f1(list(read_records(THEFT_EN / "dev.jsonl")), Schema.from_file(THEFT_EN / "schema.yml")) > 95


def test_things_of_one_name_are_told_apart_by_their_events():
    record = weak(
        "{[Ann:PERSON=ann] took a [bike:ITEM=a] worth [$9:MONEY].} {[Bo:PERSON=bo] took a [bike:ITEM=b].}",
        *("suspect ann e1", "stolen a e1", "suspect bo e2", "stolen b e2"),
        a={"value": {"mention": 2}},
    )
    links = Ontology(replay([located(record)], THEFT, spans=[record])[0]).links("stolen")
    assert sorted((link.target.event, link.source["value"]) for link in links) == [(1, "$9"), (2, None)]


def test_values_are_counted_as_matched_ambiguous_or_absent():
    record = weak(
        "{[ANN:PERSON=ann] took a [bike:ITEM=bike] worth [$9:MONEY] from [Bo:PERSON=bo], and paid [$9:MONEY].}",
        ann={"name": "Ann"},
        bo={"name": "Robert"},
        bike={"value": "$9"},
    )
    placement = Placement(record, THEFT, document_of(record, ActionSpace(THEFT)))
    assert Counter(placement.outcomes()) == {"matched": 2, "ambiguous": 1, "absent": 1}


def test_a_stranger_may_be_new_only_while_some_name_is_absent():
    def may_be_new(name):
        state, gold = placed(weak("[Cy:PERSON] saw [Bo:PERSON=bo].", bo={"name": name}))
        verdict = consult_oracle(SpanMenu(state), gold)
        assert list(verdict.none) == [True]
        return list(verdict.options) == [True]

    assert may_be_new("Robert")
    assert not may_be_new("Bo")


def test_the_spans_may_come_from_earlier_components_alone():
    record = weak("{[Ann:PERSON=ann] left.} {[Bo:PERSON=bo] robbed [Cy:PERSON].}", "suspect ann e1", "suspect bo e2")
    assert owners(record.model_copy(update={"mentions": None, "event_spans": None}), record) == owners(record)
    assert owners(record)[-1] == NOT_NEW


def test_a_trigger_has_the_clues_of_its_sentence():
    record = weak("[Bo:PERSON=bo] {stole}. [Ann:PERSON=ann] {stole}.", "suspect bo e1", "suspect ann e2")
    bo, first, ann, second = owners(record)
    assert {(link.source, link.target) for link in record.links} == {(bo, first), (ann, second)}


def test_a_guess_is_not_taught():
    record = weak("[Bo:PERSON=a] {stole} and [Bo:PERSON=b] {lost}.", "suspect a e1", "victim b e2")
    assert owners(record) == [UNKNOWN] * 4


def test_what_a_partly_weak_record_marks_stays():
    data = marked("{[Ann:PERSON=ann] robbed [Bo:PERSON=bo], and [she:PERSON=ann] left.}", "victim bo e1")
    data["objects"][2] = {"id": "bo", "type": "Person", "properties": {"name": "Bo"}}
    assert owners(Record.from_dict(data)) == ["e1", "ann", "bo", "ann"]


def test_a_mention_in_fragments_is_found_by_their_words():
    data = weak("[red old bike:ITEM=a]", a={"name": "red bike"}).to_dict()
    data["mentions"][0]["fragments"] = [[0, 3], [8, 12]]
    state, gold = placed(Record.from_dict(data))
    assert gold.owners == [0] and gold.properties[0]["name"].is_met_by(state.document.steps[0])


def test_a_record_that_was_not_located_teaches_nothing():
    record = weak("[Bo:PERSON=bo] left.")
    assert place(record, document_of(record, ActionSpace(THEFT))).owners == [UNKNOWN]


def test_links_without_times_are_left_to_the_reward():
    record = weaken(tell_story(CLINIC, random.Random(0), "story"))
    document = document_of(record, ActionSpace(CLINIC.schema))
    gold, verdicts = place(locate_in(record, document), document), []

    class Asking(RandomPolicy):
        def choose(self, menus):
            verdicts.extend(consult_oracle(menu, gold) for menu in menus if isinstance(menu, LinkMenu))
            return super().choose(menus)

    read_with(Asking(0), record, CLINIC.schema)
    assert verdicts and all(all(verdict.options) and all(verdict.none) for verdict in verdicts)


def test_locating_leaves_the_reward_as_it_is():
    stories = [(tell_story(CLINIC, random.Random(0), "story"), CLINIC.schema), *((each, THEFT) for each in thefts(8))]
    for seed, (record, schema) in enumerate(stories):
        state, record = read_with(RandomPolicy(seed), record, schema), weaken(record, schema)
        before, after = (reward(state, final_graph(gold)) for gold in (record, located(record, schema)))
        assert (list(before.objects), before.links) == (list(after.objects), after.links)
