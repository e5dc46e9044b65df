"""Read a JSON Lines file, in which each line is a record. A bad line does not stop the others."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import RecordError
from ..ontology.records.files import parse_record, read_lines
from .items import Failure, InputRecord


def read_jsonl(
    file: Path, *, stream: Iterable[bytes] | None = None, id_prefix: str = ""
) -> Iterator[InputRecord | Failure]:
    for number, line in read_lines(file, stream):
        try:
            record = parse_record(line, file, number)
        except RecordError as error:
            id = _written_id(line)
            yield Failure(str(error) if id is None else f"document {id!r}: {error}")
            continue
        if id_prefix and _written_id(line) is None:
            record.id = f"{id_prefix}{number}"
        yield InputRecord(f"{file}, line {number}", record)


def _written_id(line: str) -> object:
    try:
        return next((value for key, value in json.loads(line).items() if key.strip().lower() == "id"), None)
    except (ValueError, AttributeError, RecursionError):
        return None
