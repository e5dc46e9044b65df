"""What each object is called in an export."""

from ..convert.event_tables.layout import NAME
from ..ontology.elements import read_objects
from ..ontology.records import ObjectRecord, Record
from ..ontology.records.triggers import passage_classes, trigger_words
from ..text.keys import name_key


def object_labels(record: Record) -> dict[str, str]:
    """By object id, each on one line."""
    labels = {id: str(obj) for id, obj in read_objects(record.to_dict()).items()}
    labels |= {obj.id: _from_values(record, obj) for obj in record.objects or () if obj.is_unplaced}
    if record.event_spans:
        labels |= trigger_words(record, passage_classes([record]))
    return {id: " ".join(label.split()) or label for id, label in labels.items()}


def _from_values(record: Record, obj: ObjectRecord) -> str:
    """An object without a mention is called by its first value that does not change, or else by its id."""
    fixed = [(name, prop) for name, prop in (obj.properties or {}).items() if prop.history is None]
    if obj.given:  # The labels of weak gold stay as stored exports have them.
        fixed.sort(key=lambda item: name_key(item[0]) != NAME)
    return next((value for _, prop in fixed for value in record.values_of(prop) if value), obj.id)
