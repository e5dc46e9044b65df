"""Cut a text into windows of word pieces for a model to read, and bring their vectors back to its words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..layers import pool, ranges


class Text(NamedTuple):
    text: str
    starts: np.ndarray  # of its words, in characters
    ends: np.ndarray


class Pieces(NamedTuple):
    """A text as the model reads it."""

    windows: list[list[int]]  # each with the model's special tokens
    rows: np.ndarray  # the pieces of each word in turn, as positions in all the windows laid end to end
    starts: np.ndarray  # where each word begins in `rows`

    @property
    def size(self) -> int:
        return sum(map(len, self.windows))

    def by_word(self, vectors: Sequence[Tensor], width: int) -> Tensor:
        """From each window's vectors to the mean over each word's pieces. A word that has none gets zeros."""
        if not vectors:
            return torch.zeros(len(self.starts), width)
        return pool(torch.cat(list(vectors)), self.rows, self.starts, "mean")


def cut(tokenizer: Any, text: Text, size: int, margin: int) -> Pieces:
    """Windows of at most `size` pieces. At each cut, `margin` of them are read only as context."""
    found = tokenizer(text.text, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False)
    real = np.flatnonzero(np.logical_not(found["special_tokens_mask"]))
    windows: list[list[int]] = []
    places: list[int] = []
    total = 0
    for ids, kept in _windows(found["input_ids"], real[0], real[-1] + 1, size, margin) if len(real) else ():
        windows.append(ids)
        places += range(total + kept.start, total + kept.stop)
        total += len(ids)
    offsets = np.array(found["offset_mapping"], dtype=np.int64).reshape(-1, 2)[real]
    firsts = np.searchsorted(offsets[:, 1], text.starts, "right")
    rows, starts = ranges(firsts, np.maximum(np.searchsorted(offsets[:, 0], text.ends) - firsts, 0))
    return Pieces(windows, np.array(places, dtype=np.int64)[rows], starts)


def _windows(ids: list[int], first: int, stop: int, size: int, margin: int) -> Iterator[tuple[list[int], slice]]:
    """Windows of like length over ids[first:stop], each with the part of it that is not mere context."""
    size -= len(ids) - (stop - first)
    margin = min(margin, size // 4)
    count = 1 if stop - first <= size else -(-(stop - first) // (size - 2 * margin))
    cuts = np.linspace(first, stop, count + 1).astype(int).tolist()
    for start, end in pairwise(cuts):
        low, high = max(start - margin, first), min(end + margin, stop)
        yield ids[:first] + ids[low:high] + ids[stop:], slice(first + start - low, first + end - low)
