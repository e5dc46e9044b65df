"""Take out the apostrophes with which our CSV exports keep a spreadsheet from running a text as a formula."""

import re

SIGN = "[-=+@－＝＋＠]"
_AT_START = re.compile(rf"'+(\s*{SIGN}|[\t\0])")
# To a spreadsheet that splits at semicolons or tabs, a cell also starts after one of those or after a line break.
SIGN_IN_CELL = rf"""(?:"|[^\S\t\r\n])*+{SIGN}"""
_INSIDE = re.compile(rf"(?<=[;\t\r\n])'(?='*+{SIGN_IN_CELL})")
_UNESCAPED_INSIDE = re.compile(rf"[;\t\r\n]{SIGN_IN_CELL}")


def without_escapes(cell: str) -> str:
    """An export escapes every place inside a cell. So if one is not escaped, the others' apostrophes are text."""
    if "'" not in cell:
        return cell
    if not _UNESCAPED_INSIDE.search(cell):
        cell = _INSIDE.sub("", cell)
    return cell[1:] if _AT_START.match(cell) else cell
