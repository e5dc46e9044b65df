"""The file that a long run appends to, so that it can be resumed after a kill."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from ..errors import OonpError
from ..outputs import Kind, check_outputs, is_empty, kinds, move_in, naming_failures
from .ledger import Ledger
from .origin import Origin, note_of


def check_output(path: Path, *, resume: bool, overwrite: bool) -> None:
    if resume and overwrite:
        raise OonpError("--resume keeps the output and --overwrite discards it. Pass one of them.")
    if path.exists() and not path.is_file():
        raise OonpError(f"{path} is a folder or a device. Name a file as the output, or - for standard output.")
    if not is_empty(path) and not (resume or overwrite):
        raise OonpError(f"{path} exists already. Pass --resume to continue it, or --overwrite to replace it.")


@contextmanager
def open_output(
    path: Path,
    ledger: Ledger,
    *,
    resume: bool,
    overwrite: bool,
    origin: Origin | None = None,
    mix: bool = False,
    kind: Kind = kinds.RECORDS,
) -> Iterator[BinaryIO]:
    """The output, locked and ready to append to. What it keeps from an earlier run is entered in `ledger`.

    When an output is overwritten, the new records go to a hidden file, which replaces it at the end. If that run is
    stopped, resuming continues the hidden file. Records from another `origin` are resumed only with `mix`.
    """
    path = path.resolve() if path.is_symlink() else path
    successor = path.with_name(f".{path.name}.unfinished")
    with naming_failures(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            stack.enter_context(_lock(path))
            file = stack.enter_context(path.open("a+b"))
            check_output(path, resume=resume, overwrite=overwrite)
            is_replacing = not is_empty(path) and (overwrite or not is_empty(successor))
            target = successor if is_replacing else path
            if is_replacing:
                check_outputs((path, kind))
                file = stack.enter_context(successor.open("a+b"))
            else:
                _discard(successor)
            stack.callback(_discard_if_empty, file, target, successor)
            if resume and not is_empty(target):
                _recover(file, target, ledger, None if mix else origin)
            else:
                file.truncate(0)
            if origin:
                origin.write_note(target)
            yield file
        if is_replacing and successor.exists():
            note_of(path).unlink(missing_ok=True)
            move_in(successor, path, kind)
            if origin:
                note_of(successor).replace(note_of(path))


def _discard(path: Path) -> None:
    path.unlink(missing_ok=True)
    note_of(path).unlink(missing_ok=True)


def _discard_if_empty(file: BinaryIO, target: Path, successor: Path) -> None:
    file.close()
    if is_empty(target):
        note_of(target).unlink(missing_ok=True)
        _discard(successor)


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """Two runs on one output would double its documents. The system frees the lock when its holder dies."""
    marker = path.with_name(f".{path.name}.lock")
    try:
        held = FileLock(marker).acquire(blocking=False)
    except Timeout:
        raise OonpError(f"Another run is writing {path}. Wait for it, or name another output.") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot remove an open file, so there the library does it afterwards
                marker.unlink()


def _recover(file: BinaryIO, path: Path, ledger: Ledger, origin: Origin | None) -> None:
    if origin:
        origin.check_note(path)
    file.seek(0)
    size, line = 0, b"\n"
    for number, line in enumerate(file, 1):
        try:
            if line.strip():
                record = json.loads(line)
                if "version" not in record:
                    raise KeyError
                ledger.add_done(record["id"], record["text"])
                if origin:
                    origin.check_record(record, f"{path}, line {number}")
        except OonpError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            if isinstance(error, ValueError) and _is_cut_record(line):
                file.truncate(size)
                return
            raise OonpError(
                f"{path}, line {number}: this is not a record that oonp parse wrote, so it cannot be resumed. "
                "Remove the line, or name another output."
            ) from None
        size += len(line)
    if not line.endswith(b"\n"):
        file.write(b"\n")


def _is_cut_record(line: bytes) -> bool:
    """Whether the run was killed while it wrote this line. Each record that a run writes starts with its version."""
    start = b'{"version": '
    return not line.endswith(b"\n") and start.startswith(line[: len(start)])
