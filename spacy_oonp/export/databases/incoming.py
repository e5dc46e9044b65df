"""Read all of an export's records before the database is locked.

What may be replaced depends on the classes of the whole export. Reading first also means that a bad record, or a slow
pipeline that yields the records, never holds up another export.
"""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile

from ...ontology.schema import Schema
from ..tables import DocumentTables
from .vocabulary import Vocabulary


@dataclass
class Incoming:
    documents: Iterable[DocumentTables]
    schema: Schema | None
    vocabulary: Vocabulary
    is_complete: bool  # whether the vocabulary is a whole schema's, and not only what the records happen to use
    replace: bool


@contextmanager
def read_ahead(documents: Iterable[DocumentTables], schema: Schema | None, *, replace: bool) -> Iterator[Incoming]:
    used, count = Vocabulary(), 0
    with TemporaryFile() as file:
        for tables in documents:
            used |= Vocabulary.of_rows(tables)
            pickle.dump(tables, file)
            count += 1
        file.seek(0)
        declared = Vocabulary.of_schema(schema) if schema else Vocabulary()
        is_complete = bool(schema) and used.classes <= declared.classes  # otherwise it is not these records' schema
        vocabulary = used | declared if is_complete else used
        yield Incoming((pickle.load(file) for _ in range(count)), schema, vocabulary, is_complete, replace)
