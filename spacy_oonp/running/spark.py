"""Run a pipeline over a Spark DataFrame."""

import io
import json
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from ..components.given import check_given
from ..errors import OonpError, RecordError
from ..extras import import_extra
from ..ontology.records import Record
from ..text.keys import name_key
from ..validation import find_name, unknown
from .batches import BatchParser

if TYPE_CHECKING:
    from pyspark.sql import DataFrame
    from spacy.language import Language

ONTOLOGY_TYPE = """struct<
    version: int,
    mentions: array<struct<
        start: int, `end`: int, label: string, fragments: array<struct<start: int, `end`: int>>, kb_id: string>>,
    event_spans: array<struct<index: int, start: int, `end`: int, label: string>>,
    objects: array<struct<
        id: string, type: string, event: int, mentions: array<int>,
        properties: map<string, struct<
            mention: int, value: string, score: double, number: double, unit: string, `date`: string,
            `values`: array<struct<
                mention: int, value: string, score: double, number: double, unit: string, `date`: string>>,
            history: array<struct<
                mention: int, value: string, score: double, number: double, unit: string, `date`: string,
                since: int, until: int, evidence: array<int>>>>>,
        score: double, kb_id: string, kb_score: double, document: boolean, given: boolean>>,
    links: array<struct<
        type: string, source: string, target: string, since: int, until: int, evidence: array<int>, score: double>>,
    error: string,
    oonp_derived: map<string, map<string, struct<number: double, unit: string, `date`: string>>>>"""

_GIVEN_KEYS = {"mentions": "mentions", "events": "event_spans", "objects": "objects"}
_BATCH_DOCUMENTS = 64
_RESULT = "result"


class _Job(NamedTuple):
    id: str
    model: Any  # a name, or the broadcast of a zipped pipeline
    columns: dict[str, int]  # a record's key, and the position of the column that holds it
    given: frozenset[str]


def add_ontology(
    frame: "DataFrame",
    pipeline: "Language | str | Path",
    *,
    text: str = "text",
    output: str = "ontology",
    given: Iterable[str] = (),
) -> "DataFrame":
    """`frame` with one more column, `output`, that holds each row's ontology, or its `error`.

    A loaded pipeline is sent to the workers. A package name or a path is loaded there, so it must exist on each.
    With `given` (any of "mentions", "events" and "objects"), the columns `mentions`, `event_spans` and `objects`
    supply those.
    """
    functions, types = (import_extra(f"pyspark.sql.{name}", extra="spark") for name in ("functions", "types"))
    import_extra("pyarrow", extra="spark")
    stages = check_given(given)
    columns = {}
    for key, name in ({"text": text} | {_GIVEN_KEYS[stage]: _GIVEN_KEYS[stage] for stage in stages}).items():
        if not (found := find_name(name, frame.columns)):
            raise OonpError(unknown("column", name, frame.columns))
        if frame.columns.count(found) > 1:
            raise OonpError(f"Two columns are called {found!r}. Rename or drop one.")
        columns[key] = frame.columns.index(found)
    # Relative dates, such as "yesterday", count from the record's date, as they do in `oonp parse`.
    columns |= {key: frame.columns.index(found) for key in ("meta", "date") if (found := find_name(key, frame.columns))}
    if not isinstance(type := frame.schema.fields[columns["text"]].dataType, types.StringType):
        raise OonpError(f"The column {text!r} holds {type.simpleString()}. Cast it to string.")
    if find_name(output, frame.columns):
        raise OonpError(f"There is a column {output!r} already. Drop it, or name another with output=.")

    is_name = isinstance(pipeline, str | Path)
    model = str(pipeline) if is_name else frame.sparkSession.sparkContext.broadcast(_zipped(pipeline))
    job = _Job(uuid.uuid4().hex, model, columns, stages)
    # mapInArrow finds columns by name, which fails for a name with a dot in it, or one that two columns share.
    renamed = frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))
    schema = types.StructType([*renamed.schema.fields, types.StructField(_RESULT, types.StringType())])
    parsed = renamed.mapInArrow(partial(_parse_partition, job), schema)
    return parsed.withColumn(_RESULT, functions.from_json(_RESULT, ONTOLOGY_TYPE)).toDF(*frame.columns, output)


def _zipped(nlp: Any) -> bytes:
    buffer = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(buffer, "w") as archive:
        nlp.to_disk(folder)
        for path in Path(folder).rglob("*"):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


# Spark keeps a Python worker alive between tasks, so this holds on to the pipelines of the latest few jobs. They are
# found by the job's id and not by their path, since a model may be trained again in place.
_parsers: dict[str, BatchParser] = {}


def _parser(job: _Job) -> BatchParser:
    if job.id not in _parsers:
        for id in list(_parsers)[:-2]:
            del _parsers[id]
        if isinstance(job.model, str):
            _parsers[job.id] = BatchParser(job.model)
        else:
            with TemporaryDirectory() as folder, zipfile.ZipFile(io.BytesIO(job.model.value)) as archive:
                archive.extractall(folder)
                _parsers[job.id] = BatchParser(folder)
    return _parsers[job.id]


def _parse_partition(job: _Job, batches: Iterator[Any]) -> Iterator[Any]:
    import pyarrow

    for batch in batches:
        for start in range(0, batch.num_rows, _BATCH_DOCUMENTS):
            part = batch.slice(start, _BATCH_DOCUMENTS)
            values = zip(*(part.column(column).to_pylist() for column in job.columns.values()))
            lines = _parse_rows(job, [dict(zip(job.columns, row)) for row in values])
            yield part.append_column(_RESULT, pyarrow.array(lines, pyarrow.string()))


def _with_date_in_meta(row: dict[str, Any]) -> dict[str, Any]:
    """A row as a record whose `meta` holds only the date, from the column `meta` or else from the column `date`."""
    record = dict(row)
    meta, date = record.pop("meta", None), record.pop("date", None)
    with suppress(TypeError, ValueError):  # A struct comes as a dict and a map as pairs. Other types hold no date.
        date = next((value for key, value in dict(meta).items() if value and name_key(str(key)) == "date"), date)
    return record if date is None else record | {"meta": {"date": str(date)}}


def _with_plain_objects(row: dict[str, Any]) -> dict[str, Any]:
    """Properties come as pairs from a map. From a struct they come with a null for each property of other classes."""
    with suppress(KeyError, TypeError, ValueError):  # there are none, or checking the record names the fault
        for obj in row["objects"]:
            obj["properties"] = {name: prop for name, prop in dict(obj["properties"] or {}).items() if prop is not None}
    return row


def _parse_rows(job: _Job, rows: list[dict[str, Any]]) -> list[bytes | str]:
    records: dict[int, Record] = {}
    results: dict[int, bytes | str] = {}
    for i, row in enumerate(rows):
        try:
            records[i] = Record.from_dict(_with_date_in_meta(_with_plain_objects(row)), "row")
        except RecordError as error:
            results[i] = str(error)
    results.update(zip(records, _parser(job).parse(list(records.values()), given=job.given, actions=False)))
    ordered = (results[i] for i in range(len(rows)))
    return [result if isinstance(result, bytes) else json.dumps({"error": result}) for result in ordered]
