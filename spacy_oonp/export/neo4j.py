"""A folder of CSV files for `neo4j-admin database import`.

Apostrophes before formulas would end up in the graph. So a file with a formula that could do harm is compressed.
The importer recognises gzip by its first bytes, whatever the file's name, and a spreadsheet cannot run it.
"""

import gzip
import io
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from ..errors import OonpWarning
from .formulas import formula_starts
from .nodes import flat_objects, with_lists_as_json
from .tables import COLUMNS, Row, Tables, percent_encode

_TYPES = {str: "string", int: "long", float: "double"}
# The prefix keeps these labels apart from a user's classes, which may well include Document and Property.
_LABELS = {
    "documents": "OonpDocument",
    "objects": "OonpObject",
    "mentions": "OonpMention",
    "properties": "OonpProperty",
    "entities": "OonpEntity",
    "property_history": "OonpHistoryEntry",
}
# The file, table, column and type of each relationship. Those of histories have a file of their own, so an import may
# leave them out, and types of their own, so no query takes a past value for a present one.
_STRUCTURE = [
    ("structure", "objects", "document_id", "IN_DOCUMENT"),
    ("structure", "mentions", "document_id", "IN_DOCUMENT"),
    ("structure", "mentions", "object_id", "REFERS_TO"),
    ("structure", "properties", "object_id", "PROPERTY_OF"),
    ("structure", "properties", "mention_id", "COPIED_FROM"),
    ("history_structure", "property_history", "object_id", "HISTORY_OF"),
    ("history_structure", "property_history", "mention_id", "ENTRY_COPIED_FROM"),
]
_EVIDENCE = {"evidence": "evidence:string[]"}
# `flat_objects` gives no property these names.
_KEY, _LABEL = "property_:ID", "property_:LABEL"
_ENDS = {"source_id": ":START_ID", "target_id": ":END_ID"}


def write(documents: Iterable[Tables], folder: Path, *, escape_formulas: bool) -> None:
    headers = {table: _node_header(table) for table in _LABELS}
    headers["links"] = _typed("links") | _ENDS | {"type": ":TYPE"} | _EVIDENCE
    headers["property_history"] |= _EVIDENCE
    headers["structure"] = headers["identity"] = headers["history_structure"] = _ENDS | {"type": ":TYPE"}
    compressed = set()
    with ExitStack() as stack:
        # An object's columns are known only after the last document, so rows wait on disk for their header.
        spools = {name: stack.enter_context(TemporaryFile("w+", encoding="utf-8", dir=folder)) for name in headers}
        for tables in documents:
            for name, row in _rows(tables):
                spools[name].write(json.dumps(row) + "\n")
                for column, value in row.items():
                    if escape_formulas and _could_run(value):
                        compressed.add(name)
                    if column not in headers[name]:
                        type_name = _TYPES.get(type(value), "string")
                        headers[name][column] = f"{percent_encode(column, ':(){}[]')}:{type_name}"
        for name, header in headers.items():
            spools[name].seek(0)
            with _open(folder / f"{name}.csv", compress=name in compressed) as file:
                _write_line(file, header.values())
                for line in spools[name]:
                    _write_line(file, map(json.loads(line).get, header))
    if compressed:
        files = ", ".join(f"{name}.csv" for name in sorted(compressed))
        message = f"A spreadsheet could run text in {files} as a formula, so that is written as gzip. Neo4j reads it."
        warnings.warn(message, OonpWarning, stacklevel=1)


def _could_run(value: Any) -> bool:
    """Whether a cell could start a formula that calls a function, with "(", or another program, with "|"."""
    starts = formula_starts(value) if isinstance(value, str) else []
    return bool(starts and re.search("[(（|]", value[starts[0] :]))


@contextmanager
def _open(path: Path, *, compress: bool) -> Iterator[TextIO]:
    # With no time in its header, the same records always give the same file.
    binary = gzip.GzipFile(path, "wb", mtime=0) if compress else path.open("wb")
    with io.TextIOWrapper(binary, encoding="utf-8", newline="") as file:
        yield file


def _typed(table: str) -> dict[str, str]:
    return {column: f"{column}:{_TYPES[type]}" for column, type in COLUMNS[table].items()}


def _node_header(table: str) -> dict[str, str]:
    return {_KEY: ":ID", _LABEL: ":LABEL"} | _typed(table)


def _rows(tables: Tables) -> Iterator[tuple[str, Row]]:
    evidence = _evidence(tables)
    for table, label in _LABELS.items():
        for row in map(with_lists_as_json, flat_objects(tables)) if table == "objects" else tables[table]:
            labels = f"{label};{percent_encode(row['type'], ';')}" if table == "objects" else label
            more = {"evidence": evidence.get(row["id"])} if table == "property_history" else {}
            yield table, row | more | {_KEY: _key(table, row["id"]), _LABEL: labels}
    for row in tables["links"]:
        yield "links", row | {"evidence": evidence.get(row["id"])}
    for file, table, column, type in _STRUCTURE:
        for row in tables[table]:
            if row[column] is not None:
                target = _key("documents", row[column]) if column == "document_id" else row[column]
                yield file, {"source_id": row["id"], "target_id": target, "type": type}
    # These have a file of their own, so an import that leaves out the entities finds no dangling relationship.
    for row in tables["objects"]:
        if row["kb_id"] is not None:
            yield "identity", {"source_id": row["id"], "target_id": _key("entities", row["kb_id"]), "type": "IS_ENTITY"}


def _evidence(tables: Tables) -> dict[str, str]:
    """By the id of a link or of an entry of a history, its mentions' ids as the importer reads an array."""
    mentions = defaultdict(list)
    for table, column in (("evidence", "link_id"), ("history_evidence", "history_id")):
        for row in tables[table]:
            mentions[row[column]].append(row["mention_id"])
    return {id: ";".join(own) for id, own in mentions.items()}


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
