"""Work out how the stored rows of a document become its new ones.

Ids are positions, so "link/0" may be another link in a new record. Rows are therefore paired by what they say. A row
that remains is updated where it stands, and so keeps the columns that the user added to it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from ..tables import COLUMNS, Row, Tables, is_one_of_many
from .connection import Database
from .layout import DOCUMENT_TABLES, key_columns, table_names

_MOVING = "#moving#"  # no id starts like this


class Changes:
    def __init__(self, old: Tables, new: Tables, *, pair_rows: bool) -> None:
        """Without `pair_rows`, as for another text, every old row is deleted and every new one inserted."""
        self.deleted, self.inserted = dict(old), dict(new)
        self.updated: dict[str, list[tuple[Row, Row]]] = {table: [] for table in DOCUMENT_TABLES}
        if not pair_rows:
            return
        stored, coming = _by_meaning(old), _by_meaning(new)
        for table in DOCUMENT_TABLES:
            self.deleted[table] = [row for meaning, row in stored[table].items() if meaning not in coming[table]]
            self.inserted[table] = [row for meaning, row in coming[table].items() if meaning not in stored[table]]
            pairs = (
                (stored[table][meaning], row) for meaning, row in coming[table].items() if meaning in stored[table]
            )
            self.updated[table] = [(before, row) for before, row in pairs if not before.items() >= row.items()]

    def vacated(self) -> Iterator[tuple[str, Row]]:
        """The stored rows, with their tables, that are deleted or get another id."""
        for table in DOCUMENT_TABLES:
            yield from ((table, row) for row in self.deleted[table])
            yield from ((table, old) for old, new in self.updated[table] if _key(table, old) != _key(table, new))

    @property
    def only_alters_cells(self) -> bool:
        return not any(self.inserted.values()) and not any(self.vacated())


def apply(db: Database, batch: Sequence[Changes]) -> None:
    names = table_names(db)
    for table in DOCUMENT_TABLES:
        name, key = names[table], key_columns(table)
        where = "WHERE " + " AND ".join(f"{column} = ?" for column in key)
        deleted = [_key(table, row) for changes in batch for row in changes.deleted[table]]
        db.execute_many(f"DELETE FROM {name} {where}", deleted)
        moves, updates = [], []
        for before, row in (pair for changes in batch for pair in changes.updated[table]):
            place = _key(table, before)
            if place != _key(table, row):  # It steps aside first, since its new id may still be in use.
                moves.append([_MOVING + place[0], *place])
                place[0] = _MOVING + place[0]
            updates.append([*row.values(), *place])
        db.execute_many(f"UPDATE {name} SET {key[0]} = ? {where}", moves)
        db.execute_many(f"UPDATE {name} SET {', '.join(f'{c} = ?' for c in COLUMNS[table])} {where}", updates)
        if inserted := [row for changes in batch for row in changes.inserted[table]]:
            db.insert(name, inserted)


def _key(table: str, row: Row) -> list[Any]:
    return [row[column] for column in key_columns(table)]


def _which_value(row: Row) -> str | None:
    """A single value keeps its row when it changes. The values of a list are told apart only by what they say."""
    return row["value"] if is_one_of_many(row) else None


def _by_meaning(tables: Tables) -> dict[str, dict[Hashable, Row]]:
    """Key each row of one document by what it is about: a span, the object that starts at a span, and so on."""
    keyed: dict[str, dict[Hashable, Row]] = {}
    meanings: dict[str, Hashable] = {}  # by the row's id

    def index(table: str, meaning: Callable[[Row], Any]) -> None:
        keyed[table] = {}
        repeats: Counter[Hashable] = Counter()
        for row in sorted(tables[table], key=lambda row: row.get("id", "")):
            repeats[said := meaning(row)] += 1
            keyed[table][key := (said, repeats[said])] = row
            if table != "documents" and "id" in COLUMNS[table]:
                meanings[row["id"]] = key

    starts = defaultdict(list)
    for mention in tables["mentions"]:
        starts[mention["object_id"]].append(mention["start_char"] or 0)
    index("documents", lambda row: None)
    index("mentions", lambda row: (row["kind"], row["start_char"], row["end_char"], row["label"]))
    index("objects", lambda row: (row["type"], min(starts[row["id"]], default=(row["local_id"], row["label"]))))
    index("properties", lambda row: (meanings.get(row["object_id"]), row["name"], _which_value(row)))
    index("links", lambda row: (row["type"], row["since"], *map(meanings.get, (row["source_id"], row["target_id"]))))
    index("evidence", lambda row: (meanings.get(row["link_id"]), meanings.get(row["mention_id"])))
    index("property_history", lambda row: (meanings.get(row["object_id"]), row["name"], row["since"]))
    index("history_evidence", lambda row: (meanings.get(row["history_id"]), meanings.get(row["mention_id"])))
    return keyed
