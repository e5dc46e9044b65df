import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...errors import OonpError
from ...outputs import check_outputs, kinds, write_text
from ...text.files import check_encoding
from ..options import Encoding
from ..printing import one_line

if TYPE_CHECKING:
    from ...convert.annotations.report import Report
    from ...ontology.records import Record
    from ...ontology.schema import Schema

FORMATS = ("brat", "labelstudio", "doccano", "prodigy", "inception", "docred", "babi", "table", "muc")
EXAMPLES = 3
_TEXT_FORMATS = ("table", "brat", "babi")
_OWN_OPTIONS = {
    "final_only": "babi",
    "text_field": "labelstudio",
    "label_feature": "inception",
    **dict.fromkeys(("texts", "id_column", "text_column", "type_column", "separator", "ignore", "sheet"), "table"),
}  # each applies to one format


def _column(purpose: str, default: str) -> Any:
    return typer.Option(metavar="NAME", help=f"For table: the column that {purpose}. Default: {default}.")


def convert(
    input: Annotated[Path, typer.Argument(help="An export: a file or a folder.")],
    format: Annotated[str, typer.Option("--from", help=f"One of: {', '.join(FORMATS)}.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The records to write, as JSON Lines.")],
    same_as: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="A relation that joins its ends into one object.")
    ] = None,
    no_relation: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="A relation that says there is no link.")
    ] = None,
    merge_equal_strings: Annotated[
        bool, typer.Option("--merge-equal-strings", help="Mentions with one string and label are one object.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if anything is dropped or guessed.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-V", help="List every repair, not only a few.")] = False,
    final_only: Annotated[
        bool, typer.Option("--final-only", help="For babi: keep only what holds at the end of each story.")
    ] = False,
    schema_output: Annotated[Path | None, typer.Option(help="Also write a schema for the records here.")] = None,
    text_field: Annotated[
        str | None, typer.Option(metavar="NAME", help="For labelstudio: the field of data that holds the text.")
    ] = None,
    label_feature: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="For inception: the feature that holds a layer's labels.")
    ] = None,
    as_property: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="A relation whose target is a property of its source.")
    ] = None,
    as_property_of: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="A relation whose source is a property of its target.")
    ] = None,
    schema: Annotated[Path | None, typer.Option(help="A schema, whose classes, properties and links are used.")] = None,
    texts: Annotated[Path | None, typer.Option(help="For table: the texts, as `oonp parse` reads them.")] = None,
    id_column: Annotated[str | None, _column("names the document", "id")] = None,
    text_column: Annotated[str | None, _column("holds its text", "text")] = None,
    type_column: Annotated[str | None, _column("holds the event's class", "type")] = None,
    separator: Annotated[
        str | None, typer.Option(help="For table: the mark between several values in one cell.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="NAME", help="For table: a column to leave out.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="For table: the sheet of an xlsx file.")] = None,
    encoding: Encoding = None,
) -> None:
    """Convert an annotation export or a table to records, and say what was read, repaired and dropped."""
    from ...convert.annotations.conversion import convert_export
    from ...convert.babi import babi_schema, read_babi
    from ...ontology.records.draft import draft_schema
    from ...ontology.records.files import write_records
    from ...ontology.schema import Schema

    format = _format_name(format)
    own: dict[str, Any] = {"final_only": final_only, "text_field": text_field, "label_feature": label_feature}
    own |= {"texts": texts, "id_column": id_column, "text_column": text_column, "type_column": type_column}
    own |= {"separator": separator, "ignore": ignore, "sheet": sheet}
    own = {name: value for name, value in own.items() if value}
    for name in own:
        if _OWN_OPTIONS[name] != format:
            raise OonpError(f"{_flag(name)} applies to {_OWN_OPTIONS[name]}, not to {format}. Remove it.")
    if encoding:
        if format not in _TEXT_FORMATS:
            raise OonpError(f"--encoding does not apply to {format}, which is always UTF-8. Remove it.")
        own["encoding"] = check_encoding(encoding)
    meanings: dict[str, Any] = {
        "same_as": same_as,
        "no_relation": no_relation,
        "as_property": as_property,
        "as_property_of": as_property_of,
        "merge_equal_strings": merge_equal_strings,
    }
    meanings = {name: value for name, value in meanings.items() if value}
    outputs = (output, kinds.CONVERTED), (schema_output, kinds.SCHEMA)
    check_outputs(*outputs, inputs=[input, *filter(None, (texts, schema))])
    if meanings and format in ("babi", "table", "muc"):
        raise OonpError(f"Options for relations do not apply to {format}. Remove {', '.join(map(_flag, meanings))}.")
    if schema and format == "babi":
        raise OonpError("--schema does not apply to babi. Remove it.")
    declared = Schema.from_file(schema) if schema else None
    if format == "babi":
        records = read_babi(input, **own)
        typer.echo(f"Read {len(records):,} stories.")
    else:
        if format in ("table", "muc"):
            records, declared, report = convert_rows(input, format, declared, **own)
        else:
            records, report = convert_export(input, format, schema=declared, **meanings, **own)
        check_outputs(*outputs, inputs=report.files)
        print_report(report, verbose)
        if strict and (report.losses or report.guesses):
            found = f"{len(report.losses):,} dropped and {len(report.guesses):,} guessed"
            raise OonpError(f"{found}, so nothing is written. Correct them, or omit --strict.")
        if not any(record.objects for record in records) and _has_objects(output):
            raise OonpError(f"No document has a span, so {output} is left as it was. Check the export and --from.")
    # Drafting can fail, so it comes before anything is written.
    if schema_output and not declared:
        declared = babi_schema(input, encoding) if format == "babi" else draft_schema(records)
    write_records(output, records, keep_old=True)
    if schema_output and declared:
        write_text(schema_output, declared.to_yaml(), kinds.SCHEMA)
    typer.echo(f"Wrote {output}: {_listed(_count(records, are_rows=format in ('table', 'muc')))}.")


