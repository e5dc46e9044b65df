"""Merged cells. A workbook stores their value only in the first cell, though it stands for every row that they span."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ....extras import import_extra
from ..header import NoValue
from .cells import Cell

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)["']""")
_COVERED = Cell(NoValue("a part of the merged cell on its left. Unmerge them, and fill in each"))


class Area(NamedTuple):
    """Rows count from 1 and columns from 0. All four edges are inside it."""

    top: int
    bottom: int
    left: int
    right: int


def merged_ranges(sheet: Any) -> set[Area]:
    """They are listed after the last row. Searching the XML for them is much faster than parsing it twice."""
    boundaries = import_extra("openpyxl.utils.cell", extra="xlsx").range_boundaries
    areas, piece = set(), b""
    with sheet._get_source() as source:
        while more := source.read(2**20):
            piece = piece[-100:] + more
            for reference in _MERGE.findall(piece):
                left, top, right, bottom = boundaries(reference.decode())
                areas.add(Area(top, bottom, left - 1, right - 1))
    return areas


def fill_merged(
    rows: Iterable[tuple[int, dict[int, Cell]]], areas: Iterable[Area]
) -> Iterator[tuple[int, dict[int, Cell]]]:
    """Repeat a merged cell in each of its rows. A row that has nothing of its own stays empty."""
    waiting = sorted(areas, reverse=True)
    current: dict[Area, Cell] = {}
    for number, cells in rows:
        while waiting and waiting[-1].top <= number:
            area = waiting.pop()
            if area.top == number and area.left in cells:
                current[area] = cells[area.left]
        current = {area: cell for area, cell in current.items() if area.bottom >= number}
        if cells:
            for area, cell in current.items():
                cells |= {area.left: cell} | dict.fromkeys(range(area.left + 1, area.right + 1), _COVERED)
        yield number, cells
