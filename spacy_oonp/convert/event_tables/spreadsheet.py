"""Read a spreadsheet with one document or event a row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...errors import RecordError
from ...inputs.tables import Row, read_table
from ...inputs.tables.placeholders import is_error_or_dash
from ...inputs.tables.rows import as_id
from ...ontology.records import Record
from ...ontology.schema import PropertySpec, Schema
from ...text.keys import name_key
from ..annotations.report import Report
from .cells import CellReader, as_text
from .currencies import currency_columns, join_currencies
from .layout import column_specs
from .lists import Part
from .rows import EventRow, Filler, TableDocument
from .serial_dates import read_serial_dates
from .texts import Text, other_texts, own_texts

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


class Table(NamedTuple):
    documents: list[TableDocument]
    has_fields: bool  # whether there is no schema, and the table has one row a document and no column of types


def read_spreadsheet(
    path: Path, columns: Columns, texts: Iterable[Record] | None, report: Report, schema: Schema | None = None
) -> Table:
    """Without `texts`, the table has a column of texts. It need only be filled in on a document's first row."""
    groups = _with_texts(_rows_by_id(path, columns, texts is None, report), columns, texts, report)
    if not groups:
        remedy = "Fill in the column of texts" if texts is None else "The ids must be those of --texts, or file names"
        raise RecordError(f"{path}: none of its {report.read['rows']:,} rows has a text. {remedy}.")
    header = list(next(iter(groups.values()))[0].cells)
    type_column = _type_column(header, columns, schema)
    repeated = next((rows for rows in groups.values() if len(rows) > 1), None)
    if repeated and not schema and not type_column:
        topic = "a document has several rows, so each row is read as an event, and not as a document's fields"
        report.choose(topic, repeated[1].where, f"the same document as {repeated[0].where}")
    specs = column_specs(schema) if schema else {}
    ignored = {name_key(name) for name in (columns.id, columns.text_column, type_column, *columns.ignore) if name}
    kept = [name for name in header if name_key(name) not in ignored]
    has_fields = bool(kept) and not (schema or type_column or repeated)
    currencies = currency_columns(kept, specs if schema else None, has_fields=has_fields)
    specs |= {name_key(column): specs.get(name_key(amounts), []) for column, amounts in currencies.items()}
    documents = []
    for (id, text), rows in groups.items():
        cells = CellReader(text, columns.separator, schema, has_fields=has_fields)
        reader = _RowReader(cells, specs, ignored, type_column, bool(columns.separator), report)
        documents.append(TableDocument(id, text, list(map(reader.read, rows))))
        for row in documents[-1].rows:
            join_currencies(row, currencies, schema, report)
    read_serial_dates(documents, specs, report)
    return Table(documents, has_fields)


def _rows_by_id(path: Path, columns: Columns, has_texts: bool, report: Report) -> dict[str, list[Row]]:
    """Without a column of ids, a document has the number of its first row, as it has in `oonp parse`."""
    named = filter(None, (columns.id_column, columns.type_column, *columns.ignore))
    report.files.append(path)
    groups: dict[str, list[Row]] = defaultdict(list)
    ids_by_text: dict[str, str] = {}
    table = read_table(
        path,
        required=[columns.text_column if has_texts else columns.id, *named],
        optional=[columns.id, columns.type, columns.text_column],
        sheet=columns.sheet,
        encoding=columns.encoding,
        all_as_text=True,
        on_tags=partial(report.leave_out, "rows of tags under the header"),
    )
    for number, row in enumerate(table, 1):
        if row.fault:
            raise RecordError(f"{row.where}: {row.fault}")
        report.read["rows"] += 1
        row = _without_placeholders(row, columns, report)
        if columns.id in row.cells:
            id = as_id(row.cells[columns.id])
        else:
            text = as_text(row.cells[columns.text_column])
            id = text and ids_by_text.setdefault(text, str(number))
        if id:
            groups[id].append(row)
        else:
            report.drop("rows that name no document: fill in the id or the text of each", row.where)
    return groups


def _with_texts(
    groups: dict[str, list[Row]], columns: Columns, texts: Iterable[Record] | None, report: Report
) -> dict[Text, list[Row]]:
    found = own_texts(groups, columns.text_column) if texts is None else other_texts(groups, texts, report)
    joined: dict[Text, list[Row]] = defaultdict(list)
    for id, rows in groups.items():
        if id not in found:
            for row in rows:
                report.drop("rows without a text", row.where, f"id {id!r}")
            continue
        joined[found[id]] += rows
        if len(rows) > 1 and columns.id not in rows[0].cells:
            topic = "rows with the same text, read as one document; a column of ids would keep them apart"
            report.note(topic, rows[0].where, f"{len(rows):,} rows have {found[id].text[:40]!r}")
    return joined


def _type_column(header: Sequence[str], columns: Columns, schema: Schema | None) -> str | None:
    """Under a schema that has fields and no events, "type" is a name like any other."""
    classes = schema.objects.values() if schema else []
    has_only_fields = any(spec.document for spec in classes) and not any(spec.event for spec in classes)
    is_ignored = name_key(columns.type) in map(name_key, columns.ignore)
    return columns.type if columns.type in header and not (has_only_fields or is_ignored) else None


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


@dataclass
class _RowReader:
    cells: CellReader
    specs: Mapping[str, Sequence[PropertySpec]]
    ignored: set[str]  # the keys of the columns that hold no values
    type_column: str | None
    has_separator: bool
    report: Report

    def read(self, row: Row) -> EventRow:
        cells: dict[str, list[Filler]] = {}
        spellings: dict[str, str] = {}
        for name, cell in row.cells.items():
            if _UNNAMED.fullmatch(name):
                self.report.drop("cells in a column without a name", row.where, name)
            elif name_key(name) not in self.ignored:
                name = _REPEATED.sub("", name)
                parts = self.cells.split(cell, self.specs.get(name_key(name), ()))
                if len(parts) > 1 and isinstance(cell, str) and not self.has_separator:
                    values = [part.text for part in parts]
                    self.report.repair("cells that list several values, split", row.where, f"{name}: {values}")
                fillers = [self._filler(part, row, name) for part in parts]
                cells.setdefault(spellings.setdefault(name_key(name), name), []).extend(fillers)
        # A placeholder among real values keeps its place, so that "$5; -" still pairs up with two items.
        cells = {name: fillers if any(fillers) else [] for name, fillers in cells.items()}
        unread = {name for name, reason in row.reasons.items() if reason.is_loss}
        return EventRow(row.where, self._type(row), cells, unread)

    def _type(self, row: Row) -> str | None:
        if not self.type_column or not (written := as_text(row.cells[self.type_column])):
            return None
        return written if self._filler(Part(written), row, self.type_column) else None

    def _filler(self, part: Part, row: Row, column: str) -> Filler:
        if part.is_quoted or not self.cells.is_placeholder(part.text, None if column == self.type_column else column):
            return [part.text]
        self.report.leave_out(_PLACEHOLDERS, row.where, f"{column}: {part.text!r}")
        return []