def convert_rows(
    path: Path, format: str, schema: "Schema | None", *, texts: Path | None = None, **columns: Any
) -> "tuple[list[Record], Schema | None, Report]":
    from ...convert.annotations.report import Report
    from ...convert.event_tables.assembly import assemble
    from ...convert.event_tables.conversion import convert_table
    from ...convert.event_tables.muc import read_muc
    from ...convert.event_tables.spreadsheet import Columns

    report, found = Report(), None
    if texts:
        from ...inputs import read_documents

        found = read_documents(texts, encoding=columns.get("encoding"))
    if format == "muc":
        return assemble(read_muc(path, report), schema, report), schema, report
    return *convert_table(path, Columns(**columns), found, schema, report), report


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _has_objects(path: Path) -> bool:
    return path.is_file() and re.search(rb'"objects":\s*\[\s*\{', path.read_bytes()) is not None


def _format_name(written: str) -> str:
    from ...validation import unknown

    name = "".join(filter(str.isalpha, written.lower())).replace("redocred", "docred")
    if name not in FORMATS:
        raise OonpError(f"--from: {unknown('format', written, FORMATS)}")
    return name


def print_report(report: "Report", verbose: bool) -> None:
    from ...convert.annotations.report import Outcome

    typer.echo(f"Read: {_listed(report.read)}.")
    for (outcome, topic), entries in report.grouped().items():
        is_loss = outcome in (Outcome.GUESSED, Outcome.DROPPED)
        typer.secho(f"{outcome}: {topic} ({len(entries):,})", fg="red" if is_loss else None, bold=True)
        shown = entries if verbose or is_loss else entries[:EXAMPLES]
        for entry in shown:
            typer.echo(f"  {one_line(entry)}")
        if len(shown) < len(entries):
            typer.echo(f"  and {len(entries) - len(shown):,} more, which --verbose lists")
    if not report.losses:
        typer.echo("Nothing was dropped.")
    for warning in report.warnings:
        typer.secho(f"Warning: {warning}", fg="yellow", err=True)


def _count(records: "list[Record]", *, are_rows: bool) -> dict[str, int]:
    objects = [obj for record in records for obj in record.objects or ()]
    events = sum(obj.event is not None or (are_rows and obj.id.startswith("e")) for obj in objects)
    return {
        "records": len(records),
        "mentions": sum(len(record.mentions or ()) for record in records),
        "objects": len(objects) - events,
        "events": events,
        "properties": sum(len(obj.properties or ()) for obj in objects),
        "links": sum(len(record.links or ()) for record in records),
    }


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items() if count or name == "links")
