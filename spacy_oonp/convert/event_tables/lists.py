"""Several values in one cell. A value that would be split, or taken for a placeholder, stands in double quotes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...inputs.tables.placeholders import may_be_placeholder

SEPARATOR = ";"  # in the sheets that we write
LIST_MARKS = re.compile("[;|\n；、]")  # not the comma of "Aldous, Dominic" or "1,200"
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*+)" *')


class Part(NamedTuple):
    text: str
    is_quoted: bool = False


def quote(value: str) -> str:
    """The value as it has to stand in a cell."""
    return '"' + value.replace('"', '""') + '"' if _needs_quotes(value) else value


def join_parts(parts: Iterable[str]) -> str:
    return f"{SEPARATOR} ".join(parts)


def split_parts(cell: str, separator: str | None) -> list[Part]:
    """Without a separator, the cell is one part. Quotes that a value does not need belong to it, as in a nickname."""
    parts, start = [], 0
    while start < len(cell):
        if quoted := _quoted_at(cell, start, separator):
            value, end = quoted
            parts.append(Part(value, is_quoted=True))
        else:
            found = cell.find(separator, start) if separator else -1
            end = len(cell) if found < 0 else found
            parts.append(Part(cell[start:end]))
        start = end + len(separator or "")
    return parts


def _quoted_at(cell: str, start: int, separator: str | None) -> tuple[str, int] | None:
    """The value, and the end of the part."""
    match = _QUOTED.match(cell, start)
    if not match or not (match.end() == len(cell) or (separator and cell.startswith(separator, match.end()))):
        return None
    value = match[1].replace('""', '"')
    return (value, match.end()) if _needs_quotes(value) or (separator and separator in value) else None


def _needs_quotes(value: str) -> bool:
    return value.startswith('"') or LIST_MARKS.search(value) is not None or may_be_placeholder(value)
