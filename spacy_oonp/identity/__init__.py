"""Give objects a `kb_id` that holds across documents: from a table of known things or, on request, from their name."""

from .known import MIN_SCORE, KnownThing
from .records import link_records

__all__ = ["MIN_SCORE", "KnownThing", "link_records"]
