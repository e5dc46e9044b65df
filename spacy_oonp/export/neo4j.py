"""A folder of CSV files for `neo4j-admin database import`. No spreadsheet opens them, so formulas are not escaped."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from .tables import COLUMNS, Row, Tables, flat_objects, percent_encode

_TYPES = {str: "string", int: "long", float: "double"}
# The prefix keeps them apart from a user's classes, among which Document and Property are likely.
_LABELS = {
    "documents": "OonpDocument",
    "objects": "OonpObject",
    "mentions": "OonpMention",
    "properties": "OonpProperty",
    "entities": "OonpEntity",
}
_STRUCTURE = [
    ("objects", "document_id", "IN_DOCUMENT"),
    ("mentions", "document_id", "IN_DOCUMENT"),
    ("mentions", "object_id", "REFERS_TO"),
    ("properties", "object_id", "PROPERTY_OF"),
    ("properties", "mention_id", "COPIED_FROM"),
]
# `flat_objects` gives no property these names.
_KEY, _LABEL = "property_:ID", "property_:LABEL"
_ENDS = {"source_id": ":START_ID", "target_id": ":END_ID"}


def write(documents: Iterable[Tables], folder: Path) -> None:
    headers = {table: _node_header(table) for table in _LABELS}
    headers["links"] = _typed("links") | _ENDS | {"type": ":TYPE", "evidence": "evidence:string[]"}
    headers["structure"] = headers["identity"] = _ENDS | {"type": ":TYPE"}
    with ExitStack() as stack:
        # An object's columns are known only after the last document, so rows wait on disk for their header.
        spools = {name: stack.enter_context(TemporaryFile("w+", encoding="utf-8", dir=folder)) for name in headers}
        for tables in documents:
            for name, row in _rows(tables):
                spools[name].write(json.dumps(row) + "\n")
                for column, value in row.items():
                    if column not in headers[name]:
                        headers[name][column] = (
                            f"{percent_encode(column, ':(){}[]')}:{_TYPES.get(type(value), 'string')}"
                        )
        for name, header in headers.items():
            spools[name].seek(0)
            with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                _write_line(file, header.values())
                for line in spools[name]:
                    _write_line(file, map(json.loads(line).get, header))


def _typed(table: str) -> dict[str, str]:
    return {column: f"{column}:{_TYPES[type]}" for column, type in COLUMNS[table].items()}


def _node_header(table: str) -> dict[str, str]:
    return {_KEY: ":ID", _LABEL: ":LABEL"} | _typed(table)


def _rows(tables: Tables) -> Iterator[tuple[str, Row]]:
    for table, label in _LABELS.items():
        for row in flat_objects(tables) if table == "objects" else tables[table]:
            labels = f"{label};{percent_encode(row['type'], ';')}" if table == "objects" else label
            yield table, row | {_KEY: _key(table, row["id"]), _LABEL: labels}
    evidence = defaultdict(list)
    for row in tables["evidence"]:
        evidence[row["link_id"]].append(row["mention_id"])
    for row in tables["links"]:
        yield "links", row | {"evidence": ";".join(evidence[row["id"]]) or None}
    for table, column, type in _STRUCTURE:
        for row in tables[table]:
            if row[column] is not None:
                target = _key("documents", row[column]) if column == "document_id" else row[column]
                yield "structure", {"source_id": row["id"], "target_id": target, "type": type}
    # In a file of their own, so that a command which leaves out the entities finds no dangling relationship.
    for row in tables["objects"]:
        if row["kb_id"] is not None:
            yield "identity", {"source_id": row["id"], "target_id": _key("entities", row["kb_id"]), "type": "IS_ENTITY"}


def _key(table: str, id: str) -> str:
    """All nodes share one id space, where a document called "a#p1" must differ from the object p1 of "a"."""
    suffix = {"documents": "#/", "entities": "#/entity"}.get(table)
    return percent_encode(id, "#") + suffix if suffix else id


def _write_line(file: TextIO, values: Iterable[Any]) -> None:
    file.write(",".join(map(_field, values)) + "\n")


def _field(value: Any) -> str:
    """Neo4j takes an empty field for no value, and "" for the empty string. Python 3.11's csv cannot write both."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else str(value)
