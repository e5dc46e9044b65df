"""Find the files to read, and read each in turn."""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from ..errors import OonpError, OonpWarning, RecordError
from ..ontology.records import Record
from ..ontology.records.files import read_lines
from ..outputs import kinds
from ..text.files import check_encoding
from .detection import SUFFIXES, format_name, has_known_suffix
from .files import ReadOptions, format_of, read_file
from .items import Failure, InputRecord
from .streams import read_stream

STANDARD_INPUT = Path("-")


def read_documents(
    path: str | Path,
    *,
    format: str | None = None,
    text_column: str = "text",
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Record]:
    """Stream the documents of a file, a folder or "-" as records, as `oonp parse` reads them.

    The first document that cannot be read raises an OonpError.
    """
    inputs = Inputs(
        Path(path), format=format, text_column=text_column, id_column=id_column, sheet=sheet, encoding=encoding
    )
    for item in inputs:
        if isinstance(item, Failure):
            raise RecordError(item.message)
        yield item.record


class Inputs:
    def __init__(
        self,
        path: Path,
        *,
        output: Path | None = None,
        format: str | None = None,
        text_column: str = "text",
        id_column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """If `path` is a folder and `output` lies in it, that file is not read."""
        format, encoding = format and format_name(format), encoding and check_encoding(encoding)
        self._options = ReadOptions(format, text_column, id_column, sheet, encoding)
        if path != STANDARD_INPUT and not path.exists():
            raise RecordError(f"{path}: there is no such file or folder. Check the path.")
        self.folder = path if path != STANDARD_INPUT and path.is_dir() else None
        self.files = _find_files(path, output, self._options.format) if self.folder else [path]

    def count(self) -> int | None:
        """How many documents there are, if that is quick to tell."""
        try:
            counts = [self._count(file) if file.is_file() else None for file in self.files]
        except (OonpError, OSError):
            return None
        return None if None in counts else sum(filter(None, counts))

    def _count(self, file: Path) -> int | None:
        format = format_of(file, self._options)
        if format == "jsonl":
            return sum(1 for _ in read_lines(file))
        return 1 if format in ("text", "pdf", "docx", "html") else None

    def __iter__(self) -> Iterator[InputRecord | Failure]:
        for file in self.files:
            try:
                yield from self._read(file)
            except OonpError as error:
                yield Failure(str(error))
            except OSError as error:
                yield Failure(f"{file}: cannot read the file ({error.strerror}).")

    def _read(self, file: Path) -> Iterator[InputRecord | Failure]:
        name = file.relative_to(self.folder or file.parent).as_posix()
        if file == STANDARD_INPUT:
            yield from read_stream(sys.stdin.buffer, "stdin", self._options)
        elif not file.is_file() and not has_known_suffix(file):
            with file.open("rb") as stream:
                yield from read_stream(stream, name, self._options)
        else:
            yield from read_file(file, name, self._options, id_prefix=f"{name}:" if self.folder else "")


def _find_files(folder: Path, output: Path | None, format: str | None) -> list[Path]:
    """The files to read in a folder. With a `format`, these are only the files that have one of its suffixes."""
    suffixes = SUFFIXES[format] if format else sum(SUFFIXES.values(), ())
    found: list[Path] = []
    others: list[Path] = []
    for path in sorted(folder.rglob("*")):
        # While Word or Excel has a file open, one whose name starts with ~$ lies beside it.
        is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if is_hidden or (path.is_dir() and not path.is_symlink()) or (output and path.resolve() == output.resolve()):
            continue
        (found if path.suffix.lower() in suffixes and not _is_our_page(path) else others).append(path)
    if not found:
        listed = ", ".join(suffixes)
        raise RecordError(f"{folder}: no file in this folder ends in {listed}. Check the path, or rename the files.")
    if others:
        examples = {path.suffix.lower(): path for path in reversed(others)}
        named = ", ".join(map(str, sorted(examples.values())[:10]))
        warnings.warn(f"Some files are not read. Left out: {len(others)}, such as {named}.", OonpWarning, stacklevel=1)
    return found


def _is_our_page(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES["html"] and path.is_file() and kinds.PAGE.recognises(path)
