from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...errors import OonpError
from ...outputs import STANDARD_OUTPUT, check_not_input, is_empty, kinds, naming_failures, open_stream
from ..options import SOME_FAILED, Encoding, IdColumn, InputFormat, Sheet, TextColumn
from ..printing import one_line

if TYPE_CHECKING:
    from ...inputs import Inputs
    from ...llm.prompt import Prompt
    from ...llm.reading import Tally
    from ...ontology.records import Record
    from ...ontology.schema import Schema

MAX_EXAMPLES = 8
BYTES_PER_TOKEN = 4  # roughly, in UTF-8


def label(
    input: Annotated[Path, typer.Argument(help="The texts, as `oonp parse` reads them.")],
    schema: Annotated[Path, typer.Option(help="What to find. Its descriptions go into the prompt.")],
    url: Annotated[str, typer.Option(help="An OpenAI-compatible server, ending in /v1. There is no default.")] = "",
    model: Annotated[str, typer.Option(metavar="NAME", help="The model, as the server names it.")] = "",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write weak records here, or to -.")] = None,
    examples: Annotated[Path | None, typer.Option(help="A few corrected records to show the model.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the prompt and the size of the job.")] = False,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Requests at once.")] = 4,
    resume: Annotated[bool, typer.Option("--resume", help="Label only what the output lacks.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")] = False,
    keep_going: Annotated[bool, typer.Option("--keep-going", help="Exit with 0 if any document has labels.")] = False,
    max_characters: Annotated[int, typer.Option(min=1, help="Read a longer text in parts of this size.")] = 20_000,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest reply. Default: the server's.")] = None,
    retries: Annotated[int, typer.Option(min=0, help="Further tries after a 429, a 5xx or a timeout.")] = 5,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for a reply.")] = 600,
    key_variable: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The variable with the server's key. OPENAI_API_KEY goes only to OpenAI."),
    ] = None,
    format: InputFormat = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    mix_pipelines: Annotated[
        bool, typer.Option("--mix-pipelines", help="Resume an output that `parse`, another model or schema began.")
    ] = False,
) -> None:
    """Have a language model write weak records. A document that fails is left out, and the exit status is then 3."""
    from tqdm import tqdm

    from ...inputs import Failure, InputRecord, Inputs
    from ...llm.job import Job
    from ...llm.prompt import Prompt
    from ...llm.route import Route
    from ...llm.server import Server
    from ...ontology.records.files import format_record
    from ...ontology.schema import Schema
    from ...running.ledger import Ledger
    from ...running.origin import Origin
    from ...running.output import check_output, open_output

    declared = Schema.from_file(schema)
    prompt = Prompt(declared, _read_examples(examples, declared) if examples else ())
    inputs = Inputs(
        input,
        output=output,
        format=format,
        text_column=text_column,
        id_column=id_column,
        sheet=sheet,
        encoding=encoding,
    )
    if dry_run:
        _describe(inputs, prompt, max_characters)
        return
    server = Server(Route.to(url, key_variable), model, retries=retries, timeout=timeout)
    if output is None or (resume and output == STANDARD_OUTPUT):
        raise OonpError("Name the file for the records with --output.")
    if output != STANDARD_OUTPUT:
        check_not_input(output, [*inputs.files, schema, examples])
        check_output(output, resume=resume, overwrite=overwrite)
    job = Job(server=server, prompt=prompt, workers=workers, max_characters=max_characters, max_tokens=max_tokens)
    if server.route.proxy:
        typer.echo(f"The texts go to {server.route}. To avoid the proxy, add the server to NO_PROXY.", err=True)
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        ledger = stack.enter_context(closing(Ledger()))
        if output == STANDARD_OUTPUT:
            stack.enter_context(naming_failures(output))
            file = stack.enter_context(open_stream(output))
        else:
            origin = Origin.of_model(model, prompt.instructions, declared)
            opened = open_output(
                output, ledger, resume=resume, overwrite=overwrite, origin=origin, mix=mix_pipelines, kind=kinds.RECORDS
            )
            file = stack.enter_context(opened)
            job.has_labels = resume and not is_empty(output)
        progress = stack.enter_context(tqdm(unit="doc", disable=None, leave=False))
        progress.total = None if progress.disable else inputs.count()

        def count(outcome: str, failure: Failure | None = None) -> None:
            counts[outcome] += 1
            progress.update()
            if failure:
                with tqdm.external_write_mode():
                    typer.secho(f"Error: {one_line(failure.message)}", fg="red", err=True)

        def still_to_do() -> "Iterator[tuple[Record, InputRecord]]":
            for item in inputs:
                admitted = ledger.admit(item) if isinstance(item, InputRecord) else item
                if isinstance(admitted, InputRecord):
                    yield admitted.record, admitted
                else:
                    count("failed" if admitted else "kept", admitted)

        try:
            for item, result in job.run(still_to_do()):
                if isinstance(result, str):
                    count("failed", item.failure(result))
                else:
                    file.write(format_record(result).encode())
                    file.flush()
                    count("labelled")
        except KeyboardInterrupt:
            typer.echo("\nStopped. Pass --resume to continue.", err=True)
            raise typer.Exit(130) from None
        except OonpError:
            if counts:
                typer.echo(_summary(counts, job.tally), err=True)
            raise
    typer.echo(_summary(counts, job.tally), err=True)
    if overwrite and not counts["labelled"] and output != STANDARD_OUTPUT and not is_empty(output):
        typer.secho(f"Error: nothing was labelled, so {output} is left as it was.", fg="red", err=True)
        raise typer.Exit(SOME_FAILED if counts["failed"] else 1)
    if counts["failed"] and not (keep_going and counts["labelled"] + counts["kept"]):
        raise typer.Exit(SOME_FAILED)


