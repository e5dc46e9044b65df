"""Draft the schema of a table that has one row a document."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ...errors import OonpError, OonpWarning
from ...ontology.records import Record
from ...ontology.records.draft import FEW, MAX_CATEGORIES, draft_schema
from ...ontology.schema import Schema
from ...ontology.schema.specs import MAX_NAME_LENGTH
from ...text.keys import name_key
from ...text.search import TextSearch
from ...values import require_libraries
from ...weak_labels.counting import likely_date_order
from .parse_kinds import Value, draft_date_order, draft_parse, is_among_numbers, sample
from .rows import TableDocument

DOCUMENT = "Document"  # A weak record does not say which of its classes is a document class, so this name does.
# A long text has "no" and "1" somewhere, whatever the answer is.
_ANSWERS = {"yes", "no", "y", "n", "true", "false", "0", "1", "是", "否"}


def schema_of_texts(documents: Sequence[TableDocument]) -> Schema:
    """Every column as a text field. This is enough to make the records, from which the rest is drafted."""
    many: dict[str, bool] = defaultdict(bool)
    for column, fillers in (item for document in documents for row in document.rows for item in row.cells.items()):
        many[column] |= len(fillers) > 1
    return _schema({column: _text_field(column) | {"many": is_many} for column, is_many in many.items()})


def draft_with_fields(records: Iterable[Record]) -> Schema:
    """As `draft_schema`, but the records of a table with one row a document get that table's schema."""
    records = list(records)
    labelled = [record for record in records if record.objects is not None]
    if labelled and all(map(_has_only_fields, labelled)):
        return _draft_fields(labelled)
    return draft_schema(records)


def _has_only_fields(record: Record) -> bool:
    is_one = [(obj.type, obj.is_weak) for obj in record.objects or ()] == [(DOCUMENT, True)]
    return is_one and not record.mentions and not record.links


def _draft_fields(records: Sequence[Record]) -> Schema:
    columns: dict[str, list[Value]] = defaultdict(list)
    spellings: dict[str, str] = {}
    many, changing = set(), set()
    for record in records:
        for written, prop in (item for obj in record.objects or () for item in (obj.properties or {}).items()):
            name = spellings.setdefault(name_key(written), written)
            texts = map(record.value_of, prop.history or prop.entries)
            columns[name] += [Value(text, record.text) for text in texts if text and text.strip()]
            if prop.history is not None:
                changing.add(name)
            if prop.values is not None:
                many.add(name)
    can_parse = _can_parse(value for values in columns.values() for value in values)
    fields = {
        name: _field(name, values, can_parse) | {"many": name in many, "changes": name in changing}
        for name, values in columns.items()
    }
    dates = [value.written for name, field in fields.items() if field.get("parse") == "date" for value in columns[name]]
    schema = _schema(fields, date_order=draft_date_order(dates))
    schema.date_order = schema.date_order or likely_date_order(records, schema)
    return schema


def _field(name: str, values: Sequence[Value], can_parse: bool) -> dict[str, Any]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for value in values:
        spellings[name_key(value.written)][value.written] += 1
    different = [spellings[key].most_common(1)[0][0] for key in sorted(spellings)]
    category = {"type": "category", "values": different}
    if spellings and spellings.keys() <= _ANSWERS:
        return category
    parse = draft_parse(values) if can_parse else None
    is_few = 0 < len(different) <= min(MAX_CATEGORIES, max(len(values) // 2, FEW))
    if is_few and parse in (None, "number") and max(map(len, different)) <= MAX_NAME_LENGTH:
        found = [_is_in_text(value, parse) for value in sample(values)]
        if 2 * sum(found) < len(found):
            return category
    return _text_field(name) | {"parse": parse}


def _is_in_text(value: Value, parse: str | None) -> bool:
    return is_among_numbers(value) if parse else bool(TextSearch(value.text).find(value.written))


def _can_parse(values: Iterable[Value]) -> bool:
    try:
        require_libraries(_schema({"trial": _text_field("trial") | {"parse": "number"}}))
    except OonpError as error:
        if any(character.isdigit() for value in values for character in value.written):
            message = f"The draft has no `parse`, so dates and numbers must be spelled as in their texts. {error}"
            warnings.warn(message, OonpWarning, stacklevel=1)
        return False
    return True


def _text_field(name: str) -> dict[str, Any]:
    return {"type": "text", "from": [f"{DOCUMENT}.{name}"]}


def _schema(fields: dict[str, Any], **settings: Any) -> Schema:
    return Schema.from_dict({"objects": {DOCUMENT: {"document": True, "properties": fields}}, **settings})
