"""`oonp check`: what gold records hold, and what is wrong with them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...errors import RecordError
from ..printing import one_line

if TYPE_CHECKING:
    from ...checking.histories import Changes
    from ...weak_labels.counting import Column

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

    from ...checking.categories import category_findings, category_table
    from ...checking.estimate import estimate_training
    from ...checking.histories import history_findings, survey_histories
    from ...checking.reach import measure_reach
    from ...checking.spans import blank_pipeline, guess_language, load_any_pipeline, spans_off_tokens
    from ...checking.survey import Split, count_table, findings, training_splits
    from ...convert.event_tables.fields import draft_with_fields
    from ...ontology.records.draft import drafting_fault
    from ...ontology.records.files import record_files
    from ...ontology.schema import Schema
    from ...weak_labels.counting import count_found, likely_date_order

    declared = Schema.from_file(schema) if schema else None
    splits = [
        Split.read(file, declared) for file in dict.fromkeys(file for path in data for file in record_files(path))
    ]
    records = {where: record for split in splits for where, record in split.records.items()}
    faults = [fault for split in splits for fault in split.faults]
    if not records:
        raise RecordError(faults[0])
    nlp = load_any_pipeline(pipeline) if pipeline else blank_pipeline(lang or guess_language(records.values()))

    drafted = None if declared or drafting_fault(records.values()) else draft_with_fields(records.values())
    known = declared or drafted

    files = [split.path.name for split in splits]
    sizes = {("records", ""): [len(split.records) for split in splits]}
    _print_counts(["", "", *files], sizes | count_table(splits, declared))
    found = findings(splits, declared, drafted)
    if known:
        _print_counts(["Category", "value", *files], category_table(splits, known))
        found |= category_findings(splits, known)

    if pipeline:
        reach = measure_reach(nlp, records.values(), known or draft_with_fields(records.values()))
        rows = [
            [one_line(name), f"{part.gold:,}", f"{part.exact / part.gold:.1%}", f"{part.overlapping / part.gold:.1%}"]
            for name, part in reach.items()
        ]
        header = ["Reachable from the pipeline's spans", "gold", "exactly", "by overlap"]
        typer.echo(table(rows, header=header, divider=True, aligns=("l", "r", "r", "r"), max_col=80))

    columns = count_found(records, known)
    _print_columns(columns)
    for name, column in columns.items():
        found[f"values of {one_line(name)} that are not in their texts, and so teach nothing"] = column.missing
        found[f"values of {one_line(name)} that cannot be parsed, and so match only by their words"] = column.unparsed
    histories = survey_histories(nlp, records, known)
    _print_histories(histories)
    found |= {one_line(topic): places for topic, places in history_findings(histories).items()}
    if known and (order := likely_date_order(records.values(), known)):
        found["dates such as 03/04/2020, which can be read in two ways"] = [
            f"More of the dates are found if you add `date_order: {order}` to the schema."
        ]
    found[f"spans off the token boundaries of {nlp.lang!r}"] = list(spans_off_tokens(nlp, records))
    for topic, places in found.items():
        _print_group(f"Warning: {topic}", places, "yellow", None if verbose else EXAMPLES)
    _print_group("Faults", faults, "red", None if verbose else 4 * EXAMPLES)
    if faults:
        raise RecordError(f"{len(faults):,} found, listed above. The first: {faults[0]}")
    typer.echo(estimate_training(record.text for split in training_splits(splits) for record in split.records.values()))
    typer.secho("The records fit the schema." if declared else "The records are valid. Add --schema to check more.")


def _print_counts(header: list[str], counts: dict[tuple[str, str], list[int]]) -> None:
    from wasabi import table

    if rows := [[*map(one_line, name), *(f"{count:,}" for count in own)] for name, own in counts.items()]:
        typer.echo(table(rows, header=header, divider=True, aligns=["l", "l", *"r" * (len(header) - 2)], max_col=80))


def _print_figures(header: list[str], rows: list[list[Any]]) -> None:
    """A table with a name and then figures in each row."""
    from wasabi import table

    if rows:
        typer.echo(table(rows, header=header, divider=True, aligns=["l", *"r" * (len(header) - 1)], max_col=80))


def _print_columns(columns: dict[str, "Column"]) -> None:
    rows = []
    for name, column in columns.items():
        total = column.found + len(column.missing)
        share = f"{column.found / total:.0%}"
        rows.append([one_line(name), f"{total:,}", f"{column.found:,}", share, len(column.unparsed) or ""])
    not_parsed = "not parsed" if any(column.unparsed for column in columns.values()) else ""
    _print_figures(["Values of weak records", "all", "found in their texts", "", not_parsed], rows)


def _print_histories(histories: dict[str, "Changes"]) -> None:
    rows = []
    for name, own in histories.items():
        values = own.found + len(own.missing)
        found = f"{own.found:,} of {values:,}" if values else ""
        rows.append([one_line(name), f"{own.count:,}", f"{own.unnamed:,}", f"{len(own.inside_sentences):,}", found])
    _print_figures(["Histories", "changes", "unnamed", "inside a sentence", "values found in their texts"], rows)


def _print_group(title: str, lines: list[str], colour: str, limit: int | None) -> None:
    if lines:
        typer.secho(f"{title} ({len(lines):,})", fg=colour, bold=True)
    for line in lines[:limit]:
        typer.echo(f"  {one_line(line)}")
    if limit and len(lines) > limit:
        typer.echo(f"  and {len(lines) - limit:,} more, which --verbose lists")
