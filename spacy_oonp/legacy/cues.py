"""A span finder of format 2 that learnt from values also finds cue words, as hints to its reader about events."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

_PREFIX = "oonp_cue:"  # of their labels
CUES = "oonp_cues"  # the span group in which they go to the reader


def is_cue(label: str) -> bool:
    return label.startswith(_PREFIX)


def set_aside(doc: Doc, spans: Sequence[Span]) -> list[Span]:
    """Put the cues in their group, and return the other spans."""
    doc.spans[CUES] = [span for span in spans if is_cue(span.label_)]
    return [span for span in spans if not is_cue(span.label_)]


def remove_cues(record: dict[str, Any]) -> None:
    """The reader has them after all mentions, so no mention's number changes."""
    if record["mentions"] and is_cue(record["mentions"][-1]["label"]):
        record["mentions"] = [mention for mention in record["mentions"] if not is_cue(mention["label"])]
