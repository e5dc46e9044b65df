"""doccano's JSONL: `entities` with `relations`, or `label` as a list of [start, end, label]."""

from pathlib import Path
from typing import Any

from pydantic import model_validator

from .annotated import AnnotatedSpan, AnnotatedText, Relation
from .copies import choose_copies
from .json_items import Item, Label, read_items_by_file
from .report import Report

_SPAN_KEYS = ("entities", "label", "labels", "annotations", "spans")  # the name has changed between versions


class _Entity(Item):
    id: str | None = None
    start_offset: int
    end_offset: int
    label: Label = ""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        if isinstance(data, list) and len(data) in (3, 4):
            return dict(zip(("id", "start_offset", "end_offset", "label")[-len(data) :], data))
        return data


class _Relation(Item):
    from_id: str
    to_id: str
    type: Label = ""


class _Example(Item):
    id: int | str | None = None
    text: str
    entities: list[_Entity] = []
    relations: list[_Relation] = []

    @model_validator(mode="before")
    @classmethod
    def _from_any_version(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        keys = {key.lower(): key for key in data}
        renamed = {keys["data"]: "text"} if "text" not in keys and "data" in keys else {}
        # A list of strings under `label` holds the document's categories, which are no spans.
        with_spans = [
            keys[name]
            for name in _SPAN_KEYS
            if isinstance(items := data.get(keys.get(name)), list) and any(not isinstance(i, str) for i in items)
        ]
        data = {renamed.get(key, key): value for key, value in data.items() if value != []}
        if with_spans:
            data["entities"] = [entity for key in with_spans for entity in data.pop(key)]
        return data


def read_doccano(path: Path, report: Report) -> list[AnnotatedText]:
    """Unless a project shares its annotations, the export has a file for each member, and each holds every text."""
    copies = []
    for file, where, data in read_items_by_file(path, report):
        example = _Example.read(data, where, "doccano")
        extra = dict(example.extra)
        meta = extra.pop("meta") if isinstance(extra.get("meta"), dict) else {}
        document = AnnotatedText(example.id, where, example.text, meta=meta | extra, counted_in_browser=True)
        for number, entity in enumerate(example.entities, 1):
            id = f"entity {entity.id}" if entity.id is not None else f"span {number}"
            offsets = [(entity.start_offset, entity.end_offset)]
            document.spans.append(AnnotatedSpan(id, where, entity.label, offsets))
        document.relations = [
            Relation(where, relation.type, f"entity {relation.from_id}", f"entity {relation.to_id}")
            for relation in example.relations
        ]
        report.read.update(spans=len(example.entities), relations=len(example.relations))
        copies.append((str(file), document))
    return choose_copies(copies, report)