def _read_examples(path: Path, schema: "Schema") -> "list[Record]":
    from ...ontology.records.files import read_records

    examples = list(islice(read_records(path, schema), MAX_EXAMPLES + 1))
    if not 0 < len(examples) <= MAX_EXAMPLES or any(example.objects is None for example in examples):
        raise OonpError(
            f"--examples {path}: give 1 to {MAX_EXAMPLES} records with 'objects'. All go into each request."
        )
    return examples


def _describe(inputs: "Inputs", prompt: "Prompt", max_characters: int) -> None:
    import json

    from ...inputs import InputRecord
    from ...llm.facts import Facts
    from ...llm.known import room_for_known
    from ...llm.parts import cut_into_parts

    documents = requests = cuts = size = 0
    form = prompt.response_format
    for item in inputs:
        if not isinstance(item, InputRecord):
            typer.secho(f"Error: {one_line(item.message)}", fg="red", err=True)
            continue
        parts = cut_into_parts(item.record.text, max_characters)
        documents += 1
        cuts += max(len(parts) - 1, 0)
        for number, part in enumerate(parts, 1):
            own = prompt.for_part(number, len(parts), Facts()) if len(parts) > 1 else prompt
            messages = own.messages(part.of(item.record.text))
            if not requests:
                form = own.response_format
                for message in messages:
                    typer.secho(f"# {message['role']}", bold=True)
                    typer.echo("\n".join(map(one_line, message["content"].split("\n"))) + "\n")
            requests += 1
            size += sum(len(message["content"].encode()) for message in messages)
    typer.secho("# The reply's form", bold=True)
    typer.echo(json.dumps(form, ensure_ascii=False))
    counts = f"Documents: {documents:,}. Requests: {requests:,}. Tokens to send: roughly {size // BYTES_PER_TOKEN:,}."
    typer.echo(f"\n{counts} Nothing was sent.")
    if cuts:
        typer.echo(
            "Long texts are read in parts. Telling each part what the earlier ones held adds up to roughly "
            f"{cuts * room_for_known(max_characters) // BYTES_PER_TOKEN:,} tokens. "
            f"Checking events where parts overlap adds short requests: at most {cuts:,}."
        )


def _summary(counts: Counter[str], tally: "Tally") -> str:
    text = f"Labelled {counts['labelled']:,} {'document' if counts['labelled'] == 1 else 'documents'}."
    text += f" Read in parts: {tally.long_texts:,}, in {tally.parts:,} parts." if tally.long_texts else ""
    text += f" Tokens: {tally.tokens['in']:,} in, {tally.tokens['out']:,} out."
    text += f" Already there: {counts['kept']:,}." if counts["kept"] else ""
    text += f" Failed: {counts['failed']:,}. Pass --resume to try them again." if counts["failed"] else ""
    lines = [text, *(f"Dropped: {topic} ({count:,})" for topic, count in tally.dropped.most_common())]
    if tally.crowded_parts:
        lines.append(
            f"In {tally.crowded_parts:,} of the parts, there was no room to show the model all the earlier objects. "
            "One that the text comes back to without its name may be listed twice. Raise --max-characters if you can."
        )
    return "\n".join(lines)
