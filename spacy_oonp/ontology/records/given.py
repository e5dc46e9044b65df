"""Tell the objects that a pipeline was given from those that it found. A record has no key that says so."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from .derived import entries_of

Data = Mapping[str, Any]


def given_objects(record: Data) -> dict[str, int]:
    """By the id of each, the offset at which it was given. That is 0, unless several records have been joined."""
    if not (candidates := list(filter(is_candidate, record.get("objects") or ()))):
        return {}
    if actions := record.get("actions"):
        made = (action for action in actions if action["action"] == "new_object" and "mention" not in action)
        offsets = {action.get("object"): action["offset"] for action in made}
        return {obj["id"]: offsets[obj["id"]] for obj in candidates if obj["id"] in offsets}
    if "version" not in record:  # no pipeline wrote it
        return {}
    # A trained pipeline scores all that it finds, so it has written no score only if it has found no change.
    histories = [prop["history"] for prop in _properties(record) if "history" in prop]
    if not (has_scores(record) or (histories and not any(histories))):
        return {}
    return {obj["id"]: 0 for obj in candidates if "mentions" in obj and (given_names(obj) or not obj["mentions"])}


def is_candidate(obj: Data) -> bool:
    """Whether it could have been given. A copied value without a score shows that a person or a rule made it."""
    if obj.keys() & {"score", "event", "document"}:
        return False
    lasting = (prop for prop in (obj.get("properties") or {}).values() if "history" not in prop)
    return not any("mention" in entry and "score" not in entry for prop in lasting for entry in entries_of(prop))


def given_names(obj: Data) -> set[str]:
    """The names of the properties that came with a given object. Their values have neither a mention nor a score."""
    return {
        name
        for name, prop in (obj.get("properties") or {}).items()
        if "history" not in prop and (entries := entries_of(prop))
        if all(entry.get("value") is not None and not entry.keys() & {"mention", "score"} for entry in entries)
    }


def has_scores(record: Data) -> bool:
    values = (entry for prop in _properties(record) for entry in (*entries_of(prop), *prop.get("history", ())))
    return any("score" in fact for fact in chain(record.get("objects") or (), values, record.get("links") or ()))


def _properties(record: Data) -> Iterator[dict[str, Any]]:
    return (prop for obj in record.get("objects") or () for prop in (obj.get("properties") or {}).values())
