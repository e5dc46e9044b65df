"""Apply a schema's `parse` keys to a record."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache, partial
from importlib.util import find_spec
from typing import Any

from ..extras import import_extra
from ..ontology.elements import Parsed
from ..ontology.records import Property, Record, Value
from ..ontology.records.derived import deriving, entries_of, final_entry
from ..ontology.records.mentions import mention_text, shared_kb_id
from ..ontology.records.versions import FORMAT_VERSION, PARSED_KEYS
from ..ontology.schema import PropertySpec, Schema
from ..text.keys import same_value
from ..text.search import TextSearch
from ..validation import find_name
from .texts import parse_at, parse_value

_LIBRARIES = ("babel", "cn2an", "dateparser", "number_parser", "pint")


def parses_values(schema: Schema) -> bool:
    return any(prop.parse for spec in schema.objects.values() for prop in spec.properties.values())


def require_libraries(schema: Schema) -> None:
    """Fail now, and not on each document, if the schema parses values and the extra for that is missing."""
    if parses_values(schema):
        for name in _LIBRARIES:
            if not find_spec(name):
                import_extra(name, extra="values")


def add_values(record: dict[str, Any], schema: Schema | None) -> None:
    """Give a record's dict its parsed values, and each object the `kb_id` of its mentions. Corrections are kept."""
    for obj in record.get("objects") or ():
        ids = (record["mentions"][index].get("kb_id") for index in obj.get("mentions") or ())
        if kb_id := obj.get("kb_id") or shared_kb_id(ids):
            obj["kb_id"] = kb_id
    if schema:
        _parse_properties(record, schema)
    record["version"] = FORMAT_VERSION


def parsing_options(schema: Schema, meta: Any) -> dict[str, Any]:
    """The options of `parse_value` for a record with this `meta`."""
    specs = (prop for spec in schema.objects.values() for prop in spec.properties.values())
    today = _date_of(meta, schema) if any(spec.parse == "date" for spec in specs) else None
    return {key: getattr(schema, key) for key in ("currency", "date_order", "decimal_mark")} | {"today": today}


def _parse_properties(record: dict[str, Any], schema: Schema) -> None:
    options = parsing_options(schema, record.get("meta"))
    properties = list(properties_to_parse(record, schema))
    # The value at the end of a history is written twice. It is parsed once, so that the two cannot differ.
    twins = [(prop, last) for *_, prop in _with_parse(record, schema) if (last := final_entry(prop))]
    with deriving(record, [*(prop for *_, prop in properties), *(prop for prop, _ in twins)]):
        for prop, last in twins:
            if not _parsed_parts(last):
                last |= _parsed_parts(prop)  # a correction of either counts for both
        for _, spec, text, prop in properties:
            parsed = _parse_property(record, prop, text, spec, **options)
            if prop.get("number", parsed.number) == parsed.number:  # a corrected number may be in another unit
                prop |= {key: part for key, part in zip(PARSED_KEYS, parsed) if part is not None and key not in prop}
        for prop, last in twins:
            prop |= _parsed_parts(last)


def _parsed_parts(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {key: entry[key] for key in PARSED_KEYS if key in entry}


def properties_to_parse(
    record: Mapping[str, Any], schema: Schema
) -> Iterator[tuple[str, PropertySpec, str, dict[str, Any]]]:
    """For each value of a property that has `parse`, yield its name as Class.property, its spec, text and dict.

    If a property has a history, its values are the entries of that.
    """
    for name, spec, prop in _with_parse(record, schema):
        for entry in prop.get("history") or entries_of(prop):
            if text := text_of(record, entry):
                yield name, spec, text, entry


def _with_parse(record: Mapping[str, Any], schema: Schema) -> Iterator[tuple[str, PropertySpec, dict[str, Any]]]:
    for obj in record.get("objects") or ():
        type = find_name(obj["type"], schema.objects)
        specs = schema.objects[type].properties if type else {}
        for written, prop in (obj.get("properties") or {}).items():
            if (name := find_name(written, specs)) and specs[name].parse:
                yield f"{type}.{name}", specs[name], prop


def read_value(record: Record, entry: Value, spec: PropertySpec | None, options: Mapping[str, Any]) -> Parsed:
    """What one value comes to: the parts that it has, and with `parse` the others too. A cell is read on its own."""
    own = Parsed(entry.number, entry.unit, entry.date)
    if not spec or not spec.parse or own.number is not None or own.date or not (text := record.value_of(entry)):
        return own
    if entry.mention is not None and same_value(text, record.value_of(Property(mention=entry.mention))):
        mention = (record.mentions or [])[entry.mention]
        parsed = parse_at(record.text, mention.start, mention.end, text, spec.parse, changes=spec.changes, **options)
    else:
        parsed = parse_value(text, spec.parse, **options)
    return parsed if parsed.number is None else parsed._replace(unit=own.unit or parsed.unit)


def text_of(record: Mapping[str, Any], entry: Mapping[str, Any]) -> str | None:
    return entry["value"] if "value" in entry else _mention_text(record, entry)


def _mention_text(record: Mapping[str, Any], prop: Mapping[str, Any]) -> str | None:
    if "mention" not in prop:
        return None
    mention = record["mentions"][prop["mention"]]
    fragments = ((part["start"], part["end"]) for part in mention.get("fragments") or ())
    return mention_text(record["text"], mention["start"], mention["end"], fragments)


def _parse_property(
    record: Mapping[str, Any], prop: Mapping[str, Any], text: str, spec: PropertySpec, **options: Any
) -> Parsed:
    """Read a property where it stands in the document, since the words beside it may change its meaning."""
    document, kind = record["text"], str(spec.parse)
    read_at = partial(parse_at, document, text=text, kind=kind, changes=spec.changes, **options)
    if "mention" in prop:
        mention = record["mentions"][prop["mention"]]
        if same_value(text, _mention_text(record, prop)):
            return read_at(start=mention["start"], end=mention["end"])
        return parse_value(text, kind, **options)  # somebody has corrected the text, and it stands as they wrote it
    # A value without a mention may come from any place that has its text.
    alone = parse_value(text, kind, **options)
    readings = {read_at(start=start, end=end) for start, end in _search(document).find(text)}
    if not readings or alone in readings:
        return alone
    return readings.pop() if len(readings) == 1 else Parsed()


@lru_cache(maxsize=1)
def _search(document: str) -> TextSearch:
    return TextSearch(document)


def _date_of(meta: Any, schema: Schema) -> date | None:
    """The day in the record's `meta`, under `date`. Where that is a field to be filled, `meta` may hold the answer."""
    if any(spec.document and find_name("date", spec.properties) for spec in schema.objects.values()):
        return None
    if not isinstance(meta, Mapping) or not (key := find_name("date", list(map(str, meta)))):
        return None
    found = parse_value(str(meta[key]), "date", date_order=schema.date_order).date
    return date.fromisoformat(found) if found and found.count("-") == 2 else None
