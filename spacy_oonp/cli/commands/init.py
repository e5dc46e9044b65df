import shlex
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...errors import OonpError, RecordError
from ..options import Encoding
from ..pretrained_options import Encoder, EncoderLayers, FreezeEncoder, Vectors
from .convert import convert_rows, print_report

if TYPE_CHECKING:
    from ...ontology.records import Record
    from ...ontology.schema import Schema


def init(
    directory: Annotated[Path, typer.Argument(help="The folder of the new project.")],
    data: Annotated[Path | None, typer.Option(help="A file or folder of records, or a table with texts.")] = None,
    dev: Annotated[Path | None, typer.Option(help="Records to tune on. Default: a tenth of --data.")] = None,
    test: Annotated[Path | None, typer.Option(help="Records to score. Default: a tenth of --data.")] = None,
    schema: Annotated[Path | None, typer.Option(help="Use this schema, and draft none.")] = None,
    lang: Annotated[str | None, typer.Option(help="A spaCy language. Default: en, or zh for Han text.")] = None,
    given: Annotated[
        str, typer.Option(help="What the pipeline will be given: any of mentions, events and objects, with commas.")
    ] = "",
    vectors: Vectors = None,
    encoder: Encoder = None,
    freeze_encoder: FreezeEncoder = False,
    encoder_layers: EncoderLayers = None,
    texts: Annotated[Path | None, typer.Option(help="With --schema and no --data: texts for a model to label.")] = None,
    sample: Annotated[int, typer.Option(min=2, help="With --texts: how many the model is to label.")] = 400,
    url: Annotated[str, typer.Option(help="With --texts: the model's server, as for `oonp label`.")] = "",
    model: Annotated[str, typer.Option(metavar="NAME", help="With --texts: the model's name.")] = "",
    encoding: Encoding = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a project that is there.")] = False,
) -> None:
    """Draft a schema, split the data, and write a spaCy project that trains, evaluates and packages."""
    from ...checking.spans import blank_pipeline, guess_language
    from ...components.given import check_given
    from ...convert.event_tables.fields import draft_with_fields
    from ...inputs import read_documents
    from ...llm.route import split_url
    from ...ontology.records.files import record_files
    from ...ontology.schema import Schema
    from ...scaffold.project import complete_splits, project_files, read_splits, write_project
    from ...scaffold.sampling import sample_texts
    from ...training.pretrained import Pretrained, check_vectors, recommended_options

    pretrained = Pretrained(
        vectors=vectors, encoder=encoder, freeze_encoder=freeze_encoder, encoder_layers=encoder_layers
    )
    given = ",".join(sorted(check_given(given), reverse=True))
    if not force and (existing := [file for file in project_files(directory) if file.exists()]):
        raise OonpError(f"{existing[0]} exists. Name another folder, or add --force to overwrite it.")
    declared = Schema.from_file(schema) if schema else None
    if data and not (texts or url or model):
        splits = read_splits(data, dev, test, partial(_read, schema=declared, encoding=encoding))
        if not any(record.objects for record in splits["train"]):
            raise RecordError(f"{data}: no record has objects to learn from. Make records with `oonp convert`.")
        records = [record for split in splits.values() for record in split]
        splits = complete_splits(splits)
    elif texts and schema and not (data or dev or test or given):
        splits = sample_texts(read_documents(texts, encoding=encoding), sample)
        records = splits["train"]
    else:
        raise OonpError("Give either --data, with any --dev, --test and --given, or --schema and --texts.")
    lang = str(blank_pipeline(lang.lower() if lang else guess_language(records)).lang)
    if vectors:
        check_vectors(vectors, lang)
    declared = declared or draft_with_fields(records)
    inputs = [
        *(file for path in (data, dev, test) if path for file in record_files(path)),
        *filter(None, [schema, texts]),
    ]
    if url:
        split_url(url)  # so that no key inside it is written to project.yml
    server = {"url": url, "model": model} if texts else None
    write_project(
        directory,
        splits,
        schema or declared,
        lang=lang,
        given=given,
        pretrained=pretrained,
        inputs=inputs,
        server=server,
    )

    sizes = ", ".join(f"{name} {len(split):,}" for name, split in splits.items())
    typer.echo(f"Wrote {directory}: language {lang}; records: {sizes}.")
    typer.echo(f"In its schema.yml: classes {len(declared.objects):,}, link types {len(declared.links):,}.")
    if not (vectors or freeze_encoder):
        typer.echo(
            f"For the best accuracy on a CPU, set `pretrained` in its project.yml to: {recommended_options(lang)}"
        )
    if texts and not (url and model):
        typer.echo("Set `url` and `model` in its project.yml: the texts go to that server, and there is no default.")
    typer.echo(f"Look it over, then run: python -m spacy project run train {shlex.quote(str(directory))}")


def _read(path: Path, *, schema: "Schema | None", encoding: str | None) -> "Iterable[Record]":
    """A table is converted as `oonp convert` does without options."""
    from ...inputs.detection import SUFFIXES, TABLE_FORMATS
    from ...ontology.records.files import read_records
    from ...text.files import check_encoding

    if not any(path.suffix.lower() in SUFFIXES[format] for format in TABLE_FORMATS):
        return read_records(path, schema)
    try:
        records, _, report = convert_rows(path, "table", schema, encoding=encoding and check_encoding(encoding))
    except RecordError as error:
        raise RecordError(f"{error} A table that needs options goes through `oonp convert --from table`.") from None
    print_report(report, verbose=False)
    return records
