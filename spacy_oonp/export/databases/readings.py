"""A reading is the rows that one schema has for one document. A document may have several, side by side.

The first has the record's own ids, such as "a#p1", and the row in `documents`. The second has ids such as "a#2#p1".
For each, the table oonp_readings holds its vocabulary and a digest of every row as it was written.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..tables import Row, Tables
from .connection import Database
from .corrections import Digests
from .layout import DOCUMENT_TABLES, REFERENCES, key_columns, read_documents
from .vocabulary import Vocabulary

_ID_COLUMNS = {"id", *REFERENCES} - {"document_id"}


@dataclass(eq=False)
class Reading:
    number: int
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    written: Digests | None = None  # unknown if an earlier release, or the user, stored the document
    rows: Tables = field(default_factory=lambda: {table: [] for table in DOCUMENT_TABLES})


def numbered(tables: Tables, number: int) -> Tables:
    """A record's rows as those of a document's reading."""
    if number == 1:
        return {table: tables[table] for table in DOCUMENT_TABLES}

    def renamed(row: Row) -> Row:
        return row | {key: row[key].replace("#", f"#{number}#", 1) for key in _ID_COLUMNS if row.get(key)}

    return {table: [] if table == "documents" else list(map(renamed, tables[table])) for table in DOCUMENT_TABLES}


class Readings:
    def __init__(self, db: Database) -> None:
        self._db = db
        stored = db.execute("SELECT id, names FROM oonp_vocabularies")
        self._vocabularies = {id: Vocabulary.from_json(names) for id, names in stored}
        self._ids = {vocabulary: id for id, vocabulary in self._vocabularies.items()}

    def read(self, ids: Sequence[str]) -> dict[str, list[Reading]]:
        """The readings of those of these documents that are stored, in order."""
        documents = read_documents(self._db, ids)
        found: dict[str, dict[int, Reading]] = defaultdict(lambda: {1: Reading(1)})
        for row in self._db.select("oonp_readings", "document_id", list(documents)):
            reading = Reading(row["number"], self._vocabularies[row["vocabulary"]], json.loads(row["digests"]))
            found[row["document_id"]][reading.number] = reading
        for id, tables in documents.items():
            first = found[id][1]
            for table, rows in tables.items():
                for row in rows:
                    found[id].get(_number(table, row), first).rows[table].append(row)
            if first.written is None:
                first.vocabulary = Vocabulary.of_rows(first.rows)
        return {id: [readings[number] for number in sorted(readings)] for id, readings in found.items()}

    def write(self, documents: Mapping[str, Sequence[Reading]]) -> None:
        """Note all the readings that these documents now have."""
        self._db.execute_many("DELETE FROM oonp_readings WHERE document_id = ?", [[id] for id in documents])
        rows = [
            {
                "document_id": id,
                "number": reading.number,
                "vocabulary": self._id_of(reading.vocabulary),
                "digests": json.dumps(reading.written, separators=(",", ":")),
            }
            for id, readings in documents.items()
            for reading in readings
        ]
        self._db.insert("oonp_readings", rows)

    def _id_of(self, vocabulary: Vocabulary) -> str:
        if vocabulary not in self._ids:
            names = vocabulary.to_json()
            id = hashlib.sha256(names.encode()).hexdigest()[:16]
            self._db.insert("oonp_vocabularies", [{"id": id, "names": names}])
            self._ids[vocabulary], self._vocabularies[id] = id, vocabulary
        return self._ids[vocabulary]


def _number(table: str, row: Row) -> int:
    if table == "documents":
        return 1
    match = re.match("[^#]*#([0-9]+)#", str(row[key_columns(table)[0]]))
    return int(match[1]) if match else 1
