"""Parse a value in a record whose text shows its span in square brackets."""

from spacy_oonp import Ontology, Schema
from spacy_oonp.values import add_values


def parse_marked(marked, kind, changes=False, **settings):
    """The record is dated 15 March 2020."""
    prop = {"type": "text", "from": ["VALUE"], "parse": kind, "changes": changes}
    schema = Schema.from_dict({"objects": {"Item": {"mentions": ["ITEM"], "properties": {"value": prop}}}, **settings})
    record = {
        "text": marked.replace("[", "").replace("]", ""),
        "meta": {"date": "2020-03-15"},
        "mentions": [{"start": marked.index("["), "end": marked.index("]") - 1, "label": "VALUE"}],
        "objects": [{"id": "i", "type": "Item", "properties": {"value": {"mention": 0}}}],
    }
    add_values(record, schema)
    return Ontology.from_dict(record).object("i").parsed.get("value")
