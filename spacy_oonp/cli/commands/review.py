"""`oonp review`: the documents that a person should check first."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ...errors import OonpError
from ...outputs import check_outputs, kinds
from ..printing import one_line


def review(
    records: Annotated[Path, typer.Argument(help="The output of `oonp parse`.")],
    limit: Annotated[int, typer.Option(min=1, help="How many documents to list.")] = 20,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write those records, for `oonp view` or to correct.")
    ] = None,
    skip_corrected: Annotated[
        Path | None, typer.Option(help="Leave out the texts that people labelled in this file or folder of records.")
    ] = None,
) -> None:
    """List the least certain documents."""
    from wasabi import table

    from ...evaluation.review import Doubt, assess, greatest_doubts
    from ...ontology.records.files import read_records, record_files, write_records
    from ...ontology.records.provenance import labeller
    from ...text.keys import words_key

    check_outputs((output, kinds.PREDICTIONS), inputs=[records, skip_corrected])
    total = empty = 0
    gold = (
        record for file in (record_files(skip_corrected) if skip_corrected else ()) for record in read_records(file)
    )
    done = {words_key(record.text) for record in gold if record.objects is not None and not labeller(record)}

    def counted() -> Iterator[Doubt]:
        nonlocal total, empty
        for doubt in assess(read_records(records)):
            if not done or words_key(doubt.ontology["text"]) not in done:
                total += 1
                empty += doubt.is_empty
                yield doubt

    doubts = greatest_doubts(counted(), limit)
    if done and not total:
        raise OonpError(f"{records}: every document has been corrected. Parse some more.")
    if not doubts:
        raise OonpError(f"{records}: no object, property or link has a score. Give the output of a trained pipeline.")
    rows = [
        (
            one_line(d.ontology["id"]),
            f"{d.expected_errors:.2f}",
            f"{d.missed:.2f}",
            d.facts,
            f"{d.weakest_score:.2f}",
            one_line(d.weakest),
        )
        for d in doubts
    ]
    header = ("Document", "Expected errors", "Probably missed", "Facts", "Lowest score", "Its fact")
    text = table(rows, header=header, divider=True, aligns=("l", "r", "r", "r", "r", "l"), max_col=60)
    typer.echo("\n".join(line.rstrip() for line in text.strip("\n").splitlines()))
    note = f" Nothing was found in {empty}." if empty else ""
    typer.echo(f"\n{len(doubts)} of {total} documents.{note}")
    if output:
        write_records(output, (doubt.to_record() for doubt in doubts), keep_old=True)
