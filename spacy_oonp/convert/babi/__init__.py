"""The stories of bAbI tasks 1, 2, 3, 4, 5, 11, 12 and 13 (Weston et al. 2015), as records."""

from .tasks import babi_schema, entity_patterns, read_babi

__all__ = ["babi_schema", "entity_patterns", "read_babi"]
