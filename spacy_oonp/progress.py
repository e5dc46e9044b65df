"""Show how far a long step has come."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], step: str, *, total: int | None = None, unit: str = "texts") -> Iterator[T]:
    """A terminal gets a bar that vanishes at the end. A log gets a line now and then, once the step proves long."""
    if sys.stderr.isatty():
        return iter(tqdm(items, step, total, leave=False, unit=f" {unit}", delay=1))
    return iter(tqdm(items, step, total, file=sys.stdout, unit=f" {unit}", delay=10, mininterval=10, miniters=1))
