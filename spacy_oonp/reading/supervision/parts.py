"""A training record may be a part of a longer one."""

from ...ontology.records import Record

WHOLE_LENGTH = "oonp_whole_length"  # the key of such a record; it holds the length of the whole text


def whole_length(record: Record) -> int:
    return (record.model_extra or {}).get(WHOLE_LENGTH, len(record.text))
