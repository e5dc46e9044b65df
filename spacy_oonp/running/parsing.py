"""Run a pipeline over records."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .. import storage
from ..components.given import check_given, give
from ..components.reader import Reader
from ..errors import ModelError, OonpError, RecordError
from ..ontology.records import Record
from ..reading.given_objects import list_objects, read_given
from ..values import add_values


def load_pipeline(name: str | Path, **options: Any) -> Language:
    """`spacy.load`, for a pipeline that has a reader, with one of our errors where it does not load."""
    try:
        nlp = spacy.load(name, **options)
    except OonpError:
        raise
    except (OSError, ValueError, EOFError) as error:
        hint = f" Did you mean {Path(name) / 'model-best'}?" if (Path(name) / "model-best").is_dir() else ""
        reason = next(iter(str(error).strip().splitlines()), "A file in it is damaged.")
        raise ModelError(f"{name}: cannot load this pipeline. {reason}{hint}") from None
    find_reader(nlp)
    return nlp


def find_reader(nlp: Language) -> Reader:
    for _, component in nlp.pipeline:
        if isinstance(component, Reader):
            return component
    raise ModelError(f"The pipeline {nlp.pipe_names} has no oonp component. Add one, or train one with `oonp train`.")


def _replaced(nlp: Language, given: Collection[str]) -> list[str]:
    """The components whose only use to the reader is a stage that is given."""
    sources = find_reader(nlp).sources
    needed = {*(() if "mentions" in given else sources.spans), *(() if "events" in given else [sources.events_key])}
    unneeded = {*sources.spans, sources.events_key} - needed
    names = []
    for name, component in nlp.pipeline:
        meta = nlp.get_pipe_meta(name)
        writes = {"ents"} if "doc.ents" in meta.assigns and meta.factory != "oonp_spans" else set()
        writes |= {key} if (key := getattr(component, "key", None)) else set()
        if writes & unneeded and not writes & needed:
            names.append(name)
    return names


def _check_objects(record: Record, reader: Reader) -> None:
    if record.objects is None:
        raise RecordError(f"record {record.id!r}: objects are to be given, but it has no 'objects'. Add them.")
    if reader.action_space is None:
        raise RecordError("Objects are to be given, but the reader has no schema for their classes. Give it one.")
    try:
        read_given(list_objects(record), reader.action_space)
    except RecordError as error:
        raise RecordError(f"record {record.id!r}: {error}") from None


def parse_records(
    nlp: Language,
    records: Iterable[Record | Mapping[str, Any]],
    *,
    given: Iterable[str] = (),
    batch_size: int | None = None,
) -> Iterator[dict[str, Any]]:
    """The output record of each input. Of an input, only its text and the `given` stages reach the pipeline.

    Its id, its meta and any keys of your own pass through.
    """
    stages, reader = check_given(given), find_reader(nlp)

    def prepare(record: Record) -> tuple[Doc, Record]:
        if len(record.text) > nlp.max_length:
            message = (
                f"{len(record.text):,} characters are more than nlp.max_length, {nlp.max_length:,}. Split the text."
            )
            raise RecordError(f"record {record.id!r}: {message}")
        if "mentions" in stages and record.mentions is None:
            raise RecordError(f"record {record.id!r}: mentions are to be given, but it has no 'mentions'. Add them.")
        if "objects" in stages:
            _check_objects(record, reader)
        doc = nlp.make_doc(record.text)
        give(doc, record, stages)
        return doc, record

    inputs = (prepare(Record.from_dict(record)) for record in records)
    for doc, record in nlp.pipe(inputs, as_tuples=True, batch_size=batch_size, disable=_replaced(nlp, stages)):
        output: dict[str, Any] = storage.get_ontology(doc) or {}
        front = {"version": output["version"]} | ({} if record.id is None else {"id": record.id})
        output = front | output | ({} if record.meta is None else {"meta": record.meta}) | (record.model_extra or {})
        if record.meta is not None:  # it may hold the day that dates count from
            add_values(output, reader.schema)
        yield output
