"""Records as rows. Every export is written from these, so all formats share their ids and names."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..errors import RecordError
from ..ontology.records import Property, Record, Value
from ..ontology.records.derived import MatchedRecord
from ..reading.changing_sentences import ChangingSentences
from .entities import Entities
from .labels import object_labels

# Raise it when a table, column or id changes its meaning: users keep what they export.
EXPORT_VERSION = 1

_VALUE_COLUMNS: dict[str, type] = {
    "id": str,
    "document_id": str,
    "object_id": str,
    "name": str,
    "value": str,
    "mention_id": str,
    "score": float,
    "number": float,
    "unit": str,
    "date": str,
}

Row = dict[str, Any]
Tables = dict[str, list[Row]]

COLUMNS: dict[str, dict[str, type]] = {
    "documents": {"id": str, "text": str, "meta": str, "extra": str},
    "objects": {
        "id": str,
        "document_id": str,
        "local_id": str,
        "type": str,
        "label": str,
        "event": int,
        "score": float,
        "kb_id": str,
        "kb_score": float,
    },
    "mentions": {
        "id": str,
        "document_id": str,
        "object_id": str,
        "kind": str,
        "label": str,
        "text": str,
        "start_char": int,
        "end_char": int,
        "fragments": str,
        "kb_id": str,
    },
    "properties": _VALUE_COLUMNS,
    "links": {
        "id": str,
        "document_id": str,
        "type": str,
        "source_id": str,
        "target_id": str,
        "since": int,
        "until": int,
        "score": float,
    },
    "evidence": {"document_id": str, "link_id": str, "mention_id": str},
    "entities": {"id": str, "type": str, "label": str, "documents": int, "objects": int},
    # Past values are not among the `properties`, where a query would take them for present ones.
    "property_history": _VALUE_COLUMNS | {"since": int, "until": int, "sentence": str},
    "history_evidence": {"document_id": str, "history_id": str, "mention_id": str},
}


class DocumentTables(Tables):
    """The rows of one record."""

    unknown: frozenset[str] = frozenset()  # the tables that are empty because the record lacks their key
    without_history: frozenset[tuple[str, str]] = frozenset()  # the class and name of each property that lacks that key
    is_matched = False  # whether it was just matched with a table of known things


def to_tables(records: Iterable[Any]) -> Tables:
    """The rows of records (or their dicts, or ontologies), by table."""
    return join_tables(with_entities(document_tables(records)))


def with_entities(documents: Iterable[Tables]) -> Iterator[Tables]:
    """Yield the tables of each document, and at the end one more set of tables that holds only the entities."""
    entities = Entities()
    for tables in documents:
        entities.add(tables["objects"])
        yield tables
    yield {name: list(entities.rows.values()) if name == "entities" else [] for name in COLUMNS}


def document_tables(records: Iterable[Any]) -> Iterator[DocumentTables]:
    """Stream the rows of one document at a time."""
    seen: set[str] = set()
    for position, data in enumerate(records, 1):
        record = Record.from_dict(data, f"record {position}")
        id = str(record.id)
        try:
            if record.id is None:  # A position would not do, since the rows of separate calls must not collide.
                id = hashlib.sha256(record.text.encode()).hexdigest()[:12]
                id += f"-{position}" if id in seen else ""
            tables = _rows(record, id)
            json.dumps(tables, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            found = error.object[error.start]
            raise RecordError(f"record {position}: {found!a} is half of a surrogate pair. Remove it.") from None
        if id in seen:
            raise RecordError(f"record {position}: the id {id!r} is used by an earlier record. Give each its own.")
        seen.add(id)
        tables.is_matched = isinstance(data, MatchedRecord)
        yield tables


def join_tables(documents: Iterable[Tables]) -> Tables:
    joined: Tables = {name: [] for name in COLUMNS}
    for tables in documents:
        for name, rows in tables.items():
            joined[name] += rows
    return joined


def in_batches(documents: Iterable[Tables], size: int) -> Iterator[Tables]:
    """The tables of `size` documents at a time."""
    documents = iter(documents)
    while batch := list(islice(documents, size)):
        yield join_tables(batch)


def percent_encode(text: str, characters: str) -> str:
    """Write `characters`, control characters and the percent sign as %XX, and leave the rest readable."""
    return re.sub(f"[\0-\x1f%{re.escape(characters)}]", lambda match: f"%{ord(match[0]):02X}", text)


def is_one_of_many(row: Row) -> bool:
    """Whether a row of `properties` is one value of a list. The id of such a row ends with its position there."""
    return re.search("#property/[^/#]*/[^/#]*/[0-9]+$", row["id"]) is not None


def _json(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)


def _rows(record: Record, document_id: str) -> DocumentTables:
    tables = DocumentTables({name: [] for name in COLUMNS})
    tables.unknown = frozenset(key for key in ("mentions", "objects", "links") if getattr(record, key) is None)
    prefix, sentences = percent_encode(document_id, "#;") + "#", ChangingSentences(record)

    def name(*parts: str | int | None) -> str | None:
        return None if None in parts else prefix + "/".join(percent_encode(str(part), "#;/") for part in parts)

    def add(table: str, **values: Any) -> None:
        tables[table].append({column: values.get(column) for column in COLUMNS[table]} | {"document_id": document_id})

    def add_span(kind: str, i: int, span: Any, owner: str | None, **more: str | None) -> None:
        place = {"text": record.text[span.start : span.end], "start_char": span.start, "end_char": span.end}
        add("mentions", id=name(kind, i), object_id=name(owner), kind=kind, label=span.label, **place, **more)

    def add_value(table: str, id: str | None, owner: str, key: str, prop: Value, **more: Any) -> None:
        ids = {"id": id, "object_id": name(owner), "mention_id": name("mention", prop.mention)}
        parsed = {"number": None if prop.number is None else float(prop.number), "unit": prop.unit}
        add(table, name=key, value=record.value_of(prop), score=prop.score, date=prop.date, **ids, **parsed, **more)

    def add_property(owner: str, key: str, prop: Property) -> None:
        if not prop.values:  # An empty list has one row without a value, as a single value that is null has.
            add_value("properties", name("property", owner, key), owner, key, prop)
        for i, value in enumerate(prop.values or ()):
            add_value("properties", name("property", owner, key, i), owner, key, value)
        for i, entry in enumerate(prop.history or ()):
            id, sentence = name("history", owner, key, i), sentences.ending_at(entry.since)
            add_value(
                "property_history", id, owner, key, entry, since=entry.since, until=entry.until, sentence=sentence
            )
            for index in dict.fromkeys(entry.evidence or ()):
                add("history_evidence", history_id=id, mention_id=name("mention", index))

    meta, extra = _json(record.meta), _json(record.model_extra or None)
    tables["documents"].append({"id": document_id, "text": record.text, "meta": meta, "extra": extra})

    objects, labels = record.objects or [], object_labels(record)
    for obj in objects:
        values = {"type": obj.type, "label": labels[obj.id], "event": obj.event, "score": obj.score}
        add("objects", id=name(obj.id), local_id=obj.id, kb_id=record.kb_id_of(obj), kb_score=obj.kb_score, **values)
        for key, prop in (obj.properties or {}).items():
            add_property(obj.id, key, prop)
    tables.without_history = frozenset(
        (obj.type, key) for obj in objects for key, prop in (obj.properties or {}).items() if prop.history is None
    )

    owners = {index: obj.id for obj in objects for index in obj.mentions or ()}
    for i, mention in enumerate(record.mentions or ()):
        fragments = _json([[part.start, part.end] for part in mention.fragments or ()] or None)
        add_span("mention", i, mention, owners.get(i), fragments=fragments, kb_id=mention.kb_id)
    events = {obj.event: obj.id for obj in objects}
    for i, span in enumerate(record.events()):
        add_span("event_span", i, span, events.get(span.index))

    for i, link in enumerate(record.links or ()):
        ids = {"id": name("link", i), "source_id": name(link.source), "target_id": name(link.target)}
        add("links", type=link.type, since=link.since, until=link.until, score=link.score, **ids)
        for index in dict.fromkeys(link.evidence or ()):
            add("evidence", link_id=ids["id"], mention_id=name("mention", index))
    return tables
