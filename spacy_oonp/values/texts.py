"""Read a value from its own text, or from its place in a document."""

import re
from datetime import date
from functools import lru_cache
from typing import Any

from ..errors import OonpError
from ..ontology.elements import Parsed
from ..validation import unknown
from .currencies import currency_code
from .dates import MONTH, parse_date
from .extent import extend
from .from_to import words_around
from .money import parse_money
from .numbers import CHINESE_COUNT, parse_number
from .qualifiers import is_qualified
from .quantities import parse_quantity
from .restated import stated_plainly
from .spelling import join_broken_words, on_one_line, spellings

_KINDS = ("number", "money", "quantity", "date")
_REACH = 80  # how many characters are read on either side of a value
# Words beyond a blank line, a tab between cells, or the start of a list's next item say nothing of a value.
_BOUNDARY = re.compile(r"\n\s*\n|\t|\n(?= *(?:[A-Z][.)]|[-•*]|[0-9]{1,2}[.)]) )")
_MONTH_OR_DAY = re.compile(f"{MONTH}|{CHINESE_COUNT}[月日号]", re.IGNORECASE)
_YEAR = re.compile("(?<![0-9])(?:1[89]|20)[0-9]{2}(?![0-9])")
_ANOTHER_YEAR = re.compile(
    r"\b(?:last|next|that|previous|following) year\b|\byears? (?:ago|earlier|later|before|after)\b"
    r"|[去前明后次翌]年|年[前后]",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def parse_value(
    text: str,
    kind: str,
    *,
    currency: str | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    today: date | None = None,
) -> Parsed:
    """Read a text as a "number", "money", a "quantity" or a "date". The options are those of a schema."""
    if kind not in _KINDS:
        raise OonpError(unknown("kind of value", kind, _KINDS))
    for spelling in spellings(text):
        if kind != "date":
            spelling = stated_plainly(spelling, 0, 0, decimal_mark)[0]
        if kind == "date":
            parsed = Parsed(date=parse_date(spelling, order=date_order, today=today))
        elif kind == "money":
            parsed = parse_money(spelling, currency=currency and currency_code(currency), decimal_mark=decimal_mark)
        else:
            parsed = (parse_number if kind == "number" else parse_quantity)(spelling, decimal_mark=decimal_mark)
        if parsed != Parsed():
            return parsed
    return Parsed()


def parse_at(
    document: str, start: int, end: int, text: str, kind: str, *, changes: bool = False, **options: Any
) -> Parsed:
    """Read the text of a span together with the words on either side of it.

    `changes` is the property's key of that name. The other options are those of `parse_value`.
    """
    first, last = reach(document, start, end)
    before, after = _beside(document[first:start]), _beside(document[end:last])
    for spelling in spellings(text):
        line, first, last = before + spelling + after, len(before), len(before) + len(spelling)
        if kind != "date":
            line, first, last = stated_plainly(line, first, last, options.get("decimal_mark"))
        first, last = extend(kind, line, first, last)
        lead, trail = words_around(kind, line, first, last, changes=changes)
        if not spelling or is_qualified(kind, lead, line[first:last], trail):
            return Parsed()
        if (whole := parse_value(line[first:last], kind, **options)) != Parsed():
            return _date_in_line(line, line[first:last], spelling, whole.date, options) if whole.date else whole
    return Parsed()


def reach(document: str, start: int, end: int) -> tuple[int, int]:
    """The offsets of the words around a span that can change its meaning."""
    before = _BOUNDARY.split(document[max(start - _REACH, 0) : start])[-1]
    after = _BOUNDARY.split(document[end : end + _REACH])[0]
    return start - len(before), end + len(after)


def _date_in_line(line: str, whole_text: str, own_text: str, found: str, options: dict[str, Any]) -> Parsed:
    # The record's date must not supply a year where the text has named another: "In 2015, on 3 March".
    lacks_year = (
        _MONTH_OR_DAY.search(whole_text) and not parse_value(whole_text, "date", **options | {"today": None}).date
    )
    if lacks_year and (_ANOTHER_YEAR.search(line) or any(year != found[:4] for year in _YEAR.findall(line))):
        return Parsed()
    # A span on the year of a full date is right as it is, and may be all that the property asks for.
    own = parse_value(own_text, "date", **options).date
    return Parsed(date=own if own and found.startswith(own) else found)


def _beside(text: str) -> str:
    """A Chinese comma between digits may end a clause, so it does not join them as a plain comma would."""
    return on_one_line(join_broken_words(text).replace("，", ", "))
