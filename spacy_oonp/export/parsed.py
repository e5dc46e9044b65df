"""Parse values on the way out, so that records need not be read again when a schema gains `parse`."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import OonpWarning
from ..ontology.records import Record
from ..ontology.records.conformance import violations
from ..ontology.records.derived import MatchedRecord
from ..ontology.schema import Schema
from ..values import ValueCounts, add_values, require_libraries


def with_values(records: Iterable[Any], schema: Schema) -> Iterator[dict[str, Any]]:
    """Copies of the records, spelled as in the schema. Warns of what stays empty, and of what the schema forbids."""
    require_libraries(schema)
    counts, misfits, example = ValueCounts(schema), 0, ""
    for position, data in enumerate(records, 1):
        record = Record.from_dict(data, f"record {position}")
        record = record.model_copy(deep=True) if record is data else record
        if faults := list(violations(record, schema)):
            misfits, example = misfits + 1, example or f"record {position}: {faults[0]}"
        parsed = record.to_dict()
        add_values(parsed, schema)
        counts.add(parsed)
        yield MatchedRecord(parsed) if isinstance(data, MatchedRecord) else parsed
    messages = [f"{misfits:,} records do not fit the schema, and go out as they are. In {example}"] if misfits else []
    for message in (*messages, *counts.lines()):
        warnings.warn(message, OonpWarning, stacklevel=1)
