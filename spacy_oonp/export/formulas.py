"""Find the places in a text where a spreadsheet could start a formula, and disarm them with apostrophes."""

import re
from collections.abc import Sequence

from ..inputs.tables.escapes import SIGN, SIGN_IN_CELL

# A sign after apostrophes counts too, so that a cell's escaping can be undone.
_AT_START = re.compile(rf"'*(\s*{SIGN}|[\t\r\0])")
# A spreadsheet that splits at semicolons or tabs does not see our quotes, so to it a cell also starts after these.
_INSIDE = re.compile(rf"""(?<=[;\t\r\n])(?='*+{SIGN_IN_CELL})""")


def starts_formula(cell: str) -> bool:
    return _AT_START.match(cell) is not None


def formula_starts(cell: str) -> list[int]:
    """The offsets at which a formula could start, in order."""
    inside = [match.start() for match in _INSIDE.finditer(cell)]
    return [0, *inside] if starts_formula(cell) else inside


def with_apostrophes(text: str, offsets: Sequence[int]) -> str:
    return "'".join(text[start:end] for start, end in zip([0, *offsets], [*offsets, len(text)]))
