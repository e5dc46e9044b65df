"""A located record is an annotated one that was made from a weak one. These keys say what is still unknown."""

from ...ontology.records import Record

LOCATED = "oonp_located"  # the key of such a record; it lists the classes of the objects that were not found
UNFOUND = "oonp_unfound"  # another key: the labels of values that it has, or may have, at places that nobody knows


def is_located(record: Record) -> bool:
    return LOCATED in (record.model_extra or ())
