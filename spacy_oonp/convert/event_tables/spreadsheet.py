"""Read a spreadsheet with one event a row, and join each row to its text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from ...errors import RecordError
from ...inputs.detection import SUFFIXES
from ...inputs.tables import Row, read_table
from ...inputs.tables.placeholders import is_error_or_dash
from ...ontology.records import Record
from ...ontology.schema import Schema
from ...text.keys import name_key
from ..annotations.report import Report
from .cells import CellReader, as_text
from .columns import leave_out_remarks
from .rows import EventRow, Filler, TableDocument

_PLACEHOLDERS = "cells that only hold a place, read as empty"
_UNNAMED = re.compile(r"column \d+")
_REPEATED = re.compile(r" \(column \d+\)$")  # how a table's reader names a second column of one name


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The options of `oonp convert --from table`."""

    id_column: str | None = None
    text_column: str = "text"
    type_column: str | None = None
    separator: str | None = None
    ignore: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None

    @property
    def id(self) -> str:
        return self.id_column or "id"

    @property
    def type(self) -> str:
        return self.type_column or "type"


def read_spreadsheet(
    path: Path, columns: Columns, texts: Iterable[Record] | None, report: Report, schema: Schema | None = None
) -> list[TableDocument]:
    """Without `texts`, the table has a column of texts. It need only be filled in on a document's first row."""
    named = filter(None, (columns.id_column, columns.type_column, *columns.ignore))
    required = [columns.text_column if texts is None else columns.id, *named]
    optional = [columns.id, columns.type, columns.text_column]
    report.files.append(path)
    groups: dict[str, list[Row]] = defaultdict(list)
    ids_by_text: dict[str, str] = {}
    table = read_table(
        path,
        required=required,
        optional=optional,
        sheet=columns.sheet,
        encoding=columns.encoding,
        all_as_text=True,
        on_tags=partial(report.leave_out, "rows of tags under the header"),
    )
    for row in table:
        if row.fault:
            raise RecordError(f"{row.where}: {row.fault}")
        report.read["rows"] += 1
        row = _without_placeholders(row, columns, report)
        if columns.id in row.cells:
            id = as_text(row.cells[columns.id])
        else:
            text = as_text(row.cells[columns.text_column])
            id = text and ids_by_text.setdefault(text, str(len(ids_by_text) + 1))
        if id:
            groups[id].append(row)
        else:
            report.drop("rows that name no document: fill in the id or the text of each", row.where)
    found = _own_texts(groups, columns) if texts is None else _other_texts(groups, texts, report)
    documents = []
    for id, rows in groups.items():
        if id in found:
            reader = CellReader(found[id], columns.separator, schema)
            documents.append(TableDocument(id, found[id], list(_events(rows, columns, reader, report))))
            if len(rows) > 1 and columns.id not in rows[0].cells:
                topic = "rows with the same text, read as one document; a column of ids would keep them apart"
                report.note(topic, rows[0].where, f"{len(rows):,} rows have {found[id][:40]!r}")
        else:
            for row in rows:
                report.drop("rows without a text", row.where, f"id {id!r}")
    if not documents:
        remedy = "Fill in the column of texts" if texts is None else "The ids must be those of --texts, or file names"
        raise RecordError(f"{path}: none of its {report.read['rows']:,} rows has a text. {remedy}.")
    if schema is None:
        leave_out_remarks(documents, report)
    return documents


def _without_placeholders(row: Row, columns: Columns, report: Report) -> Row:
    """Count the cells that give no value, and empty an id or a text that only holds a place."""
    for name, reason in row.reasons.items():
        if name in columns.ignore:
            continue
        if reason.is_loss:
            report.drop(f"cells that hold {reason.what}", row.where, name)
        else:
            report.leave_out(_PLACEHOLDERS, row.where, f"{name}: {reason.what}")
    emptied = [name for name in (columns.id, columns.text_column) if is_error_or_dash(as_text(row.cells.get(name)))]
    for name in emptied:
        report.leave_out(_PLACEHOLDERS, row.where, f"{name}: {row.cells[name]!r}")
    return row._replace(cells=row.cells | dict.fromkeys(emptied))


def _own_texts(groups: dict[str, list[Row]], columns: Columns) -> dict[str, str]:
    found: dict[str, str] = {}
    for id, rows in groups.items():
        filled = [row for row in rows if row.cells[columns.text_column] is not None]
        for row in filled:
            text = found.setdefault(id, str(filled[0].cells[columns.text_column]))
            if str(row.cells[columns.text_column]).split() != text.split():
                raise RecordError(f"{row.where}: the id {id!r} has another text in {filled[0].where}. Correct one.")
    return found


def _other_texts(groups: dict[str, list[Row]], texts: Iterable[Record], report: Report) -> dict[str, str]:
    """An id is that of a text, or else names one file in any letter case, with or without its folder and suffix."""
    exact: dict[str, list[str]] = defaultdict(list)
    loose = defaultdict(set)
    for record in texts:
        report.read["texts"] += 1
        exact[id := str(record.id)].append(record.text)
        for form in (id, id.rpartition(":")[2], PurePosixPath(id).name):
            loose[_file_key(form)].add(id)
    found, used = {}, set()
    for id, rows in groups.items():
        matches = [id] if id in exact else sorted(loose[_file_key(id)])
        if len(candidates := {text for match in matches for text in exact[match]}) > 1:
            raise RecordError(f"{rows[0].where}: the id {id!r} fits several texts, {matches[:3]}. Give each its own.")
        if candidates:
            found[id] = candidates.pop()
            used.update(matches)
    for id in (id for id in exact if id not in used):
        report.leave_out("texts without a row: to teach that one has no event, give it a row with only its id", id)
    return found


def _file_key(name: str) -> str:
    key = name_key(name).replace("\\", "/")
    suffix = PurePosixPath(key).suffix
    return key.removesuffix(suffix) if any(suffix in known for known in SUFFIXES.values()) else key


def _events(rows: list[Row], columns: Columns, reader: CellReader, report: Report) -> Iterator[EventRow]:
    others = {columns.id, columns.text_column, columns.type, *columns.ignore}

    def filler(value: str, row: Row, column: str) -> Filler:
        if not reader.is_placeholder(value, None if column == columns.type else column):
            return [value]
        report.leave_out(_PLACEHOLDERS, row.where, f"{column}: {value!r}")
        return []

    for row in rows:
        cells: dict[str, list[Filler]] = {}
        spellings: dict[str, str] = {}
        for name, cell in row.cells.items():
            if _UNNAMED.fullmatch(name):
                report.drop("cells in a column without a name", row.where, name)
            elif name not in others:
                name = _REPEATED.sub("", name)
                values = reader.split(cell)
                if len(values) > 1 and isinstance(cell, str) and not columns.separator:
                    report.repair("cells that list several values, split", row.where, f"{name}: {values}")
                fillers = [filler(value, row, name) for value in values]
                cells.setdefault(spellings.setdefault(name_key(name), name), []).extend(fillers)
        # A placeholder among real values keeps its place, so that "$5; -" still pairs up with two items.
        cells = {name: fillers if any(fillers) else [] for name, fillers in cells.items()}
        written = as_text(row.cells.get(columns.type))
        type = written if written and filler(written, row, columns.type) else None
        if type or any(cells.values()):
            yield EventRow(row.where, type, cells)
