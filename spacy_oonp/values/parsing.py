"""Apply a schema's `parse` keys to a record."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from ..errors import OonpError
from ..extras import import_extra
from ..ontology.elements import Parsed, read_objects
from ..ontology.records.mentions import shared_kb_id
from ..ontology.records.versions import FORMAT_VERSION, PARSED_KEYS
from ..ontology.schema import Schema
from ..validation import find_name, unknown
from .dates import parse_date
from .money import parse_money
from .numbers import parse_number
from .quantities import parse_quantity
from .spelling import spellings

_KINDS = ("number", "money", "quantity", "date")
_LIBRARIES = ("babel", "cn2an", "dateparser", "number_parser", "pint")


@lru_cache(maxsize=4096)
def parse_value(
    text: str,
    kind: str,
    *,
    currency: str | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    today: date | None = None,
) -> Parsed:
    """Read a text as a "number", "money", a "quantity" or a "date". The options are those of a schema."""
    if kind not in _KINDS:
        raise OonpError(unknown("kind of value", kind, _KINDS))
    for spelling in spellings(text):
        if kind == "date":
            parsed = Parsed(date=parse_date(spelling, order=date_order, today=today))
        elif kind == "money":
            parsed = parse_money(spelling, currency=currency, decimal_mark=decimal_mark)
        else:
            parsed = (parse_number if kind == "number" else parse_quantity)(spelling, decimal_mark=decimal_mark)
        if parsed != Parsed():
            return parsed
    return Parsed()


def parses_values(schema: Schema) -> bool:
    return any(prop.parse for spec in schema.objects.values() for prop in spec.properties.values())


def require_libraries(schema: Schema) -> None:
    """Fail now, and not on each document, if the schema parses values and the extra for that is missing."""
    if parses_values(schema):
        for name in _LIBRARIES:
            if not find_spec(name):
                import_extra(name, extra="values")


def add_values(record: dict[str, Any], schema: Schema | None) -> None:
    """Give a record's dict the parsed values that it lacks, and each object the `kb_id` of its mentions."""
    for obj in record.get("objects") or ():
        ids = (record["mentions"][index].get("kb_id") for index in obj.get("mentions") or ())
        if kb_id := obj.get("kb_id") or shared_kb_id(ids):
            obj["kb_id"] = kb_id
    if schema:
        settings = {"currency": schema.currency, "date_order": schema.date_order, "decimal_mark": schema.decimal_mark}
        for _, kind, text, prop in properties_to_parse(record, schema):
            today = _date_of(record, schema) if kind == "date" else None
            parsed = parse_value(text, kind, today=today, **settings)
            if prop.get("number", parsed.number) == parsed.number:  # a corrected number may be in another unit
                prop |= {key: part for key, part in zip(PARSED_KEYS, parsed) if part is not None and key not in prop}
    record["version"] = FORMAT_VERSION


def properties_to_parse(record: Mapping[str, Any], schema: Schema) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    """Of each property that has `parse` and a text: its name as Class.property, its kind, its text and its dict."""
    objects = None
    for obj in record.get("objects") or ():
        type = find_name(obj["type"], schema.objects)
        specs = schema.objects[type].properties if type else {}
        for written, prop in (obj.get("properties") or {}).items():
            if (name := find_name(written, specs)) and (kind := specs[name].parse):
                objects = objects or read_objects(record)
                if text := objects[obj["id"]][written]:
                    yield f"{type}.{name}", kind, text, prop


def _date_of(record: Mapping[str, Any], schema: Schema) -> date | None:
    """The day in the record's `meta`, under `date`."""
    meta = record.get("meta")
    if not isinstance(meta, Mapping) or not (key := find_name("date", list(map(str, meta)))):
        return None
    found = parse_value(str(meta[key]), "date", date_order=schema.date_order).date
    return date.fromisoformat(found) if found and found.count("-") == 2 else None
