import json
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from ...errors import OonpError, OonpWarning
from ...outputs import STANDARD_OUTPUT, check_not_input, is_empty, kinds, naming_failures, open_stream
from ..options import SOME_FAILED, Code, Encoding, Given, IdColumn, InputFormat, Sheet, TextColumn
from ..printing import one_line


def parse(
    model: Annotated[str, typer.Argument(help="A pipeline's folder, or the name of its installed package.")],
    input: Annotated[
        Path, typer.Argument(help="A text, PDF, Word or HTML file, a table, records, a folder of them, or -.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write records here, or to -. Without it, print each ontology."),
    ] = None,
    given: Given = "",
    workers: Annotated[int, typer.Option(min=1, help="Processes to parse in. Each uses one core.")] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Parse only what the output lacks.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")] = False,
    actions: Annotated[bool, typer.Option(help="Write the trace that `oonp view` replays.")] = True,
    code: Code = None,
    schema: Annotated[
        Path | None,
        typer.Option(help="The pipeline's schema with other descriptions, or other settings for parsing values."),
    ] = None,
    format: InputFormat = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    mix_pipelines: Annotated[
        bool, typer.Option("--mix-pipelines", help="Resume an output that another pipeline began.")
    ] = False,
) -> None:
    """Turn documents into records. A bad document is reported and left out, and the exit status is then 3."""
    from tqdm import tqdm

    from ...inputs import Failure, InputRecord, Inputs
    from ...ontology.schema import Schema
    from ...running.ledger import Ledger
    from ...running.output import check_output, open_output
    from ...running.workers import Task, Workers
    from ...values import ValueCounts

    inputs = Inputs(
        input,
        output=output,
        format=format,
        text_column=text_column,
        id_column=id_column,
        sheet=sheet,
        encoding=encoding,
    )
    is_file = output not in (None, STANDARD_OUTPUT)
    if output and is_file:
        check_not_input(output, [*inputs.files, code, schema])
        check_output(output, resume=resume, overwrite=overwrite)
    elif resume:
        raise OonpError("--resume continues a file. Name it with --output.")
    task = Task(model, given, actions, code, Schema.from_file(schema) if schema else None)
    counts: Counter[str] = Counter()
    started = time.monotonic()
    with ExitStack() as stack:
        pool = stack.enter_context(Workers(task, workers))
        ledger = stack.enter_context(closing(Ledger()))
        origin, file = pool.origin(), None
        values = ValueCounts(origin.schema)
        if output and is_file:
            # In the folder that is read, any records but a pipeline's are an input.
            is_inside = inputs.folder and output.resolve().is_relative_to(inputs.folder.resolve())
            kind = kinds.PREDICTIONS if is_inside else kinds.RECORDS
            opened = open_output(
                output, ledger, resume=resume, overwrite=overwrite, origin=origin, mix=mix_pipelines, kind=kind
            )
            file = stack.enter_context(opened)
        elif output:
            stack.enter_context(naming_failures(output))
            file = stack.enter_context(open_stream(output))
        # With None, tqdm draws only on a terminal.
        progress = stack.enter_context(tqdm(unit="doc", disable=None if is_file else True, leave=False))
        progress.total = None if progress.disable else inputs.count()

        def still_to_do() -> Iterator[InputRecord | Failure]:
            for item in inputs:
                if admitted := ledger.admit(item) if isinstance(item, InputRecord) else item:
                    yield admitted
                else:
                    counts["kept"] += 1
                    progress.update()

        try:
            for batch in pool.parse(still_to_do()):
                for result in batch:
                    counts["failed" if isinstance(result, Failure) else "parsed"] += 1
                    if isinstance(result, Failure):
                        with tqdm.external_write_mode():
                            typer.secho(f"Error: {result.message}", fg="red", err=True)
                        continue
                    if values.is_needed:
                        values.add(json.loads(result))
                    if file:
                        file.write(result)
                    else:
                        _show(result, first=counts["parsed"] == 1)
                if file:
                    file.flush()
                progress.update(len(batch))
        except KeyboardInterrupt:
            typer.echo("\nStopped." + (" Pass --resume to continue." if is_file else ""), err=True)
            raise typer.Exit(130) from None

    if output and is_file and overwrite and not counts["parsed"] and not is_empty(output):
        typer.secho(f"Error: nothing was parsed, so {output} is left as it was. Check the input.", fg="red", err=True)
        raise typer.Exit(SOME_FAILED if counts["failed"] else 1)
    for message in values.lines():
        warnings.warn(message, OonpWarning, stacklevel=1)
    if output or counts["failed"] or not counts:
        typer.echo(_summary(counts, time.monotonic() - started, output if is_file else None), err=True)
    if counts["failed"]:
        raise typer.Exit(SOME_FAILED)


def _show(line: bytes, *, first: bool) -> None:
    from ...ontology.ontology import Ontology

    ontology = Ontology(json.loads(line))
    typer.secho(("" if first else "\n") + f"# {one_line(ontology['id'])}", bold=True)
    typer.echo("\n".join(map(one_line, str(ontology).splitlines())))


def _summary(counts: Counter[str], seconds: float, output: Path | None) -> str:
    text = f"Parsed {counts['parsed']:,} document{'s' * (counts['parsed'] != 1)} in {seconds:.1f} s"
    text += f" into {output}." if output else "."
    if counts["kept"]:
        text += f" Already there: {counts['kept']:,}."
    if counts["failed"]:
        text += f" Failed: {counts['failed']:,}." + (" Correct them and pass --resume." if output else "")
    return text
