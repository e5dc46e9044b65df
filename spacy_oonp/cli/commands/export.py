from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from ...errors import OonpError
from ..options import Encoding


def export(
    records: Annotated[Path, typer.Argument(help="Records, as JSON Lines.")],
    to: Annotated[
        str, typer.Option(help="sheet, csv, parquet, sqlite, postgres, graphml, turtle, neo4j, labelstudio or brat.")
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            help="A .csv or .xlsx file for sheet; a file for sqlite, graphml and turtle; a URL for postgres; "
            "else a folder.",
        ),
    ],
    escape_formulas: Annotated[
        bool, typer.Option(help="In CSV files, keep a spreadsheet from running any text as a formula.")
    ] = True,
    schema: Annotated[Path | None, typer.Option(help="Parse values as it says, or offer its labels in a tool.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a database's rows, whatever they hold.")] = False,
    known: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Match objects to known things: id, name, aliases, type.")
    ] = None,
    min_score: Annotated[
        float | None, typer.Option(help="How alike a name must be to a known one to be suggested.")
    ] = None,
    same_name: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="In this class, equal names are one entity.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Write records as a sheet, tables, a database, a graph, or pre-annotations for an annotation tool."""
    from ...export import export_records, format_name
    from ...identity import MIN_SCORE, link_records
    from ...inputs.known import read_known
    from ...ontology.records.files import read_records
    from ...ontology.schema import Schema

    to = format_name(to)
    if min_score is not None and not known:
        raise OonpError("--min-score concerns suggestions from a table of known things. Give one with --known.")
    rest = read_records(records)
    if (first := next(rest, None)) is None:
        raise OonpError(f"{records} holds no records. Check the path, and the step that wrote it.")
    found: Iterable[Any] = chain([first], rest)
    if known or same_name:
        things = read_known(known, encoding=encoding) if known else []
        least = MIN_SCORE if min_score is None else min_score
        found = link_records(found, things, min_score=least, same_name=same_name or ())
    export_records(
        found,
        to,
        output,
        escape_formulas=escape_formulas,
        schema=Schema.from_file(schema) if schema else None,
        replace=replace,
        inputs=[records, schema, known],
    )
    typer.echo("Wrote to PostgreSQL" if to == "postgres" else f"Wrote {output}")
