import copy
import random

import pytest

from spacy_oonp.evaluation.diagnosis import count_errors, diagnose
from spacy_oonp.evaluation.metrics import Comparison, Fact
from spacy_oonp.evaluation.stages import ERROR_STAGES
from spacy_oonp.ontology.records import Property, Record
from spacy_oonp.ontology.records.files import read_records
from spacy_oonp.ontology.records.weak import weaken
from spacy_oonp.ontology.schema import Schema
from tests.corpora import THEFT_EN

TEXT = "Ann Lee took a red bike worth $90 from Bob. Later Lee took a saw, using a ladder."
LABELS = {"Ann Lee": "PERSON", "red bike": "ITEM", "$90": "MONEY", "Bob": "PERSON", "Lee": "PERSON", "saw": "ITEM"}
LABELS |= {"ladder": "ITEM"}
THINGS = {"ann": ("Person", "Ann Lee", "Lee"), "bob": ("Person", "Bob"), "bike": ("Item", "red bike")}
THINGS |= {"saw": ("Item", "saw")}
LINKS = ["suspect ann e1", "victim bob e1", "stolen bike e1", "suspect ann e2", "stolen saw e2"]
SPLIT = {
    "things": {"ann": ("Person", "Ann Lee"), "lee": ("Person", "Lee")},
    "drop": ["suspect ann e2"],
    "links": ["suspect lee e2"],
}


def case(labels=(), things=(), links=(), drop=(), events=((0, 43), (44, 81)), price=("bike", "$90")):
    """The gold record, with additions and without the spans, objects and links in `drop`."""
    labels = {text: label for text, label in (LABELS | dict(labels)).items() if text not in drop}
    index = {text: i for i, text in enumerate(labels)}
    objects = {f"e{i}": {"type": "Event", "event": i} for i in range(1, len(events) + 1)}
    for id, (type, *texts) in (THINGS | dict(things)).items():
        if id not in drop and (found := [index[text] for text in texts if text in index]):
            objects[id] = {"type": type, "mentions": found, "properties": {"name": {"mention": found[0]}}}
    if price[0] in objects and price[1] in index:
        objects[price[0]]["properties"]["value"] = {"mention": index[price[1]]}
    edges = [link.split() for link in [*LINKS, *links] if link not in drop]
    return Record(
        text=TEXT,
        mentions=[{"start": TEXT.rindex(t), "end": TEXT.rindex(t) + len(t), "label": labels[t]} for t in labels],
        event_spans=[{"index": i, "start": start, "end": end} for i, (start, end) in enumerate(events, 1)],
        objects=[{"id": id, **data} for id, data in objects.items()],
        links=[{"type": type, "source": a, "target": b} for type, a, b in edges if a in objects and b in objects],
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, {}),
        ({"drop": ["Bob"]}, {"span_missed": 3}),
        ({"drop": ["$90"]}, {"span_missed": 1}),
        ({"drop": ["Lee", "suspect ann e2"]}, {"span_missed": 1}),
        ({"drop": ["$90"], "labels": {"90": "MONEY"}, "price": ("bike", "90")}, {"span_wrong": 2}),
        ({"labels": {"Bob": "ITEM"}, "things": {"bob": ("Item", "Bob")}}, {"span_wrong": 6}),
        ({"labels": {"Later": "PERSON"}, "things": {"x": ("Person", "Later")}}, {"span_spurious": 2}),
        ({"events": [(0, 43)]}, {"event_boundary": 3}),
        ({"events": [(0, 34), (34, 81)], "drop": ["victim bob e1"], "links": ["victim bob e2"]}, {"event_boundary": 2}),
        ({"drop": ["bob"]}, {"skip": 3}),
        ({"things": {"x": ("Item", "ladder")}, "links": ["stolen x e2"]}, {"skip": 3}),
        ({"things": {"bob": ("Firm", "Bob")}}, {"class": 6}),
        ({"things": {"ann": ("Person", "Ann Lee", "Lee", "Bob")}, "drop": ["bob"]}, {"merge_split": 3}),
        (SPLIT, {"merge_split": 4}),
        ({"price": ("saw", "$90")}, {"property": 2}),
        ({"drop": ["victim bob e1"], "links": ["suspect bob e1"]}, {"link": 2}),
    ],
)
def test_each_mistake_is_put_down_to_its_stage(changes, expected):
    assert count_errors([(case(), case(**changes))]) == expected


def test_errors_use_the_ids_of_the_record_that_holds_the_fact():
    predicted = case(things={"x": ("Person", "Bob")}, drop=["bob"], links=["buyer x e1"])
    assert [(error.missing, error.fact) for error in diagnose(case(), predicted)] == [
        (True, Fact("link", "victim", "bob", "e1")),
        (False, Fact("link", "buyer", "x", "e1")),
    ]


def test_overlap_forgives_a_span_boundary():
    predicted = case(drop=["red bike"], labels={"bike": "ITEM"}, things={"bike": ("Item", "bike")})
    assert count_errors([(case(), predicted)]) == {"span_wrong": 8}
    assert count_errors([(case(), predicted)], overlap=True) == {}


def test_a_link_that_is_only_right_in_the_end_is_an_error_at_its_first_wrong_snapshot():
    gold, predicted = case(), case()
    gold.snapshots = [43, 60, 81]
    gold.links[0].since, predicted.links[0].since = 10, 70
    assert [(error.stage, error.missing, error.offset) for error in diagnose(gold, predicted)] == [
        ("link_history", True, 43)
    ]


