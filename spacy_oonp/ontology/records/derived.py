"""Tell what was derived for a record from what a person wrote in it, so that only the first is ever derived again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from .versions import PARSED_KEYS

_KEY = "oonp_derived"


class MatchedRecord(dict[str, Any]):
    """A record that was just matched with a table of known things. If an object has no `kb_id`, nothing fits it."""


def entries_of(prop: dict[str, Any]) -> list[dict[str, Any]]:
    """The dicts that hold a property's values: its own, or one for each value if it has many."""
    return [prop] if prop.get("values") is None else prop["values"]


def final_entry(prop: dict[str, Any]) -> dict[str, Any] | None:
    """The entry of a property's history that holds at the end."""
    return next((entry for entry in prop.get("history") or () if entry.get("until") is None), None)


@contextmanager
def deriving(record: dict[str, Any], properties: Iterable[dict[str, Any]]) -> Iterator[None]:
    """Wrap the parsing of some of a record's properties, which must add only the parts that they lack.

    First the parts that an earlier parse wrote are removed, unless someone has corrected one of them. Afterwards the
    record notes which parts were added, by object and property. One of many values is noted as "property[0]", and an
    entry of a history as "property.history[0]".
    """
    chosen = {id(prop) for prop in properties}
    notes = {object_id: dict(parts) for object_id, parts in (record.get(_KEY) or {}).items()}
    pending = []
    for obj in record.get("objects") or ():
        for name, prop in _named_entries(obj):
            if id(prop) in chosen:
                noted = notes.setdefault(obj["id"], {}).pop(name, {})
                written = {part: value for part, value in noted.items() if value is not None}  # Spark adds nulls
                if prop.items() >= written.items():
                    for part in written:
                        del prop[part]
                pending.append((obj["id"], name, prop, set(prop)))
    yield
    for object_id, name, prop, had in pending:
        if added := {part: prop[part] for part in PARSED_KEYS if part in prop and part not in had}:
            notes[object_id][name] = added
    record[_KEY] = {object_id: parts for object_id, parts in notes.items() if parts}
    if not record[_KEY]:
        del record[_KEY]


def _named_entries(obj: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, prop in (obj.get("properties") or {}).items():
        for position, entry in enumerate(entries_of(prop)):
            yield name if entry is prop else f"{name}[{position}]", entry
        for position, entry in enumerate(prop.get("history") or ()):
            yield f"{name}.history[{position}]", entry
