import sys

import pytest

from spacy_oonp import Ontology, OonpError, Record, Schema
from spacy_oonp.values import ValueCounts, add_values, require_libraries

PROPERTIES = {"price": {"type": "text", "parse": "money"}, "sold": {"type": "text", "parse": "date"}}
SCHEMA = {"objects": {"Book": {"mentions": ["BOOK"], "properties": PROPERTIES | {"title": {"type": "text"}}}}}


def book(meta=None, **properties):
    objects = [{"id": "b", "type": "book", "properties": properties}]
    return Record.from_dict({"text": "x", "objects": objects, "meta": meta}).to_dict()


def parsed(record, **settings):
    add_values(record, Schema.from_dict(SCHEMA | settings))
    return Ontology.from_dict(record).object("b").parsed


def test_values_stand_beside_the_text():
    record = book(price="£640", title="1984")
    assert parsed(record) == {"price": (640, "GBP", None)}
    assert record["objects"][0]["properties"]["price"] == {"value": "£640", "number": 640, "unit": "GBP"}
    assert record["version"] == 3


def test_a_record_may_have_nothing_to_parse():
    record = book(price="priceless", sold=None)
    assert (parsed(record), record["version"]) == ({}, 3)


def test_the_schema_and_meta_settle_what_is_open():
    record = book({"Date": "03/04/2020"}, price="$5", sold="yesterday")
    assert parsed(record) == {"price": (5, None, None)}
    assert parsed(record, currency="CAD", date_order="dmy") == {
        "price": (5, "CAD", None),
        "sold": (None, None, "2020-04-02"),
    }


def test_another_currency_in_the_schema_gives_other_values():
    record = book(price="$5")
    assert [parsed(record, currency=code)["price"].unit for code in ("USD", "CAD", None)] == ["USD", "CAD", None]


def test_what_a_record_has_is_kept():
    record = book(price={"value": "£5", "number": 6}, sold={"value": "May 2019", "date": "2019-05-03"})
    assert parsed(record) == {"price": (6, None, None), "sold": (None, None, "2019-05-03")}


def test_each_of_many_values_is_parsed_counted_and_parsed_again():
    price = {"type": "text", "from": ["MONEY"], "parse": "money", "many": True}
    schema = {"objects": {"Book": {"document": True, "properties": {"price": price}}}}
    record = book(price=["$5", "$6", "a lot"])
    add_values(record, Schema.from_dict(schema | {"currency": "USD"}))
    record = Record.from_dict(record).to_dict()
    entries = record["objects"][0]["properties"]["price"]["values"]
    entries[1]["unit"] = "AUD"
    add_values(record, Schema.from_dict(schema | {"currency": "CAD"}))
    assert [(entry.get("number"), entry.get("unit")) for entry in entries] == [(5, "CAD"), (6, "AUD"), (None, None)]
    counts = ValueCounts(Schema.from_dict(schema))
    counts.add(record)
    assert counts.lines() == ["Book.price: 1 of 3 values have no number, such as 'a lot'."]


def test_a_value_without_a_mention_is_read_where_the_text_has_it():
    def price(value, text):
        return parsed(book(price=value) | {"text": text}, currency="USD").get("price")

    assert price("$300", "It cost $300 [1].") == (300, "USD", None)
    assert price("$300", "It cost over $300.") is None
    assert price("$300", "It cost $300 CAD.") == (300, "CAD", None)
    assert price("$300", "It cost $300. Others cost over $300.") == (300, "USD", None)
    assert price("$300", "It cost three hundred dollars.") == (300, "USD", None)


def test_a_corrected_text_is_read_as_it_was_typed():
    record = book(price="£350")
    record["objects"][0]["properties"]["price"]["mention"] = 0
    record |= {"text": "over £300", "mentions": [{"start": 5, "end": 9, "label": "MONEY"}]}
    assert parsed(record) == {"price": (350, "GBP", None)}


@pytest.mark.parametrize("code", ["RMB", "XYZ"])
def test_a_schema_file_with_an_unknown_currency_is_refused(tmp_path, code):
    (tmp_path / "schema.yml").write_text(f"objects:\n  Book: {{mentions: [BOOK]}}\ncurrency: {code}\n")
    with pytest.raises(OonpError, match=f"line 3: currency: '{code}' is not a code of ISO 4217"):
        Schema.from_file(tmp_path / "schema.yml")


def test_an_object_takes_the_id_of_its_mentions():
    mentions = [{"start": 0, "end": 1, "label": "BOOK", "kb_id": "Q1"}]
    record = {"text": "x", "mentions": mentions, "objects": [{"id": "b", "type": "Book", "mentions": [0]}]}
    add_values(record, None)
    assert (record["objects"][0]["kb_id"], record["version"]) == ("Q1", 3)


def test_a_missing_library_is_named_before_any_value_needs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pint", None)
    require_libraries(Schema.from_dict({"objects": {"Book": {"mentions": ["BOOK"]}}}))
    with pytest.raises(OonpError, match=r"needs pint.*\[values\]"):
        require_libraries(Schema.from_dict(SCHEMA))


def test_what_stays_empty_is_counted():
    counts = ValueCounts(Schema.from_dict(SCHEMA))
    for record in (book(price="$5"), book(price="$6", sold="2020"), book(price="£7"), book(price="a lot")):
        parsed(record)
        counts.add(record)
    assert counts.lines() == [
        "Book.price: 2 of 4 values have no currency, such as '$5'. Set 'currency' in the schema if they share one.",
        "Book.price: 1 of 4 values have no number, such as 'a lot'.",
    ]


def test_the_example_of_an_empty_value_shows_the_words_beside_it():
    record = book(price="£5") | {"text": "It cost over £5.", "mentions": [{"start": 13, "end": 15, "label": "MONEY"}]}
    record["objects"][0]["properties"]["price"]["mention"] = 0
    counts = ValueCounts(Schema.from_dict(SCHEMA))
    assert parsed(record) == {}
    counts.add(record)
    assert counts.lines() == ["Book.price: 1 of 1 values have no number, such as '£5' in 'It cost over £5.'."]
