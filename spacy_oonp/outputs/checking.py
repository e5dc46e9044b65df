"""What may be written where."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import OonpError
from .kinds import Kind
from .streams import STANDARD_OUTPUT, is_stream

Sources = Iterable[str | Path | None]  # None, and names that are not paths, are ignored


class WriteError(OonpError, OSError):
    """The system refused a write."""


def check_outputs(*outputs: tuple[Path | None, Kind], inputs: Sources = ()) -> None:
    """Refuse an output that is an input, another of the outputs, or a file of another kind.

    Which files go into a folder is not known yet, so `staged_folder` checks those.
    """
    sources = list(inputs)
    taken: set[str] = set()
    for path, kind in outputs:
        if path is None:
            continue
        if (real := os.path.realpath(path)) in taken:
            raise OonpError(f"{path}: two outputs would be written here. Give each its own file.")
        taken.add(real)
        if not kind.is_folder:
            check_replaceable(path, kind, sources)
        elif path == STANDARD_OUTPUT or (path.exists() and not path.is_dir()):
            raise OonpError(f"{path} is a file, where a folder is needed. Name another output.")


def check_replaceable(path: Path, kind: Kind, inputs: Sources, *, may_be_folder: bool = False) -> None:
    with naming_failures(path):
        if not path.exists() or is_stream(path):
            return
        check_not_input(path, inputs)
        if path.is_dir() and not may_be_folder:
            raise OonpError(f"{path} is a folder, and this output is one file. Name a file.")
        if not is_empty(path) and not kind.recognises(path):
            raise OonpError(f"{path} exists and is not {kind.name}. Name another output, or remove it.")
        if not os.access(path, os.W_OK):
            raise WriteError(f"{path} is read-only. Name another output, or allow writing to it.")


def check_not_input(path: Path, inputs: Sources) -> None:
    for source in map(Path, filter(None, inputs)) if path.exists() else ():
        if source.exists() and source.samefile(path):
            raise OonpError(f"{path} is the input. Name another output.")
        if path.is_dir() and source.exists() and source.resolve().is_relative_to(path.resolve()):
            raise OonpError(f"{path} holds the input {source}. Name another output.")


def is_empty(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """Say which output a failure belongs to. The system's own "No space left on device" does not."""
    try:
        yield
    except (OonpError, BrokenPipeError):
        raise
    except OSError as error:
        remedy = "Check the path, its permissions and the free space."
        raise WriteError(f"{path}: cannot write it ({error}). {remedy}") from None
