"""Join the records of a text's parts into one record of the whole."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

from .versions import FORMAT_VERSION

_LISTS = ("mentions", "event_spans", "objects", "links", "actions")
OFFSET_KEYS = ("start", "end", "since", "until", "offset")


def join_records(text: str, parts: Sequence[tuple[int, dict[str, Any]]]) -> dict[str, Any]:
    """`parts` are (offset in `text`, record). Objects stay apart: each id gets its part's number in front.

    Each part was read as a document, so each keeps its own document object, and no field has to choose between values.
    """
    whole: dict[str, Any] = {"version": FORMAT_VERSION, "text": text, **{name: [] for name in _LISTS}}
    for number, (offset, record) in enumerate(copy.deepcopy(parts), 1):
        if "event_spans" not in record and any("event" in obj for obj in record.get("objects", ())):
            record["event_spans"] = [{"index": 1, "start": 0, "end": len(record["text"])}]
        lowest = min((span["index"] for span in record.get("event_spans", ())), default=1)
        events = max((span["index"] for span in whole["event_spans"]), default=0) + 1 - lowest
        mentions = len(whole["mentions"])
        shifts = dict.fromkeys(OFFSET_KEYS, offset)
        shifts |= {"index": events, "event": events, "mention": mentions, "link": len(whole["links"])}
        for entry in entries(record):
            for key, value in entry.items():
                if key in shifts:
                    entry[key] = value + shifts[key]
                elif key in ("mentions", "evidence"):
                    entry[key] = [index + mentions for index in value]
                elif key in ("id", "source", "target", "object"):
                    entry[key] = f"{number}.{value}"
        for name in _LISTS:
            whole[name] += record.get(name, ())
    return whole


def entries(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Every dict in a record that may hold an offset, a position or an id."""
    for name in _LISTS:
        for entry in record.get(name, ()):
            yield entry
            yield from entry.get("fragments", ())
            for prop in entry.get("properties", {}).values():
                yield from prop.get("values", [prop])
                yield from prop.get("history", ())
