"""The stages of the pipeline at which an error can arise."""

from collections.abc import Iterable

# These are in the order of the pipeline.
ERROR_STAGES = {
    "not_in_text": "Gold value not in the text",
    "span_missed": "Span missed upstream",
    "span_wrong": "Wrong span boundary or label upstream",
    "span_spurious": "Spurious span upstream",
    "event_boundary": "Event boundary",
    "skip": "Span wrongly skipped or kept",
    "class": "Wrong class",
    "merge_split": "Wrong merge or split",
    "unlisted": "Object that gold does not list",
    "unmatched": "Nothing to pair the object by",
    "property": "Wrong property",
    "link": "Wrong link",
    "link_history": "Link wrong along the way",
    "change": "Wrong or missed change",
    "change_time": "Change at the wrong time",
    "change_end": "Wrong or missed end of a value",
}

stage_number = list(ERROR_STAGES).index


def earliest(stages: Iterable[str | None]) -> str | None:
    """Where several things went wrong with one fact, the earliest is to blame."""
    return min(filter(None, stages), key=stage_number, default=None)


def furthest(stages: Iterable[str]) -> str:
    """Where any one of several spans would have done, the one that got furthest in the pipeline tells the cause."""
    return max(stages, key=stage_number)
