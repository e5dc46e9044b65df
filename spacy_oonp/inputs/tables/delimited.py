"""CSV and TSV. The separator is the one that makes the wanted columns appear, so nothing is guessed from the data."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import RecordError
from ...text.files import UNREADABLE, is_readable, open_text
from ..limits import MAX_DOCUMENT
from .escapes import without_escapes
from .header import HEADER_WITHIN, Cells, Row, Wanted, name_rows

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas and semicolons are all text
_TOO_WIDE = "the row has more cells than the header. Put quotes around text that holds the separator."
_STRAY_QUOTE = 'so the rest is not read. Put quotes around a cell that has any, and double those inside: "a ""b"" c".'


def read_delimited(path: Path, wanted: Wanted, encoding: str | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT))
    with open_text(path, encoding) as file:
        unreadable = UNREADABLE.format(file.encoding)
        head = list(islice(file, HEADER_WITHIN))
        if head and not is_readable(head[0]):
            raise RecordError(f"{path}, line 1: {unreadable}")
        start, dialect = _find_dialect(path, head, wanted)
        rows = _split(path, chain(head[start:], file), dialect, first_line=start + 1)
        _, header = next(rows)
        if not is_readable("".join(header)):
            raise RecordError(f"{path}: {unreadable}")
        for row in name_rows(path, header, rows, wanted, _TOO_WIDE):
            yield row if is_readable("".join(filter(None, row.cells.values()))) else row._replace(fault=unreadable)


def _find_dialect(path: Path, head: list[str], wanted: Wanted) -> tuple[int, dict[str, Any]]:
    """The position of the line where the header starts, and how to split it."""
    tried = [
        (start, {"delimiter": separator}, cells)
        for separator in _NO_SEPARATOR + _SEPARATORS
        for start, cells in _leading_rows(head, separator)
    ]
    start, dialect, cells = max(tried, key=lambda row: (wanted.fit(row[2]), -row[0]), default=(0, {}, []))
    if not wanted.fit(cells)[0]:
        # Prose has commas too, so of each way to split, only the first row with several cells is offered as the header.
        firsts = {dialect["delimiter"]: cells for _, dialect, cells in reversed(tried) if len(cells) > 1 and cells[1]}
        raise wanted.missing(path, [*firsts.values(), *(cells for _, _, cells in tried if len(cells) == 1)])
    return start, dialect | {"skipinitialspace": dialect["delimiter"] + " " in head[start]}


def _leading_rows(head: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader, start = csv.reader(head, delimiter=separator, skipinitialspace=True), 0
    with suppress(csv.Error):  # the real reading reports it
        for cells in reader:
            yield start, cells
            start = reader.line_num


def _split(path: Path, lines: Iterator[str], dialect: dict[str, Any], first_line: int) -> Iterator[tuple[str, Cells]]:
    """Each row's place and cells."""
    taken: list[str] = []  # the lines of the row that is being read
    put_back: deque[str] = deque()

    def next_line() -> str:
        taken.append(put_back.popleft() if put_back else next(lines, ""))
        return taken[-1]

    separator, width = dialect["delimiter"], 0
    while True:
        where = f"{path}, line {first_line}"
        try:
            cells = next(csv.reader(iter(next_line, ""), strict=True, **dialect))
            quotes_are_text = separator == "\t" and _are_whole_rows(taken, width)
        except StopIteration:
            return
        except csv.Error as error:
            if separator not in ("\t", _NO_SEPARATOR):
                # After a stray quote nobody can tell where the next row starts.
                raise RecordError(f"{where}: this row cannot be split into cells ({error}), {_STRAY_QUOTE}") from None
            quotes_are_text = True
        if quotes_are_text:
            # Many TSV files and lists of texts quote nothing, so that each line is one row.
            cells = taken[0].rstrip("\n").split(separator)
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
        width = width or len(cells)
        first_line += len(taken)
        taken.clear()
        yield where, list(map(without_escapes, cells))


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Whether most of the lines between two quotes have a tab for each column. Then the quotes only happen to pair."""
    filled = [line for line in lines if line.strip()]
    whole = sum(line.count("\t") == width - 1 and not line.startswith("\t") for line in filled)
    return len(filled) > 1 and whole > len(filled) / 2
