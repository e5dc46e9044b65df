"""Records on disk, as JSON Lines."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import RecordError
from ...outputs import kinds, staged_file
from ...validation import MAX_DIGITS, MAX_NESTING
from ..schema import Schema
from .conformance import conform
from .record import Record

_NOT_UTF8 = "this is not UTF-8 text. Save it as UTF-8."
_OTHER_FORMATS = (".spacy", ".csv", ".tsv", ".parquet", ".xlsx", ".docx", ".pdf", ".html")


def read_records(path: str | Path, schema: Schema | None = None) -> Iterator[Record]:
    """Stream a file's records, each checked against `schema` if there is one. A missing id is the line number."""
    for number, line in read_lines(path):
        record = parse_record(line, path, number)
        yield conform(record, schema, f"{path}, line {number}") if schema else record


def record_files(path: Path) -> list[Path]:
    """The file itself, or a folder's .jsonl files."""
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.iterdir()) if file.suffix.lower() == ".jsonl" and file.name[0] != "."]
    if not files:
        raise RecordError(f"{path}: the folder has no .jsonl file. Make records with `oonp convert` first.")
    return files


def read_lines(path: str | Path, stream: Iterable[bytes] | None = None) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers, from the file or else from `stream`. "-" is standard input.

    Bytes that are not UTF-8 are kept for `parse_record` to find, so that they spoil their own line and no other.
    """
    try:
        with _open_lines(Path(path), stream) as lines:
            for number, line in enumerate(lines, 1):
                if number == 1:
                    _check_first_line(line, path)
                if line.strip():
                    yield number, line
    except OSError as error:
        raise RecordError(f"{path}: cannot open the file ({error.strerror}). Check the path.") from None


def _open_lines(path: Path, stream: Iterable[bytes] | None) -> AbstractContextManager[Iterable[str]]:
    if stream is None and path != Path("-"):
        return path.open(encoding="utf-8-sig", errors="surrogateescape")
    return nullcontext(line.decode("utf-8-sig", errors="surrogateescape") for line in stream or sys.stdin.buffer)


def _check_first_line(line: str, path: str | Path) -> None:
    """Where the fault is the whole file's, one message serves better than one for each line."""
    if line.strip() and not line.lstrip().startswith("{"):
        _refuse_other_format(path)
    if "\0" in line:
        raise RecordError(f"{path}: {_NOT_UTF8}")
    if line.strip() == "{" or line.lstrip().startswith("["):
        raise RecordError(f"{path}: this is not JSON Lines. Write one whole JSON object on each line, not a list.")


def _refuse_other_format(path: str | Path) -> None:
    """For a file that does not read as JSON Lines: name the cause, if its suffix tells it."""
    if (suffix := Path(path).suffix.lower()) in _OTHER_FORMATS:
        remedy = "Make records of it with `oonp parse`, or with write_records(output, read_documents(path))"
        raise RecordError(f"{path}: this is a {suffix} file, where JSON Lines is needed. {remedy}.") from None


def parse_record(line: str, path: str | Path, number: int) -> Record:
    where = f"{path}, line {number}"
    try:
        data = json.loads(line.encode().decode(), object_pairs_hook=_without_repeats)
    except UnicodeError:
        raise RecordError(f"{where}: {_NOT_UTF8}") from None
    except json.JSONDecodeError as error:
        found = f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
        remedy = "Write one whole JSON object on each line" + (", not a list" if line.lstrip()[:1] == "[" else "")
        raise RecordError(f"{where}: not valid JSON ({found}). {remedy}.") from None
    except RecordError as error:
        raise RecordError(f"{where}: {error}") from None
    except ValueError:
        raise RecordError(f"{where}: a number has over {MAX_DIGITS} digits. Put it in quotes.") from None
    except RecursionError:
        raise RecordError(f"{where}: it is nested over {MAX_NESTING} levels deep. Flatten it.") from None
    record = Record.from_dict(data, where)
    if record.id is None:
        record.id = str(number)
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python's own reading would keep the last of two equal keys and lose the other."""
    if len(data := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise RecordError(f"the key {name!r} is given twice. Remove one.")
    return data


def format_record(record: Record | dict[str, Any]) -> str:
    """A record as one line of JSON, with its line break."""
    return json.dumps(record.to_dict() if isinstance(record, Record) else record, ensure_ascii=False) + "\n"


def write_records(path: str | Path, records: Iterable[Record | dict[str, Any]], *, keep_old: bool = False) -> None:
    """Replace a file of records once the last one has come, so they may be streaming from that very file.

    A file of another kind is refused. With `keep_old`, the earlier file is kept as a backup, and having no records to
    replace it with is an error.
    """
    kind = replace(kinds.RECORDS, editable=keep_old)
    with staged_file(Path(path), kind, allow_empty=not keep_old) as staged, staged.open("wb") as file:
        file.writelines(format_record(record).encode() for record in records)
