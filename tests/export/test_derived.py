import pytest

from spacy_oonp import Record, to_tables
from spacy_oonp.ontology.records.derived import deriving


def parse(record, **parts):
    """Stands in for the parsers, after the record has been through a file."""
    record = Record.from_dict(record).to_dict()
    price = record["objects"][0]["properties"]["price"]
    with deriving(record, [price]):
        price |= parts | price
    return record, price


def priced(**parts):
    return {"text": "x", "objects": [{"id": "i", "type": "Item", "properties": {"price": {"value": "$3"} | parts}}]}


def test_what_was_derived_is_derived_again():
    record, _ = parse(priced(), number=3, unit="USD")
    assert to_tables([record])["documents"][0]["extra"] is None
    record, price = parse(record, number=3, unit="CAD")
    assert price == {"value": "$3", "number": 3, "unit": "CAD"}
    assert parse(record)[0] == priced()


@pytest.mark.parametrize("correction", [{"unit": "AUD"}, {"number": 4}])
def test_a_correction_stays(correction):
    record, price = parse(priced(), number=3, unit="USD")
    price |= correction
    for _ in range(2):
        record, again = parse(record, number=3, unit="CAD")
        assert again == price


def test_a_part_that_a_person_gave_stays_beside_a_derived_one():
    record, _ = parse(priced(unit="AUD"), number=3, unit="USD")
    assert parse(record, number=30, unit="CAD")[1] == {"value": "$3", "unit": "AUD", "number": 30}
