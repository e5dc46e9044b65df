"""Write records as pre-annotations."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...convert.correction.histories import carry_histories
from ...convert.correction.names import Names
from ...errors import OonpError, OonpWarning
from ...ontology.records import Property, Record
from ...ontology.records.conformance import conform
from ...ontology.records.draft import draft_schema
from ...ontology.schema import Schema
from ...outputs import check_outputs, kinds, staged_folder
from ...weak_labels.locator import locate_records
from . import brat, labelstudio
from .outgoing import to_page

TOOLS = {"labelstudio": (labelstudio.write, kinds.LABEL_STUDIO), "brat": (brat.write, kinds.BRAT)}


def export_for_correction(
    records: Iterable[Any], tool: str, path: Path, schema: Schema | None, inputs: Iterable[str | Path | None]
) -> None:
    """Without a schema, the tool offers only the labels that the records have."""
    write, kind = TOOLS[tool]
    check_outputs((path, kind), inputs=(inputs := list(inputs)))
    if not (checked := list(map(Record.from_dict, records))):
        raise OonpError(f"There are no records, so {path} is left as it was. Check the input.")
    names = Names(schema or draft_schema(checked))
    losses: Counter[str] = Counter()
    mentioned = [_without_unmentioned(conform(record, names.schema), losses) for record in checked]
    placed = _placed(mentioned, names.schema, losses)
    # Placing a weak record leaves its histories behind, so they are taken from the record as it came.
    pages = (to_page(record, carry_histories(source), names, losses) for record, source in zip(placed, mentioned))
    with staged_folder(path, kind, inputs=inputs) as stage:
        write(pages, stage, names, losses, path)
    for topic, count in (+losses).items():
        warnings.warn(f"{tool} cannot hold {topic} ({count:,}).", OonpWarning, stacklevel=3)


def _without_unmentioned(record: Record, losses: Counter[str]) -> Record:
    """Leave out the objects that an annotated record never mentions, since a tool has no span to hold them."""
    unplaced = [obj for obj in record.objects or () if obj.is_unplaced]
    if not unplaced or not all(map(record.never_mentions, unplaced)):
        return record
    ids = {obj.id for obj in unplaced}
    losses["objects that the text never mentions, with their values and links"] += len(ids)
    objects = [obj for obj in record.objects or () if obj.id not in ids]
    links = record.links and [link for link in record.links if not {link.source, link.target} & ids]
    return record.model_copy(update={"objects": objects, "links": links})


def _placed(records: list[Record], schema: Schema, losses: Counter[str]) -> Iterator[Record]:
    """Give every object a place. A weak record's values are looked up in the text, even if it lists mentions."""
    bare = [_bare(record) if record.is_weak else record for record in records]
    for record, located in zip(records, locate_records(bare, schema)):
        if record.is_weak:
            before, after = _sizes(record), _sizes(located)
            losses.update(
                {f"{part} whose values are not in their texts": before[part] - after[part] for part in before}
            )
            located = record.model_copy(update={key: getattr(located, key) for key in _PLACED})
        yield located if record.is_weak else record


_PLACED = ("mentions", "event_spans", "objects", "links")


def _bare(record: Record) -> Record:
    objects = []
    for obj in record.objects or ():
        values = {name: _with_values(record, prop) for name, prop in (obj.properties or {}).items()}
        objects.append(obj.model_copy(update={"mentions": None, "document": None, "properties": values}))
    return record.model_copy(update={"mentions": None, "objects": objects})


def _with_values(record: Record, prop: Property) -> Property:
    """The property with its texts in place of its mentions, and with only its value at the end."""
    if prop.values is not None:
        return Property(values=[_with_values(record, entry) for entry in prop.values])
    return prop.model_copy(update={"value": record.value_of(prop), "mention": None, "history": None})


def _sizes(record: Record) -> dict[str, int]:
    objects = record.objects or []
    values = sum(len(prop.entries) for obj in objects for prop in (obj.properties or {}).values())
    return {"objects": len(objects), "properties": values, "links": len(record.links or ())}