def values_only(record, **renamed):
    """The record as a table would give it, with some values written in another way."""
    weak = weaken(record).model_copy(update={"mentions": None, "event_spans": None})
    for prop in (prop for obj in weak.objects for prop in (obj.properties or {}).values()):
        prop.value = renamed.get(prop.value, prop.value)
    return weak


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, {}),
        ({"drop": ["Bob"]}, {"span_missed": 3}),
        ({"drop": ["$90"]}, {"span_missed": 1}),
        ({"drop": ["Ann Lee"]}, {"span_missed": 8}),
        ({"drop": ["$90"], "labels": {"90": "MONEY"}, "price": ("bike", "90")}, {"span_wrong": 2}),
        (
            {
                "drop": ["saw"],
                "labels": {"a saw": "ITEM"},
                "things": {"x": ("Item", "a saw")},
                "links": ["stolen x e2"],
            },
            {"span_wrong": 6},
        ),
        ({"events": [(0, 43)]}, {"event_boundary": 3}),
        ({"drop": ["bob"]}, {"skip": 3}),
        ({"things": {"x": ("Item", "ladder")}, "links": ["stolen x e2"]}, {"unlisted": 3}),
        ({"things": {"bob": ("Firm", "Bob")}}, {"class": 6}),
        ({"things": {"ann": ("Person", "Ann Lee", "Lee", "Bob")}, "drop": ["bob"]}, {"merge_split": 3}),
        (SPLIT, {"merge_split": 4}),
        ({"things": {"ann": ("Person", "Lee", "Ann Lee")}}, {"property": 8}),
        ({"price": ("saw", "absent")}, {"property": 1}),
        ({"drop": ["victim bob e1"], "links": ["suspect bob e1"]}, {"link": 2}),
    ],
)
def test_mistakes_have_causes_against_weak_gold_too(changes, expected):
    assert count_errors([(values_only(case()), case(**changes))]) == expected


@pytest.mark.parametrize(("renamed", "count"), [({"Bob": "Robert"}, 6), ({"$90": "90 dollars"}, 2)])
def test_a_gold_value_that_the_text_lacks_is_the_cause_of_both_halves(renamed, count):
    assert count_errors([(values_only(case(), **renamed), case())]) == {"not_in_text": count}


def test_an_event_of_the_wrong_class_against_weak_gold():
    predicted = case()
    predicted.objects[1].type = "Loan"
    assert count_errors([(values_only(case()), predicted)]) == {"class": 6}


@pytest.mark.parametrize(("events", "expected"), [([], {"event_boundary": 2}), ([(0, 43)], {"span_missed": 3})])
def test_a_weak_event_with_values_is_lost_with_its_passage_or_its_values(events, expected):
    gold = Record(text=TEXT, objects=[{"id": "e", "type": "Event", "properties": {"sum": "$90"}}])
    schema = Schema.from_dict(
        {"objects": {"Event": {"event": True, "properties": {"sum": {"type": "text", "from": ["MONEY"]}}}}}
    )
    assert count_errors([(gold, case(events=events, drop=[*THINGS, "$90"]))], schema=schema) == expected


def test_a_schema_tells_categories_and_labels_for_weak_gold():
    properties = {"name": {"type": "text"}, "age": {"type": "category", "values": ["adult"]}}
    schema = Schema.from_dict({"objects": {"Person": {"mentions": ["PERSON"], "properties": properties}}})
    gold = values_only(case())
    next(obj for obj in gold.objects if obj.type == "Person").properties["age"] = Property(value="adult")
    predicted = case(labels={"Bob": "ITEM"}, drop=["bob"])
    assert count_errors([(gold, predicted)], schema=schema) == {"span_wrong": 3, "property": 1}


def test_a_prediction_without_spans_has_no_stages_to_blame():
    assert count_errors([(values_only(case()), values_only(case(), Bob="Robert"))]) == {"unmatched": 6}


def damage(record, rng):
    data = copy.deepcopy(record.to_dict())
    things = [obj for obj in data["objects"] if "mentions" in obj]
    a, b = rng.choices(things, k=2)
    b["mentions"].append(a["mentions"].pop())
    rng.choice(data["mentions"])["end"] -= 1
    data["mentions"] = [mention | {"end": max(mention["end"], mention["start"] + 1)} for mention in data["mentions"]]
    for span in data["event_spans"]:
        span["end"] = rng.randint(span["start"] + 1, span["end"])
    data["links"] = [link | {"type": "victim"} if rng.random() < 0.2 else link for link in data["links"]]
    return Record.from_dict(data)


@pytest.mark.parametrize("overlap", [False, True])
@pytest.mark.parametrize("weak", [False, True])
def test_every_wrong_fact_is_counted_once(overlap, weak):
    rng = random.Random(0)
    for gold in read_records(THEFT_EN / "dev.jsonl"):
        predicted = damage(gold, rng)
        gold = values_only(gold) if weak else gold
        wanted, found = Comparison(gold, predicted, overlap=overlap).facts()
        errors = diagnose(gold, predicted, overlap=overlap)
        assert sum(error.missing for error in errors) == len(wanted - found)
        assert sum(not error.missing for error in errors) == len(found - wanted)
        assert {error.stage for error in errors} <= ERROR_STAGES.keys()
