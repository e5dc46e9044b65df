"""The documents in one file, by its format."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import OonpWarning, RecordError
from ..ontology.records import Record
from .detection import TABLE_FORMATS, detect_format, starts_like_a_table, starts_with_a_header
from .documents.docx import read_docx
from .documents.html import read_html
from .documents.pdf import read_pdf
from .documents.plain import read_plain
from .items import Failure, InputRecord
from .jsonl import read_jsonl
from .tables import read_table
from .tables.rows import continues, row_to_record


class ReadOptions(NamedTuple):
    format: str | None = None
    text_column: str = "text"
    id_column: str | None = None  # the default column "id" may be absent, but one that the user names may not
    sheet: str | None = None
    encoding: str | None = None


def read_file(file: Path, name: str, options: ReadOptions, *, id_prefix: str = "") -> Iterator[InputRecord | Failure]:
    """The documents in one file.

    A file that is a single document gets `name` as its id. A row or line without an id gets `id_prefix` and its number.
    """
    format = format_of(file, options)
    if not id_prefix:  # in a folder, the options may be meant for other files
        check_options(file, format, options)
    if format == "jsonl":
        yield from read_jsonl(file, id_prefix=id_prefix)
    elif format == "spacy":
        from .docbin import read_docbin  # here, since it imports spaCy

        yield from read_docbin(file, id_prefix=id_prefix)
    elif format in TABLE_FORMATS:
        yield from _read_rows(file, format, options, id_prefix)
    else:
        if format == "text" and not options.format and starts_like_a_table(file, options.text_column, options.encoding):
            found = f"{file} starts like a table, and is read as one text"
            warnings.warn(f"{found}. If it is a table, pass --from csv and --text-column.", OonpWarning, stacklevel=1)
        data = {"id": name} | _read_whole(file, format, options.encoding)
        yield InputRecord(str(file), Record.from_dict(data, str(file)))


def format_of(file: Path, options: ReadOptions) -> str:
    """Excel saves a table as "Unicode Text" or "Text" with the suffix .txt, so a header makes such a file a table."""
    if options.format:
        return options.format
    format = detect_format(file)
    if format != "text" or file.suffix.lower() == ".md":
        return format
    return "csv" if starts_with_a_header(file, options.text_column, options.encoding) else "text"


def check_options(file: Path, format: str, options: ReadOptions) -> None:
    if options.sheet and format != "xlsx":
        raise RecordError(f"{file}: it is read as {format}, which has no sheets. Remove --sheet.")
    if (options.id_column or options.text_column != "text") and format not in TABLE_FORMATS:
        remedy = "Remove --text-column and --id-column, or pass --from csv if it is a table"
        raise RecordError(f"{file}: it is read as {format}, which has no columns. {remedy}.")


def _read_whole(file: Path, format: str, encoding: str | None) -> dict[str, Any]:
    if format == "pdf":
        text, pages = read_pdf(file)
        return {"text": text, "meta": {"pages": pages}}
    if format == "docx":
        return {"text": read_docx(file)}
    return {"text": read_html(file, encoding) if format == "html" else read_plain(file, encoding)}


def _read_rows(file: Path, format: str, options: ReadOptions, id_prefix: str) -> Iterator[InputRecord | Failure]:
    text, id = options.text_column, options.id_column or "id"
    required, optional = ([text, id], []) if options.id_column else ([text], [id])
    rows = read_table(
        file, required=required, optional=optional, format=format, sheet=options.sheet, encoding=options.encoding
    )
    record = None
    for number, row in enumerate(rows, 1):
        if record and continues(row, record, text_column=text, id_column=id):
            continue
        try:
            record = row_to_record(row, text_column=text, id_column=id, default_id=f"{id_prefix}{number}")
        except RecordError as error:
            written = row.cells.get(id)
            yield Failure(str(error) if written is None else f"document {str(written)[:100]!r}: {error}")
        else:
            yield InputRecord(row.where, record)
