"""Bound the memory that one pass of a network takes, whatever batch size the caller chose."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

MAX_TOKENS = 15_000  # with more, time goes to fetching fresh memory for each intermediate result

T = TypeVar("T")


def split_by_size(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Runs of items with at most MAX_TOKENS between them. A larger item is a run by itself."""
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and total + size(item) > MAX_TOKENS:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


@contextmanager
def collector_paused() -> Iterator[None]:
    """A batch makes many small objects that live until its end, which the garbage collector would scan many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
