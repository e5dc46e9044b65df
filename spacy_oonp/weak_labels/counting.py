"""How many of the weak records' values can be parsed, and found in their texts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import get_args

from ..evaluation.matching import has_only_values
from ..evaluation.weak_records import spec_of
from ..ontology.elements import Parsed
from ..ontology.records import Property, Record
from ..ontology.schema import PropertySpec, Schema
from ..ontology.schema.specs import DateOrder
from ..values.search import ValueSearch

_PLAIN_TEXT = PropertySpec(type="text")
_DATE_IN_DIGITS = re.compile(r"\d[-/.] ?\d\d?[-/.] ?\d")


@dataclass
class Column:
    found: int = 0
    missing: list[str] = field(default_factory=list)  # each value, after the file and line of its record
    unparsed: list[str] = field(default_factory=list)  # the same for those that `parse` cannot read, found or not


def count_found(records: Mapping[str, Record], schema: Schema | None) -> dict[str, Column]:
    """The counts for each column, named as in a table of events.

    A participant's first text property is counted under its role, and any other under "role.property".
    """
    columns: dict[str, Column] = defaultdict(Column)
    for where, record in records.items():
        if not (cells := list(_cells(record, schema))):
            continue
        search = ValueSearch(record.text, schema or Schema(objects={}), meta=record.meta)
        for name, spec, cell in cells:
            column, named = columns[name], f"{where}: {cell.value!r}"
            if spec.parse and all(search.parse(value, spec) == Parsed() for value in cell.spellings):
                column.unparsed.append(named)
            if any(search.find(value, spec) for value in cell.spellings):
                column.found += 1
            elif spec.parse and any(map(search.find_words, cell.spellings)):
                column.missing.append(f"{named} is there only as a bound, a rate, or a part of another value")
            else:
                column.missing.append(named)
    return dict(sorted(columns.items()))


def likely_date_order(records: Iterable[Record], schema: Schema) -> DateOrder | None:
    """For a schema without `date_order`, the one with which more of the dates are found than with any other."""
    if schema.date_order:
        return None
    found: dict[DateOrder | None, int] = dict.fromkeys([None, *get_args(DateOrder)], 0)
    for record in records:
        dates = [(spec, cell) for _, spec, cell in _cells(record, schema) if spec.parse == "date"]
        if not dates or not _DATE_IN_DIGITS.search(record.text):
            continue
        for order in found:
            search = ValueSearch(record.text, schema.model_copy(update={"date_order": order}), meta=record.meta)
            found[order] += sum(any(search.find(value, spec) for value in cell.spellings) for spec, cell in dates)
    best = [order for order, count in found.items() if count == max(found.values())]
    return best[0] if len(best) == 1 else None


def _cells(record: Record, schema: Schema | None) -> Iterator[tuple[str, PropertySpec, Property]]:
    """Each text value of the record's weak objects, with the name of its column."""
    roles: dict[str, dict[str, None]] = defaultdict(dict)
    for link in record.links or ():
        roles[link.source][link.type] = roles[link.target][link.type] = None
    for obj in (obj for obj in record.objects or () if has_only_values(record, obj) and not record.never_mentions(obj)):
        declared = schema.objects.get(obj.type) if schema else None
        is_role = roles[obj.id] and not obj.document and not (declared and (declared.event or declared.document))
        specs = ((name, spec_of(schema, obj, name) or _PLAIN_TEXT) for name in obj.properties or ())
        for position, (name, spec) in enumerate(pair for pair in specs if pair[1].type == "text"):
            for owner in roles[obj.id] if is_role else [obj.type]:
                column = owner if is_role and not position else f"{owner}.{name}"
                yield from ((column, spec, cell) for cell in (obj.properties or {})[name].entries if cell.spellings)
