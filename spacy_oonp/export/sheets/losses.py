"""Name what a sheet cannot hold."""

import warnings
from collections import defaultdict

from ...errors import OonpWarning

_NAMED = 10


class Losses:
    def __init__(self) -> None:
        self._found: dict[str, list[tuple[object, str]]] = defaultdict(list)

    def add(self, what: str, document: object, name: str = "") -> None:
        """`name` is that of the class, property or link."""
        self._found[what].append((document, name))

    def warn(self) -> None:
        for what, cases in self._found.items():
            names = list(dict.fromkeys(name for _, name in cases if name))
            listed = ", ".join([*names[:_NAMED], *(["..."] if names[_NAMED:] else [])])
            found = f"{len(cases):,}{f' ({listed})' if names else ''}, first in document {cases[0][0]!r}"
            message = f"A sheet cannot hold {what}: {found}. The records keep them."
            warnings.warn(message, OonpWarning, stacklevel=1)
