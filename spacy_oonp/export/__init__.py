"""Records as tables and graphs for other programs. Each format is one module with a function `write`."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import OonpError
from ..ontology.schema import Schema
from ..outputs import Kind, check_outputs, is_empty, kinds, staged_file, staged_folder
from ..validation import find_name, unknown
from . import csv, graph, neo4j, parquet, turtle
from .correction.export import TOOLS, export_for_correction
from .databases import postgres, sqlite
from .parsed import with_values
from .sheets import export_sheet
from .tables import document_tables, with_entities

_FILE_FORMATS: dict[str, tuple[Callable[..., None], Kind]] = {
    "csv": (csv.write, csv.KIND),
    "parquet": (parquet.write, kinds.PARQUET_TABLES),
    "graphml": (graph.write, kinds.GRAPHML),
    "turtle": (turtle.write, kinds.TURTLE),
    "neo4j": (neo4j.write, kinds.NEO4J_TABLES),
}
_FORMATS = ("sheet", *_FILE_FORMATS, "sqlite", "postgres", *TOOLS)
_DATABASE_ADDRESS = re.compile(r"\s*(postgres[\w+]*:/|\w{2,}://)|(.*\s)?password\s*=", re.IGNORECASE)


def export_records(
    records: Iterable[Any],
    to: str,
    path: str | Path,
    *,
    escape_formulas: bool = True,
    schema: Schema | None = None,
    replace: bool = False,
    inputs: Iterable[str | Path | None] = (),
) -> None:
    """Write records (or their dicts, or ontologies) in the format `to`. A fault leaves `path` as it was.

    For "postgres", `path` is a connection URL. With `schema`, values are parsed as it says. `replace` lets a database
    lose rows that it would otherwise protect. `inputs` are files that must not be written over. `escape_formulas`
    concerns "csv", "neo4j" and a "sheet" that is a CSV file.
    """
    name = format_name(to)
    if name in TOOLS and not _DATABASE_ADDRESS.match(str(path)):
        return export_for_correction(records, name, Path(path), schema, inputs)
    if name == "sheet" and not _DATABASE_ADDRESS.match(str(path)):
        return export_sheet(records, Path(path), schema, escape_formulas=escape_formulas, inputs=inputs)
    documents = document_tables(with_values(records, schema) if schema else records)
    if name == "postgres":
        return postgres.write(documents, path, schema, replace=replace)
    if _DATABASE_ADDRESS.match(str(path)):
        raise OonpError(f"The output is a server's address, and {name} is written to disk. Use --to postgres.")
    path, inputs = Path(path), list(inputs)
    if name == "sqlite":
        check_outputs((path, sqlite.KIND), inputs=inputs)
        return sqlite.write(documents, path, schema, replace=replace)

    write, kind = _FILE_FORMATS[name]
    if name in ("csv", "neo4j"):
        write = partial(write, escape_formulas=escape_formulas)
    check_outputs((path, kind), inputs=inputs)
    first = list(islice(documents, 1))
    if not first and (any(path.glob("documents.*")) if kind.is_folder else not is_empty(path)):
        raise OonpError(f"There are no records, so {path} is left as it was. Check the input.")
    with (staged_folder if kind.is_folder else staged_file)(path, kind, inputs=inputs) as stage:
        return write(with_entities(chain(first, documents)), stage)


def format_name(to: str) -> str:
    if (name := find_name(re.sub("[ _-]", "", to), (*_FORMATS, "postgresql"))) is None:
        raise OonpError(unknown("format", to, _FORMATS))
    return "postgres" if name == "postgresql" else name
