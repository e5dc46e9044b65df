"""`oonp check`: what gold records hold, and what is wrong with them."""

from pathlib import Path
from typing import Annotated

import typer

from ...errors import RecordError
from ..printing import one_line

EXAMPLES = 5


def check(
    data: Annotated[list[Path], typer.Argument(help="Files of records, one for each split, or a folder of them.")],
    schema: Annotated[Path | None, typer.Option(help="The schema that the records must fit.")] = None,
    lang: Annotated[str | None, typer.Option(help="Whose tokenizer to try. Default: en, or zh for Han text.")] = None,
    pipeline: Annotated[
        str | None, typer.Option(help="Use this pipeline's tokenizer, and measure how much gold its spans reach.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-V", help="List every finding, not only a few.")] = False,
) -> None:
    """Count what the records hold, and find faults before training. Fails if a record is invalid."""
    from wasabi import table

    from ...checking.reach import measure_reach
    from ...checking.spans import blank_pipeline, guess_language, load_any_pipeline, spans_off_tokens
    from ...checking.survey import Split, count_table, findings
    from ...ontology.records.draft import draft_schema, drafting_fault
    from ...ontology.records.files import record_files
    from ...ontology.schema import Schema
    from ...weak_labels.counting import count_found

    declared = Schema.from_file(schema) if schema else None
    splits = [
        Split.read(file, declared) for file in dict.fromkeys(file for path in data for file in record_files(path))
    ]
    records = {where: record for split in splits for where, record in split.records.items()}
    faults = [fault for split in splits for fault in split.faults]
    if not records:
        raise RecordError(faults[0])
    nlp = load_any_pipeline(pipeline) if pipeline else blank_pipeline(lang or guess_language(records.values()))

    rows = [["records", "", *(f"{len(split.records):,}" for split in splits)]]
    rows += [
        [*map(one_line, name), *(f"{count:,}" for count in counts)]
        for name, counts in count_table(splits, declared).items()
    ]
    header = ["", "", *(split.path.name for split in splits)]
    typer.echo(table(rows, header=header, divider=True, aligns=["l", "l", *"r" * len(splits)], max_col=80))

    if pipeline:
        reach = measure_reach(nlp, records.values(), declared or draft_schema(records.values()))
        rows = [
            [one_line(name), f"{part.gold:,}", f"{part.exact / part.gold:.1%}", f"{part.overlapping / part.gold:.1%}"]
            for name, part in reach.items()
        ]
        header = ["Reachable from the pipeline's spans", "gold", "exactly", "by overlap"]
        typer.echo(table(rows, header=header, divider=True, aligns=("l", "r", "r", "r"), max_col=80))

    found = findings(splits, declared)
    drafted = None if declared or drafting_fault(records.values()) else draft_schema(records.values())
    if columns := count_found(records, declared or drafted):
        totals = {name: column.found + len(column.missing) for name, column in columns.items()}
        rows = [
            [one_line(name), f"{totals[name]:,}", f"{column.found:,}", f"{column.found / totals[name]:.0%}"]
            for name, column in columns.items()
        ]
        header = ["Values of weak records", "all", "found in their texts", ""]
        typer.echo(table(rows, header=header, divider=True, aligns=("l", "r", "r", "r"), max_col=80))
    for name, column in columns.items():
        found[f"values of {one_line(name)} that are not in their texts, and so teach nothing"] = column.missing
    found[f"spans off the token boundaries of {nlp.lang!r}"] = list(spans_off_tokens(nlp, records))
    for topic, places in found.items():
        _print_group(f"Warning: {topic}", places, "yellow", None if verbose else EXAMPLES)
    _print_group("Faults", faults, "red", None if verbose else 4 * EXAMPLES)
    if faults:
        raise RecordError(f"{len(faults):,} found, listed above. The first: {faults[0]}")
    typer.secho("The records fit the schema." if declared else "The records are valid. Add --schema to check more.")


def _print_group(title: str, lines: list[str], colour: str, limit: int | None) -> None:
    if lines:
        typer.secho(f"{title} ({len(lines):,})", fg=colour, bold=True)
    for line in lines[:limit]:
        typer.echo(f"  {one_line(line)}")
    if limit and len(lines) > limit:
        typer.echo(f"  and {len(lines) - limit:,} more, which --verbose lists")
