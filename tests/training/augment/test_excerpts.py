from spacy_oonp import Record, weaken
from spacy_oonp.ontology.records.conformance import conform
from spacy_oonp.training.augment.excerpts import passages
from spacy_oonp.training.augment.stretches import restrict
from tests.reading.samples import THEFT, contents, marked, thefts

TWO_EVENTS = Record.from_dict(
    marked(
        "[Ann Lee:PERSON=ann] came. {She took a [bike:ITEM=bike] from [Bo:PERSON=bo].} "
        "{[Lee:PERSON=ann] took a [lamp:ITEM=lamp].} {It was a [ring:ITEM=ring].}",
        *("suspect ann e1", "stolen bike e1", "victim bo e1", "suspect ann e2", "stolen lamp e2"),
    )
)


def excerpt(record, passage):
    return restrict(record, [(passage.start, passage.end)])


def test_an_excerpt_holds_only_what_its_passage_names():
    found = excerpt(TWO_EVENTS, TWO_EVENTS.event_spans[0])
    wanted = marked("{She took a [bike:ITEM=bike] from [Bo:PERSON=bo].}", "stolen bike e1", "victim bo e1")
    assert (found.text, contents(found)) == (wanted["text"], contents(wanted))


def test_a_name_from_outside_gives_way_to_the_one_inside():
    found = excerpt(TWO_EVENTS, TWO_EVENTS.event_spans[1])
    assert [found.value_of(obj.properties["name"]) for obj in found.objects if obj.type == "Person"] == ["Lee"]


def test_a_passage_needs_two_mentions_and_gold_that_points_into_it():
    assert [span.index for span in passages(TWO_EVENTS)] == [1, 2]
    assert passages(weaken(TWO_EVENTS)) == []


def test_every_excerpt_keeps_to_the_schema():
    for record in thefts(20):
        for passage in passages(record):
            assert len(conform(excerpt(record, passage), THEFT, "an excerpt").links) == 3
