"""Find the running headers, footers and page numbers of a PDF, which would cut a sentence at the end of a page."""

import re
from collections.abc import Iterator
from itertools import chain

from ..numerals import numeral
from .characters import Line

_MARGIN = 0.17  # the share of a page's height, at its top and at its foot, in which they can stand
_OUTER_MARGIN = 0.075  # the share in which a page's body hardly ever stands
_SAME_HEIGHT = 0.005
_MOST_LINES = 5  # at the top of a page, and again at its foot
_NEIGHBOURS = (-2, -1, 1, 2)  # left and right pages may have different headers

_NUMBER = re.compile(r"(\d{1,9})")
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.|seite|página|pagina|第) ?)?(?P<number>\d{1,5}|[ivx]{1,6})"
    r" ?[页頁]?(?:[ ,，]*(?:of|/|von|de|sur|共) ?\d{1,5} ?[页頁]?)?[-–—\]) ]*",
    re.IGNORECASE,
)


def in_margin(line: Line, margin: float = _MARGIN) -> bool:
    return not margin < line.height < 1 - margin


def without_running_lines(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Each page's other lines. If that would leave no text at all, the pages are copies, and nothing is removed."""
    edges = [_edges(lines) for lines in pages]
    bodies = []
    for index, lines in enumerate(pages):
        running = set()
        near = {step: list(chain(*edges[index + step])) for step in _NEIGHBOURS if 0 <= index + step < len(pages)}
        for edge in edges[index]:
            inner_limit = None
            for line in edge:
                # A line that has some of the body between it and the edge belongs to the body too.
                if inner_limit is not None and abs(line.height - inner_limit) > _SAME_HEIGHT:
                    break
                if _is_running(line, index + 1, near):
                    running.add(line)
                else:
                    inner_limit = line.height
        bodies.append([line for line in lines if line not in running])
    yield from bodies if any(bodies) else pages


def _edges(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines in the top margin and those in the bottom one, each from the outside in."""
    ordered = sorted(filter(in_margin, lines), key=lambda line: line.height)
    top, bottom = [line for line in ordered if line.height > 0.5], [line for line in ordered if line.height < 0.5]
    return top[::-1][:_MOST_LINES], bottom[:_MOST_LINES]


def _is_running(line: Line, page_number: int, near: dict[int, list[Line]]) -> bool:
    """`near` has the lines at the edges of nearby pages, by how many pages away they are."""
    numbered = _PAGE_NUMBER.fullmatch(line.text)
    if numbered and numbered["number"].lower() in (str(page_number), numeral(page_number, "lowerRoman")):
        return True
    # The first page of a chapter may have its number in another place than its neighbours do.
    if line.text.isdecimal() and len(line.text) < 5:
        ends = ((step, other.text.split()) for step, others in near.items() for other in others)
        if sum(str(int(line.text) + step) in (words[0], words[-1]) for step, words in ends) > 1:
            return True
    # In the body, a line that counts up with the pages is a title, such as "Invoice 17".
    may_count = bool(numbered) or in_margin(line, _OUTER_MARGIN)
    return any(
        line.text == other.text or (may_count and _counts_pages(line.text, other.text, step))
        for step, others in near.items()
        for other in others
        if abs(line.height - other.height) < _SAME_HEIGHT
    )


def _counts_pages(text: str, other: str, step: int) -> bool:
    """Whether two lines differ only in numbers that grow by one with each page."""
    ours, theirs = _NUMBER.split(text), _NUMBER.split(other)
    return ours[::2] == theirs[::2] and all(int(b) - int(a) in (0, step) for a, b in zip(ours[1::2], theirs[1::2]))
