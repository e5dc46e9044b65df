"""A record in a form whose text can be changed."""

from typing import Any

from ...ontology.records import Property, Record
from ...ontology.records.joining import entries
from ...text.keys import same_value


def editable(record: Record) -> dict[str, Any]:
    """Its dict, without the strings that only repeat the text. A category's value beside its mention stays."""
    data = record.to_dict()
    for entry in entries(data):
        entry.pop("text", None)
        if "mention" in entry and same_value(entry.get("value"), record.value_of(Property(mention=entry["mention"]))):
            del entry["value"]
    return data
