"""Find the rows that a person changed, added or deleted since an export wrote them.

Only digests of the written rows are kept, so a cell that someone blanked out cannot be read from them.
"""

import hashlib
import json
from collections.abc import Collection

from ..tables import COLUMNS, Row, Tables
from .layout import key_columns

Digests = dict[str, str]  # from the digest of a row's key to the digest of its cells


def digests(tables: Tables) -> Digests:
    return {
        _key(table, row): _digest([row[column] for column in COLUMNS[table]])
        for table, rows in tables.items()
        for row in rows
    }


def differing(one: Digests, other: Digests) -> set[str]:
    """The keys of the rows that differ, or that only one side has."""
    return {key for key, _ in one.items() ^ other.items()}


def with_corrections(new: Tables, stored: Tables, corrected: Collection[str]) -> Tables:
    """The new rows, except that the corrected ones are as they are stored, or absent if they were deleted."""
    return {
        table: [row for row in rows if _key(table, row) not in corrected]
        + [{column: row[column] for column in COLUMNS[table]} for row in stored[table] if _key(table, row) in corrected]
        for table, rows in new.items()
    }


def _key(table: str, row: Row) -> str:
    return _digest([table, *(row[column] for column in key_columns(table))])


def _digest(cells: list[object]) -> str:
    cells = [cell + 0.0 if isinstance(cell, float) else cell for cell in cells]  # SQLite gives -0.0 back as 0.0
    return hashlib.blake2b(json.dumps(cells, default=str).encode(), digest_size=6).hexdigest()
