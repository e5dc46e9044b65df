"""Put the roundabout numbers of formal texts plainly: "seven (7) years", and the "seventh anniversary" of a day."""

import re
from collections.abc import Iterator

from ..text.layout import Edit
from .numbers import NUMBER_WORD, ORDINAL, parse_number, read_ordinal

_WORDS = rf"\b{NUMBER_WORD}(?:(?:,? |-| and ){NUMBER_WORD})*(?: and a half)?"
_DIGITS = r"(?<![0-9.,])[0-9]+(?:[.,][0-9]+)*"
_TWICE = re.compile(rf"({_WORDS}) ?\( ?({_DIGITS}) ?\)|({_DIGITS}) ?\( ?({_WORDS}) ?\)", re.IGNORECASE)
_NTH = r"(?<![\w.,])([0-9]+) ?(?:st|nd|rd|th)"
# The words before the ordinal are taken too, so that the "hundred and first" is not read as the first.
_ANNIVERSARY = re.compile(
    rf"(?:({_WORDS}(?:[ -]| and ))??({ORDINAL})(?: ?\({_NTH}\))?|{_NTH}) anniversary\b", re.IGNORECASE
)
_UNREADABLE = "\ufffd"


def restatements(line: str, decimal_mark: str | None) -> list[Edit]:
    """The plain form of each, from last to first. If the words and the digits differ, neither can be trusted."""
    return sorted([*_numbers_given_twice(line, decimal_mark), *_anniversaries(line)], reverse=True)


def stated_plainly(line: str, start: int, end: int, decimal_mark: str | None) -> tuple[str, int, int]:
    """The line with plain numbers, and the new offsets of a span. A span on a part of a number takes all of it."""
    for edit in restatements(line, decimal_mark):
        line = line[: edit.start] + edit.new + line[edit.end :]
        shortened = edit.end - edit.start - len(edit.new)
        start = start - shortened if start >= edit.end else min(start, edit.start)
        if end > edit.start:
            end = max(end, edit.end) - shortened
    return line, start, end


def _numbers_given_twice(line: str, decimal_mark: str | None) -> Iterator[Edit]:
    for match in _TWICE.finditer(line) if "(" in line else ():
        words, digits = match[1] or match[4], match[2] or match[3]
        agree = parse_number(words, decimal_mark=None) == parse_number(digits, decimal_mark=decimal_mark)
        yield Edit(*match.span(), digits if agree else _UNREADABLE)


def _anniversaries(line: str) -> Iterator[Edit]:
    for match in _ANNIVERSARY.finditer(line) if "anniversary" in line.lower() else ():
        more_words, words, *digits = match.groups()
        years = {int(part) for part in digits if part} | ({read_ordinal(words)} if words else set())
        is_sure = len(years) == 1 and None not in years and not more_words
        yield Edit(*match.span(), f"{years.pop()} years" if is_sure else _UNREADABLE)
