"""The values of weak histories are found in their texts, and keep their times."""

from spacy_oonp import Record, Schema
from spacy_oonp.reading.supervision.located import LOCATED, UNFOUND
from spacy_oonp.weak_labels.locator import locate_records
from tests.reading.kilns import KILN

TEXT = "Jug went on oak. Then on pine. It went back on oak. It was moved."
ENDS = [16, 30, 51, 65]


def locate(*pots, text=TEXT, schema=KILN, are_given=False, **parts):
    objects = [{"id": f"p{n}", "type": "Pot", "properties": properties} for n, properties in enumerate(pots)]
    record = Record.from_dict({"id": "a", "text": text, "objects": objects, **parts})
    return locate_records([record], schema, are_given=are_given)[0]


def history(*values):
    periods = zip(values, ENDS, [*ENDS[1 : len(values)], None])
    return {"history": [{"value": value, "since": since, "until": until} for value, since, until in periods]}


def entries(record, name):
    return [
        (record.value_of(entry), entry.mention is not None and record.mentions[entry.mention].start, entry.since)
        for entry in record.objects[0].properties[name].history
    ]


def test_each_value_is_taken_from_the_place_nearest_to_its_time():
    located = locate({"name": "Jug", "shelf": history("oak", "pine", "oak"), "heat": history("hot", "cold")})
    assert entries(located, "shelf") == [("oak", 12, 16), ("pine", 25, 30), ("oak", 47, 51)]
    assert entries(located, "heat") == [("hot", False, 16), ("cold", False, 30)]
    assert located.value_of(located.objects[0].properties["shelf"]) == "oak"


def test_an_unnamed_value_and_one_that_is_not_in_the_text_keep_their_times():
    located = locate({"name": "Jug", "shelf": history("oak", None, "teak", "pine")})
    assert entries(located, "shelf") == [("oak", 12, 16), (None, False, 30), ("teak", False, 51), ("pine", 25, 65)]
    assert getattr(located, UNFOUND) == ["SHELF"]


def test_a_final_value_gets_no_history():
    shelf = locate({"name": "Jug", "shelf": "pine"}).objects[0].properties["shelf"]
    assert shelf.mention is not None and shelf.history is None


def test_an_object_that_is_not_in_the_text_stays_only_if_it_is_given():
    pots = {"name": "Jug"}, {"name": "Urn", "heat": history("hot")}
    lost, given = locate(*pots), locate(*pots, are_given=True)
    assert ([obj.id for obj in lost.objects], getattr(lost, LOCATED)) == (["p0"], ["Pot"])
    assert ([obj.mentions for obj in given.objects], getattr(given, LOCATED)) == ([[0], []], [])
    assert given.objects[1].properties["name"].value == "Urn"


def test_links_keep_their_times():
    schema = KILN.to_dict() | {"links": {"on": {"source": "Pot", "target": "Pot", "changes": True}}}
    link = {"type": "on", "source": "p0", "target": "p1", "since": 14, "until": 23}
    text = "Jug is on Urn. It fell."
    located = locate({"name": "Jug"}, {"name": "Urn"}, text=text, schema=Schema.from_dict(schema), links=[link])
    assert located.to_dict()["links"] == [link]


def test_a_record_without_mentions_is_located_although_its_objects_are_given():
    pot = {"id": "p", "type": next(iter(KILN.objects)), "given": True, "properties": {"name": "clay"}}
    (located,) = locate_records([Record.from_dict({"text": "We dug clay.", "objects": [pot]})], KILN, are_given=True)
    assert (located.objects[0].mentions, located.is_weak) == ([0], False)


def test_a_name_is_found_at_the_start_of_a_sentence_too():
    located = locate({"name": "clay"}, text="We dug clay. Clay was fired.")
    assert [located.mentions[i].start for i in located.objects[0].mentions] == [7, 13]
