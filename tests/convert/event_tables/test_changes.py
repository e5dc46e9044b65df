"""A table gives a property that changes only its value at the end."""

from spacy_oonp import Ontology
from tests.convert.event_tables.test_fields import table, with_schema

SCHEMA = """
objects:
  Visit: {event: true}
  Drug: {mentions: [DRUG], properties: {name: {type: text}, dose: {type: text, from: [DOSE], changes: true}}}
links:
  drug: {source: Drug, target: Visit}
"""


def test_rows_with_other_values_are_one_object_whose_value_is_unknown(tmp_path):
    rows = [("a", "X 5 mg, X 9 mg, Y 2 mg.", *cells) for cells in [("X", "5 mg"), ("X", "9 mg"), ("Y", "2 mg")]]
    output, (record,) = with_schema(tmp_path, table(("id", "text", "drug", "drug.dose"), *rows), schema=SCHEMA)
    drugs = Ontology.from_dict(record).objects("Drug")
    assert [drug.properties for drug in drugs] == [{"name": "X"}, {"name": "Y", "dose": "2 mg"}]
    assert "dose: 5 mg; 9 mg" in output and not record.has_histories
