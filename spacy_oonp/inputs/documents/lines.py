"""What the readers of Word and HTML files do last: tidy the lines, and name the parts that they could not read."""

import re
import warnings
from collections import Counter
from pathlib import Path

from ...errors import OonpWarning
from .marks import spell_out

_SPACES = re.compile("[ \t]+")


def tidy(text: str) -> str:
    """The lines that are not blank, with single spaces and with raised characters spelled out."""
    lines = (_SPACES.sub(" ", line).strip() for line in spell_out(text).split("\n"))
    return "\n".join(filter(None, lines))


def name_unread(path: Path, unread: Counter[str]) -> None:
    if unread:
        listed = ", ".join(f"{what} ({count:,})" for what, count in unread.items())
        message = f"{path}: these parts are not read: {listed}. If their words matter, add them as text."
        warnings.warn(message, OonpWarning, stacklevel=1)
