"""`oonp view`: records as one self-contained page."""

import warnings
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ...errors import OonpWarning, RecordError
from ...outputs import check_outputs, kinds, write_text


def view(
    records: Annotated[Path, typer.Argument(help="Records, as JSON Lines: gold data or the output of `oonp parse`.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    ids: Annotated[list[str] | None, typer.Option("--id", help="Show only this document. Can be repeated.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most documents to put in the page.")] = 1000,
    schema: Annotated[
        Path | None, typer.Option(help="Parse values as this schema says, and show weak records by its classes.")
    ] = None,
) -> None:
    """Write a page that shows each document's text, records and graph, and replays the reading."""
    from ...evaluation.review import assess
    from ...export.parsed import with_values
    from ...ontology.records.files import read_records
    from ...ontology.schema import Schema
    from ...viewer import render_page

    check_outputs((output, kinds.PAGE), inputs=[records, schema])
    declared = Schema.from_file(schema) if schema else None
    # The records are assessed before some are chosen, so that the page ranks them as `oonp review` ranks the file.
    assessed = (doubt.to_record() for doubt in assess(read_records(records)))
    chosen = list(islice((record for record in assessed if not ids or str(record["id"]) in ids), limit + 1))
    unseen = set(ids or ()) - {str(record["id"]) for record in chosen}
    if is_partial := len(chosen) > limit:
        message = f"{records} has more documents than the {limit} shown. Raise --limit, or choose some with --id."
        warnings.warn(message, OonpWarning, stacklevel=1)
        chosen.pop()
    elif unseen:
        raise RecordError(f"{records}: no record has the id {min(unseen)!r}. Check --id.")
    elif not chosen:
        raise RecordError(f"{records}: the file holds no records. Write one JSON object on each line.")
    shown = with_values(chosen, declared) if declared else chosen
    write_text(output, render_page(shown, schema=declared, is_partial=is_partial), kinds.PAGE)
    typer.echo(f"Wrote {len(chosen)} document{'' if len(chosen) == 1 else 's'} to {output}")
