"""`oonp convert --from table`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ...errors import OonpError
from ...ontology.elements import Parsed
from ...ontology.records import Record
from ...ontology.records.conformance import conform
from ...ontology.schema import PropertySpec, Schema
from ...values import parse_value
from ..annotations.report import Report
from .assembly import assemble
from .columns import leave_out_remarks
from .fields import DOCUMENT, draft_with_fields, schema_of_texts
from .spreadsheet import Columns, read_spreadsheet


def convert_table(
    path: Path, columns: Columns, texts: Iterable[Record] | None, schema: Schema | None, report: Report
) -> tuple[list[Record], Schema | None]:
    """The weak records, and their schema if it was given or the table has one row a document."""
    documents, has_fields = read_spreadsheet(path, columns, texts, report, schema)
    if has_fields:
        records = assemble(documents, schema_of_texts(documents), report)
        schema = draft_with_fields(records)
        records = [conform(record, schema) for record in records]
        _report_draft(schema, report)
    else:
        if schema is None:
            leave_out_remarks(documents, report)
        records = assemble(documents, schema, report)
    if schema:
        with suppress(OonpError):  # without the extra for values, the records can still be made
            _report_unparsed(records, schema, report)
    return records, schema


def _report_draft(schema: Schema, report: Report) -> None:
    fields = schema.objects[DOCUMENT].properties
    kinds = ", ".join(f"{name} ({_kind(spec)})" for name, spec in fields.items())
    report.choose("one row a document, and a field for each column", kinds)
    if schema.date_order:
        report.choose("the order of dates such as 03/04/2020, as other cells show it", schema.date_order)


def _kind(spec: PropertySpec) -> str:
    return (spec.parse or spec.type) + (", many" if spec.many else "")


def _report_unparsed(records: Sequence[Record], schema: Schema, report: Report) -> None:
    settings = {"currency": schema.currency, "date_order": schema.date_order, "decimal_mark": schema.decimal_mark}
    for record in records:
        for obj in record.objects or ():
            for name, prop in (obj.properties or {}).items():
                kind = schema.objects[obj.type].properties[name].parse
                for value in record.values_of(prop):
                    if kind and parse_value(value, kind, **settings) == Parsed():
                        topic = "cells that cannot be parsed, kept as text"
                        report.note(topic, f"document {record.id!r}", f"{name} ({kind}): {value!r}")
