"""Read a spreadsheet with one event a row, and join each row to its text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from ...errors import RecordError
from ...inputs.detection import SUFFIXES
from ...inputs.tables import Row, read_table
from ...ontology.records import Record
from ...text.keys import name_key
from ..annotations.report import Report
from .rows import EventRow, Filler, TableDocument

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

    @property
    def id(self) -> str:
        return self.id_column or "id"

    @property
    def type(self) -> str:
        return self.type_column or "type"


def read_spreadsheet(
    path: Path, columns: Columns, texts: Iterable[Record] | None, report: Report
) -> list[TableDocument]:
    """Without `texts`, they are in a column, where the first row of a document is enough."""
    named = filter(None, (columns.id_column, columns.type_column, *columns.ignore))
    required = [columns.text_column if texts is None else columns.id, *named]
    optional = [columns.id, columns.type, columns.text_column]
    report.files.append(path)
    groups: dict[str, list[Row]] = defaultdict(list)
    ids_by_text: dict[str, str] = {}
    for row in read_table(path, required=required, optional=optional, sheet=columns.sheet):
        if row.fault:
            raise RecordError(f"{row.where}: {row.fault}")
        report.read["rows"] += 1
        if columns.id in row.cells:
            id = _as_text(row.cells[columns.id])
        else:
            text = _as_text(row.cells[columns.text_column])
            id = text and ids_by_text.setdefault(text, str(len(ids_by_text) + 1))
        if id:
            groups[id].append(row)
        else:
            report.drop("rows that name no document, as merged cells would: fill each in", row.where)
    found = _own_texts(groups, columns) if texts is None else _other_texts(groups, texts, report)
    documents = []
    for id, rows in groups.items():
        if id in found:
            documents.append(TableDocument(id, found[id], list(_events(rows, columns, report))))
        else:
            for row in rows:
                report.drop("rows without a text", row.where, f"id {id!r}")
    if not documents:
        remedy = "Fill in the column of texts" if texts is None else "The ids must be those of --texts, or file names"
        raise RecordError(f"{path}: none of its {report.read['rows']:,} rows has a text. {remedy}.")
    return documents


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


def _events(rows: list[Row], columns: Columns, report: Report) -> Iterator[EventRow]:
    others = {columns.id, columns.text_column, columns.type, *columns.ignore}
    for row in rows:
        cells: dict[str, list[Filler]] = {}
        for name, value in row.cells.items():
            if _UNNAMED.fullmatch(name):
                report.drop("cells in a column without a name", row.where, name)
            elif name not in others:
                name = _REPEATED.sub("", name)
                name = next((other for other in cells if name_key(other) == name_key(name)), name)
                cells.setdefault(name, []).extend([text] for text in _split(value, columns.separator))
        type = _as_text(row.cells.get(columns.type)) or None
        if type or any(cells.values()):
            yield EventRow(row.where, type, cells)


def _split(value: Any, separator: str | None) -> list[str]:
    if not isinstance(value, list):
        value = value.split(separator) if separator and isinstance(value, str) else [value]
    return [text for text in map(_as_text, value) if text]


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else " ".join(str(value).split())
