"""Tell a change, as in "raised from $5 to $7", from a range. Each end of a change is a value of its own."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from .dates import MONTH
from .extent import extend
from .fillers import BEFORE_AMOUNT
from .numbers import NUMBER_WORD, SCALE
from .qualifiers import SIGN

_FROM = regex.compile(r"\bfrom ", regex.I)
_TO = regex.compile(rf"(?: (?!{NUMBER_WORD}\b)\p{{L}}+){{0,3}}?(?P<to> to )", regex.I)  # from 5 mg daily to
_FIRST_PIECE = regex.compile(
    rf"(?:{BEFORE_AMOUNT.pattern})*?(?:{SIGN})?(?P<piece>[0-9]+(?:[.,][0-9]+)*|\b{NUMBER_WORD}\b|{MONTH})", regex.I
)
_ENDS_IN_NUMBER = regex.compile(rf"(?r)(?:[0-9]|\b(?!{SCALE}){NUMBER_WORD})", regex.I)

# These match at the end of the text before "from". The verb may have an object: "raised the daily fee from".
_VERB_OF_CHANGE = regex.compile(
    r"(?r)\b(?:(?:chang|rais|increas|decreas|reduc|mov|revis|postpon|doubl|halv)(?:e|ed|ing)"
    r"|(?:lower|switch|adjust|amend)(?:ed|ing)?|cut|r[io]sen?|fell|fall(?:en)?|dropped|gr[eo]wn?|up|down)"
    r"(?: (?:the|its|his|her|their|our)(?: \p{L}+){1,2})? ",
    regex.I,
)
_WORD_OF_RANGE = regex.compile(
    r"(?r)\b(?:rang(?:e[sd]?|ing)|var(?:y|ying|ie[sd])|any(?:where|thing))(?: \p{L}+){0,3}[ :]+", regex.I
)


class _Value(NamedTuple):
    start: int
    end: int
    has_tail: bool  # whether a unit or a scale follows its number


def words_around(kind: str, line: str, start: int, end: int, *, changes: bool) -> tuple[str, str]:
    """The words before and after a whole value. For an end of a change, they are those around the whole change.

    After a verb of change, "from … to …" is a change. No list has all such verbs, so for a property that `changes`
    it is one after other words too, unless they speak of a range or the two ends share a unit.
    """
    for before, old, to, new in _pairs(kind, line):
        # In "from 5 to 10 mg" and "from $5 to $7 million", the first end is not written in full.
        is_cut = new.has_tail and bool(_ENDS_IN_NUMBER.match(line, 0, old.end)) and kind != "date"
        is_change = _VERB_OF_CHANGE.match(before) or (changes and not is_cut)
        if not is_change or _WORD_OF_RANGE.match(before):
            continue
        if start < new.end and new.start < end:
            return before, line[end:]
        if start < old.end and old.start < end and not is_cut:
            # "from $5 to $7 each" makes rates of both. A unit that is not a known one may come before that word.
            return before, line[end:to] or line[new.end :].removeprefix(line[old.end : end])
    return line[:start], line[end:]


def _pairs(kind: str, line: str) -> Iterator[tuple[str, _Value, int, _Value]]:
    """For each "from … to …": the text before it, the first value, the offset of " to ", and the second value."""
    for match in _FROM.finditer(line):
        old = _value_at(kind, line, match.end())
        to = old and _TO.match(line, old.end)
        if old and to and (new := _value_at(kind, line, to.end())):
            yield line[: match.start()], old, to.start("to"), new


def _value_at(kind: str, line: str, offset: int) -> _Value | None:
    if not (match := _FIRST_PIECE.match(line, offset)):
        return None
    start, end = extend(kind, line, *match.span("piece"))
    return _Value(start, end, end > match.end())
