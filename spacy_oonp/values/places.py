"""Find the places where a text says a date, a number, an amount or a quantity, however it is written.

A cheap pattern finds a piece of each value. The piece grows to the whole value as a model's span would, and the parser
then reads it where it stands. So a place is found only if a span on it gives that value in a prediction too.
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

import regex

from ..ontology.elements import Parsed
from ..text.layout import Layout
from ..text.scripts import HAN
from ..text.search import Place
from .dates import MONTH
from .extent import extend
from .numbers import CHINESE_COUNT, CHINESE_NUMERAL, NUMBER_WORD, SCALE
from .relative_dates import RELATIVE_DATE
from .restated import restatements
from .spelling import MAX_LENGTH, on_one_line
from .texts import parse_at, parse_value, reach

_NUMBER_PIECE = regex.compile(
    r"(?:[0-9]{1,3}(?: [0-9]{3})+(?![0-9])|\p{N}+)(?:[.,/']\p{N}+)*(?: dozen)?"
    rf"|\b(?:{NUMBER_WORD}|{SCALE})(?:[ -](?:{NUMBER_WORD}|{SCALE}))*\b"
    rf"|{CHINESE_NUMERAL}+|\banniversary\b",
    regex.I,
)
_DATE_PIECE = regex.compile(
    rf"(?<![0-9])(?:[0-9]{{1,4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,4}}|[12][0-9]{{3}}(?:[0-9]{{4}})?)(?![0-9])|{MONTH}"
    rf"|{CHINESE_COUNT}[年月日号]|(?<![a-z])(?:{RELATIVE_DATE})(?![a-z])",
    regex.I,
)
_NEXT_WORD = regex.compile(rf"[ -]?[^\W\d{HAN}]+|[{HAN}]{{1,4}}")


def says(found: Parsed, wanted: Parsed) -> bool:
    """Whether a reading has every part of the wanted value. So 4,000 euros says 4000, and 4000 does not say euros."""
    return wanted != Parsed() and all(part is None or part == other for part, other in zip(wanted, found))


class ValuePlaces:
    """The options are those of `parse_value`. Each piece of the text is read at most once for each kind of value."""

    def __init__(self, layout: Layout, **options: Any) -> None:
        self._layout, self._options = layout, options
        self._readings: dict[tuple[str, bool, Place], list[tuple[Place, Parsed]]] = {}

    def find(self, wanted: Parsed, kind: str, *, changes: bool = False) -> list[Place]:
        """The places in the layout's source."""
        if wanted.number is None:
            pieces = self._date_pieces
        else:
            digits = _significant_digits(wanted.number)
            starts = {digits[:length] for length in range(len(digits) + 1)}
            pieces = [piece for start in starts for piece in self._number_pieces.get(start, ())]
        places = set()
        for piece in pieces:
            if (key := (kind, changes, piece)) not in self._readings:
                grown = self._grown(piece, kind)
                self._readings[key] = [(place, self.read(place, kind, changes=changes)) for place in grown]
            places.update([place for place, found in self._readings[key] if says(found, wanted)][:1])
        return sorted(places)

    def read(self, place: Place, kind: str, *, changes: bool = False) -> Parsed:
        text = self._layout.between(*place)
        return parse_at(self._layout.source, *place, text, kind, changes=changes, **self._options)

    @cached_property
    def _text(self) -> str:
        """The layout's text with plain characters, at the same offsets."""
        text = self._layout.text
        return text.translate({ord(one): _plain(one) for one in set(text) if len(_plain(one)) == 1})

    @cached_property
    def _date_pieces(self) -> list[Place]:
        return [match.span() for match in _DATE_PIECE.finditer(self._text)]

    @cached_property
    def _number_pieces(self) -> dict[str, list[Place]]:
        """By their significant digits, with which those of the whole value begin: 1.2 in "$1.2m", 5 in "£5 50p"."""
        pieces = defaultdict(list)
        for match in _NUMBER_PIECE.finditer(self._text):
            if len(match[0]) > MAX_LENGTH:
                continue
            number = parse_value(match[0], "number").number
            pieces["" if number is None else _significant_digits(number)].append(match.span())
        return pieces

    def _grown(self, piece: Place, kind: str) -> Iterator[Place]:
        """The whole value around a piece. A unit that is not a known one may follow it, so that is tried next."""
        line, spans = self._line_around(piece, kind)
        own = [offset for offset, (start, end) in enumerate(spans) if start < piece[1] and piece[0] < end]
        if not own:
            return
        start, end = extend(kind, line, own[0], own[-1] + 1)
        ends = [end]
        if kind == "quantity" and (word := _NEXT_WORD.match(line, end)):
            ends += [word.end()] if word[0][-1].isascii() else range(end + 1, word.end() + 1)
        for end in ends:
            first, last = self._layout.to_source([spans[start][0], spans[end - 1][1] - 1])
            yield first, last + 1

    def _line_around(self, piece: Place, kind: str) -> tuple[str, list[Place]]:
        """The words around a piece as the parser sees them, and for each character its span in the layout's text."""
        first, last = self._layout.to_clean(list(reach(self._layout.source, *self._layout.to_source(list(piece)))))
        parts = list(map(_plain, self._layout.text[first:last]))
        line, spans = "".join(parts), [(i, i + 1) for i, part in enumerate(parts, first) for _ in part]
        edits = [] if kind == "date" else restatements(line, self._options.get("decimal_mark"))
        for start, end, new in edits:
            line = line[:start] + new + line[end:]
            spans[start:end] = [(spans[start][0], spans[end - 1][1])] * len(new)
        return line, spans


@cache
def _plain(character: str) -> str:
    return on_one_line(character)


def _significant_digits(number: float) -> str:
    return "".join(map(str, Decimal(str(number)).as_tuple().digits)).strip("0")
