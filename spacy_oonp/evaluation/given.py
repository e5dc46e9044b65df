"""Find the predicted objects that may be paired with gold by their ids."""

from collections.abc import Mapping
from typing import Any

from ..ontology.records import Record
from ..ontology.records.given import given_names, given_objects, has_scores, is_candidate


def given_properties(record: Record) -> dict[str, set[str]]:
    """By the id of each given object, the names of its given properties."""
    if all(obj.score is not None or obj.event is not None or obj.document for obj in record.objects or ()):
        return {}
    data = record.to_dict()
    ids = set(given_objects(data))
    if not record.actions:
        # Another program may have written it. A wrong guess does little harm, since the values must agree too.
        properties = (prop for obj in record.objects or () for prop in (obj.properties or {}).values())
        keeps_histories, is_scored = any(prop.history is not None for prop in properties), has_scores(data)
        candidates = filter(is_candidate, data["objects"])
        ids |= {obj["id"] for obj in candidates if is_scored or _looks_given(obj, keeps_histories)}
    return {obj["id"]: given_names(obj) for obj in data["objects"] if obj["id"] in ids}


def _looks_given(obj: Mapping[str, Any], keeps_histories: bool) -> bool:
    """In a record without any score, it must not be a weak object of an ordinary record."""
    is_unmentioned = obj.get("mentions") == []
    if given_names(obj):
        return keeps_histories or is_unmentioned
    return keeps_histories and is_unmentioned
