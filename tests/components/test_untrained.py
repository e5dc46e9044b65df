"""Before training, the reader joins mentions by their names. These tests also show where its spans come from."""

import warnings

import pytest
import spacy
from spacy.tokens import Span

from spacy_oonp import OonpWarning
from spacy_oonp.errors import OonpError, SchemaError
from tests.components.samples import TEXT, toy_pipeline, write_schema
from tests.reading.samples import THEFT_YAML, marked

pytestmark = pytest.mark.filterwarnings("ignore:.*is untrained")

TRIGGERS = """\
objects:
  Person: {mentions: [PERSON]}
  Theft: {event: true, mentions: [STEAL]}
  Sale: {event: true}
"""


def spans_in(doc, markup):
    return [doc.char_span(m["start"], m["end"], m["label"]) for m in marked(markup)["mentions"]]


def read(markup, groups=(), lang="en", **config):
    """The ontology of a text whose `ents`, and further span groups, are marked."""
    nlp = spacy.blank(lang)
    reader = nlp.add_pipe("oonp", config=config)
    doc = nlp.make_doc(marked(markup)["text"])
    doc.set_ents(spans_in(doc, markup))
    doc.spans.update({key: spans_in(doc, group) for key, group in dict(groups).items()})
    return reader(doc)._.ontology


def objects(ontology):
    return [(obj.type, *(span.text for span in obj.mentions)) for obj in ontology.objects()]


@pytest.fixture
def schema(tmp_path):
    return lambda text=THEFT_YAML: str(write_schema(tmp_path, text))


def test_each_label_is_a_class_and_equal_strings_are_one_object():
    ontology = read("[Paris:PERSON] saw [Paris:GPE], [PARIS:GPE] and [Rome:GPE].")
    assert objects(ontology) == [("PERSON", "Paris"), ("GPE", "Paris", "PARIS"), ("GPE", "Rome")]


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        ("[Ann Lee:P] came. [Lee:P] left.", ["Ann Lee"]),
        ("[Lee:P] came. [Ann Lee:P] left. So did [Ann:P].", ["Ann Lee"]),
        ("[Ann Lee:P] and [Bo Lee:P] came. [Lee:P] left.", ["Ann Lee", "Bo Lee", "Lee"]),
        ("A [red bike:P] and a [bike:P].", ["red bike", "bike"]),
    ],
)
def test_a_lone_surname_joins_the_one_full_name_that_it_fits(markup, names):
    assert [obj["name"] for obj in read(markup).objects()] == names


def test_chinese():
    assert objects(read("[张三:人]见了[李四:人]，[张三:人]走了。", lang="zh")) == [
        ("人", "张三", "张三"),
        ("人", "李四"),
    ]


def test_with_a_schema_it_uses_those_classes_and_guesses_no_roles_or_values(schema):
    ontology = toy_pipeline(schema=schema())(TEXT)._.ontology
    assert [obj["name"] for obj in ontology.objects("Person")] == ["Ann Lee", "Bo Diaz", "Cy Young"]
    assert [obj.properties for obj in ontology.objects("Item")] == [{"name": "bike"}, {"name": "lamp"}]
    assert [obj.properties for obj in ontology.objects("Theft")] == [{}, {}]
    assert ontology.links() == []


def test_after_a_stock_ner(stock_name):
    nlp = spacy.load(stock_name, enable=["ner"])
    nlp.add_pipe("oonp")
    ontology = nlp("Angela Merkel flew to Paris on Monday. Later, Merkel said that she liked Paris.")._.ontology
    assert {("PERSON", "Angela Merkel", "Merkel"), ("GPE", "Paris", "Paris")} <= set(objects(ontology))


@pytest.mark.parametrize("has_ruler", [True, False])
def test_it_warns_once_that_it_is_untrained_and_if_nothing_supplies_mentions(has_ruler):
    nlp = toy_pipeline()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        docs = [nlp(text, disable=[] if has_ruler else ["entity_ruler"]) for text in (TEXT, "", "No names.", TEXT)]
    messages = [str(warning.message) for warning in caught if warning.category is OonpWarning]
    assert sum("is untrained" in message for message in messages) == 1
    assert sum("supplies mentions" in message for message in messages) == (not has_ruler)
    assert [bool(doc._.ontology.objects()) for doc in docs] == [has_ruler, False, False, has_ruler]


