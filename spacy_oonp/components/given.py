"""Stages that a record gives to the reader, in the place of what earlier components find."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from spacy.tokens import Doc

from ..errors import OonpError
from ..ontology.records import Record
from ..reading.given_objects import list_objects

UPSTREAM_STAGES = ("mentions", "events")
_GIVEN = "oonp_given"


def check_given(given: Iterable[str]) -> frozenset[str]:
    """The stages in a list, or in a string such as "mentions,events"."""
    names = given.split(",") if isinstance(given, str) else given
    stages = frozenset(name.strip(" '\"").lower() for name in names) - {""}  # on Windows, `spacy project` keeps quotes
    if unknown := sorted(stages - {*UPSTREAM_STAGES, "objects"}):
        raise OonpError(f"given: unknown stage {unknown[0]!r}. Use mentions, events, objects or several of them.")
    return stages


def give(doc: Doc, record: Record, given: Collection[str]) -> None:
    """Have the reader take these stages from the record, whatever other components find.

    They travel as character offsets and not as Spans, so that they stay exact where they miss a token boundary.
    """
    data: dict[str, list[dict[str, Any]] | None] = {}
    if "mentions" in given:
        data["mentions"] = [mention.model_dump(exclude_none=True) for mention in record.mentions or ()]
    if "events" in given:
        spans = record.event_spans
        data["events"] = None if spans is None else [span.model_dump(exclude_none=True) for span in spans]
    if "objects" in given:
        data["objects"] = list_objects(record)
    if data:
        doc.user_data[_GIVEN] = json.dumps({"length": _length(doc), **data})


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def given_of(doc: Doc) -> dict[str, Any]:
    """Nothing, if the Doc is a part of the one that they were given for, as `Span.as_doc` makes."""
    if _GIVEN not in doc.user_data:
        return {}
    data = json.loads(doc.user_data[_GIVEN])
    return data if data.get("length") in (None, _length(doc)) else {}
