"""The headings that spans stand under. A short paragraph is taken for one, and so is how any paragraph begins."""

import re

import numpy as np

from ...reading.document import Document


def headings(document: Document, length: int) -> np.ndarray:
    """[spans, 2, 2]: the first token and size of the last short paragraph before a span, and of its own opening."""
    breaks = document.layout.to_source([found.end() for found in re.finditer("\n", document.layout.text)])
    bounds = np.unique([0, *np.searchsorted(document.token_starts, breaks), len(document.token_starts)])
    firsts, sizes = bounds[:-1], np.diff(bounds)
    own = np.searchsorted(firsts, [span.first for span in document.spans], "right") - 1
    short = np.flatnonzero(sizes <= length)
    above = np.append(-1, short)[np.searchsorted(short, own)]
    heading = firsts[above], sizes[above] * (above >= 0)
    return np.array([heading, (firsts[own], np.minimum(sizes[own], length))]).transpose(2, 0, 1)