@pytest.mark.parametrize(("spans", "name"), [(["ents", "more"], "Ann Lee"), (["more", "ents"], "Lee")])
def test_where_two_sources_overlap_with_one_label_the_earlier_wins(spans, name):
    ontology = read("[Ann Lee:P] has a bike.", {"more": "[Ann:ITEM] [Lee:P] has a [bike:ITEM]."}, spans=spans)
    assert sorted(objects(ontology)) == [("ITEM", "Ann"), ("ITEM", "bike"), ("P", name)]


def test_spans_of_one_source_may_overlap():
    nlp = spacy.blank("en")
    doc = nlp("Ann's bike")
    doc.spans["found"] = [Span(doc, 0, 3, "X"), Span(doc, 0, 1, "X"), Span(doc, 0, 1, "X"), Span(doc, 2, 3)]
    ontology = nlp.add_pipe("oonp", config={"spans": ["found", "absent"]})(doc)._.ontology
    assert objects(ontology) == [("X", "Ann"), ("X", "Ann's bike"), ("found", "bike")]


@pytest.mark.parametrize(
    ("groups", "events"),
    [
        ({}, ["Ann hid. Bo ran."]),
        ({"events": "Ann hid. Bo ran."}, []),
        ({"events": "[Ann hid.:ANY] [Bo ran.:ANY]"}, ["Ann hid.", "Bo ran."]),
    ],
    ids=["absent", "empty", "two"],
)
def test_the_span_group_of_events(schema, groups, events):
    ontology = read("[Ann:PERSON] hid. [Bo:PERSON] ran.", groups, schema=schema())
    assert [span.text for obj in ontology.objects("Theft") for span in obj.mentions] == events
    assert len(ontology["event_spans"]) == len(events)


@pytest.mark.parametrize(
    ("group", "events"),
    [
        (False, [("Theft", "stole"), ("Sale", "sold"), ("Theft", "stole")]),
        (True, [("Theft", "stole", "stole"), ("Sale", "sold")]),
    ],
)
def test_triggers_from_a_span_ruler(schema, group, events):
    nlp = spacy.blank("en")
    patterns = [{"label": "STEAL", "pattern": "stole", "id": "a"}, {"label": "SALE", "pattern": "sold", "id": "b"}]
    nlp.add_pipe("span_ruler", config={"spans_key": "acts"}).add_patterns(patterns)
    config = {"schema": schema(TRIGGERS), "spans": ["acts"], "events_key": "acts", "group_events_by_id": group}
    nlp.add_pipe("oonp", config=config)
    assert objects(nlp("She stole it, sold it and stole it back.")._.ontology) == events


def test_a_passage_without_entities_is_no_event(schema):
    text = "It was then taken away."
    assert read(text, {"events": f"[{text}:Theft]"}, schema=schema()).objects() == []


def test_triggers_among_the_entities(schema):
    ontology = read(
        "[Ann:PERSON] [stole:STEAL] and [sold:Sale] it in [May:DATE].", schema=schema(TRIGGERS), events_key="ents"
    )
    assert objects(ontology) == [("Person", "Ann"), ("Theft", "stole"), ("Sale", "sold")]


@pytest.mark.parametrize(
    ("config", "error", "message"),
    [
        ({"schema": "no-such-schema.yml"}, SchemaError, "no-such-schema.yml"),
        ({"model": {"features": ["lsc"]}}, OonpError, "'lsc'.*lcs"),
        ({"rules": ["unheard_of"]}, OonpError, "'unheard_of'.*--code"),
        ({"spans": "ents"}, ValueError, "spans"),
    ],
    ids=["schema", "feature", "rule", "type"],
)
def test_a_wrong_setting_is_named(config, error, message):
    with pytest.raises(error, match=message):
        read("[Ann:PERSON]", **config)
