"""Read templates in the JSON form that Du, Rush and Cardie (2021) gave to MUC-4. Each other key of one is a role."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import ConfigDict, Field

from ..annotations.json_items import Item, read_items
from ..annotations.report import ConversionError, Report
from .rows import EventRow, TableDocument

_OR = " / "  # between the types of a template that may have either


class _Template(Item):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, list[list[tuple[str, int] | str]]] = Field(init=False)

    incident_type: str


class _Document(Item):
    docid: str
    doctext: str
    templates: list[_Template]


def read_muc(path: Path, report: Report, names: Mapping[str, str] | None = None) -> list[TableDocument]:
    """`names` renames roles. `meta.templates` keeps each template whole, for scoring."""
    documents = []
    for where, data in read_items(path, report):
        item = _Document.read(data, where, "MUC")
        report.read["documents"] += 1
        document = TableDocument(item.docid, item.doctext, meta={"templates": []})
        for template in item.templates:
            report.read["templates"] += 1
            roles = {
                (names or {}).get(role, role): [
                    list(dict.fromkeys(string if isinstance(string, str) else string[0] for string in entity))
                    for entity in entities
                    if entity
                ]
                for role, entities in template.extra.items()
            }
            document.meta["templates"].append({"type": template.incident_type, **roles})
            document.rows.append(EventRow(where, template.incident_type.split(_OR)[0], roles))
        documents.append(document)
    if not documents:
        raise ConversionError(f"{path}: found no document. Check the path and the file.")
    return documents
