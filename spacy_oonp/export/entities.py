"""The table of entities: one row for each `kb_id`, across documents."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


class Entities:
    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self._last_document: dict[str, str] = {}

    def add(self, objects: Iterable[Row]) -> None:
        """Count rows of `objects`, in which the rows of each document must be adjacent."""
        for obj in objects:
            if (id := obj["kb_id"]) is None:
                continue
            names = {"type": obj["type"], "label": obj["label"]}
            row = self.rows.setdefault(id, {"id": id, **names, "documents": 0, "objects": 0})
            row |= max(row, names, key=_fullness)
            row["documents"] += self._last_document.get(id) != obj["document_id"]
            row["objects"] += 1
            self._last_document[id] = obj["document_id"]


def _fullness(row: Row) -> tuple[int, str, str]:
    """The longest label names an entity, in whatever order the documents come."""
    label = row["label"] or ""
    return len(label), label, row["type"] or ""
