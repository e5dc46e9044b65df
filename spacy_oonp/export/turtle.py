"""RDF, as Turtle: a resource for each row, and plain triples for what holds at the end of the text."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..extras import import_extra
from .tables import EXPORT_VERSION, Tables

_PREFIXES = {
    "oonp": f"urn:oonp:export:{EXPORT_VERSION}:",
    "history": f"urn:oonp:export:{EXPORT_VERSION}:history:",
    "class": "urn:oonp:class:",
    "property": "urn:oonp:property:",
    "link": "urn:oonp:link:",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
}
_CLASSES = {
    "documents": "Document",
    "objects": "Object",
    "mentions": "Mention",
    "properties": "Property",
    "links": "Link",
    "entities": "Entity",
    "property_history": "HistoryEntry",
}


def write(documents: Iterable[Tables], path: Path) -> None:
    """rdflib writes only the literals. Its serializer would invent prefixes, and could split a name inside a %XX."""
    rdflib = import_extra("rdflib", extra="rdf")

    def literal(value: Any) -> str:
        # rdflib writes doubles with seven digits, and decimals in full.
        return rdflib.Literal(Decimal(repr(value)) if isinstance(value, float) else value).n3()

    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in _PREFIXES.items())
        for tables in documents:
            for subject, triples in groupby(_triples(tables, literal), key=itemgetter(0)):
                statements = " ;\n    ".join(f"{predicate} {object}" for _, predicate, object in triples)
                file.write(f"\n{subject} {statements} .\n")


def _term(prefix: str, name: str) -> str:
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        return f"{prefix}:{name}"
    return f"<{_PREFIXES[prefix]}{re.sub('[.]$', '%2E', quote(name, safe=''))}>"


def _resource(id: str, table: str = "") -> str:
    if table == "entities":
        return f"<urn:oonp:entity:{quote(id, safe='')}>"
    # Other ids are percent-encoded already, and their one "#" follows the document's part.
    return f"<urn:oonp:document:{quote(id, safe='/' if table == 'documents' else '/#%')}>"


def _triples(tables: Tables, literal: Callable[[Any], str]) -> Iterator[tuple[str, str, str]]:
    for table, name in _CLASSES.items():
        # A history has predicates of its own, or else a query for oonp:value would find past values too.
        prefix = "history" if table == "property_history" else "oonp"
        for row in tables[table]:
            subject = _resource(row["id"], table)
            yield subject, "a", f"oonp:{name}"
            for column, value in row.items():
                if value is None:
                    continue
                if column == "kb_id" and table == "objects":
                    yield subject, "oonp:entity", _resource(value, "entities")
                if column.endswith("_id") and column not in ("local_id", "kb_id"):
                    target = _resource(value, "documents" if column == "document_id" else "")
                    yield subject, f"{prefix}:{column.removesuffix('_id')}", target
                else:
                    yield subject, f"{prefix}:{column}", literal(value)
    for row in tables["evidence"]:
        yield _resource(row["link_id"]), "oonp:evidence", _resource(row["mention_id"])
    for row in tables["history_evidence"]:
        yield _resource(row["history_id"]), "history:evidence", _resource(row["mention_id"])
    for row in tables["objects"]:
        yield _resource(row["id"]), "a", _term("class", row["type"])
        yield _resource(row["id"]), "rdfs:label", literal(row["label"])
    for row in tables["properties"]:
        if row["value"] is not None:
            yield _resource(row["object_id"]), _term("property", row["name"]), literal(row["value"])
    for row in tables["links"]:
        if row["until"] is None:
            yield _resource(row["source_id"]), _term("link", row["type"]), _resource(row["target_id"])
