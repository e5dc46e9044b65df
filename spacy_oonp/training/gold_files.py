"""Gold records from JSON Lines and `.spacy` files."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import storage
from ..errors import OonpWarning, RecordError
from ..inputs.docbin import read_docs
from ..ontology.records import Record
from ..ontology.records.conformance import conform, violations
from ..ontology.records.files import read_records, record_files
from ..ontology.records.provenance import trust
from ..ontology.schema import Schema
from ..text.keys import words_key

Paths = str | Path | Sequence[str | Path]


def read_gold(path: str | Path, schema: Schema | None = None) -> Iterator[Record]:
    """The records of a JSON Lines file, or of a `.spacy` file whose Docs have `_.ontology` set."""
    if Path(path).suffix.lower() != ".spacy":
        yield from read_records(path, schema)
        return
    for number, doc in read_docs(Path(path)):
        where = f"{path}, Doc {number}"
        if (ontology := storage.get_ontology(doc)) is None:
            raise RecordError(f"{where}: it has no gold. Set Doc._.ontology, and save with store_user_data=True.")
        record = Record.from_dict({"id": str(number), **ontology}, where)
        yield conform(record, schema, where) if schema else record


def read_held_out(path: str | Path, schema: Schema | None) -> list[Record]:
    """Gold to score against. It may hold what the training records did not, which then counts as missed."""
    records = list(read_gold(path))
    faults = [(record.id, fault) for record in records if schema for fault in violations(record, schema)]
    if faults:
        warnings.warn(
            f"{path}: {len(faults):,} annotation(s) lie outside the schema and count as missed. The first is in record "
            f"{faults[0][0]!r}, {faults[0][1]}",
            OonpWarning,
            stacklevel=2,
        )
    return records


def read_training(paths: Paths, schema: Schema | None = None) -> list[Record]:
    """The records of files and folders. Of one document in several files, the corrected version wins, or the last.

    Ids may be mere line numbers, so one id is one document only if the text is the same.
    """
    named = [paths] if isinstance(paths, str | Path) else paths
    chosen: dict[tuple[str, str], list[Record]] = {}
    for file in dict.fromkeys(file for path in named for file in record_files(Path(path))):
        own: dict[tuple[str, str], list[Record]] = {}
        for record in read_gold(file, schema):
            own.setdefault((str(record.id), words_key(record.text)), []).append(record)
        chosen |= {key: new for key, new in own.items() if key not in chosen or trust(new[0]) >= trust(chosen[key][0])}
    return [record for records in chosen.values() for record in records]
