"""Work out how the stored rows of documents become their new ones, and what that would lose.

Ids are positions, so "link/0" may be another link in a new record. Rows are therefore paired by what they say. A row
that remains is updated where it stands, and so keeps the columns that the user added to it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from ..tables import COLUMNS, DocumentTables, Row, Tables
from .connection import Database
from .layout import DOCUMENT_TABLES
from .losses import NOT_PARSED, OTHER_TEXT, STEP_LEFT_OUT, Losses

# What an option of its own adds to a record, and so is easily left out of a later export.
_FROM_OPTIONS = ("number", "unit", "date", "kb_id")
_MOVING = "#moving#"  # no id has two of these signs


class Changes:
    """The statements for one batch of documents."""

    def __init__(self, losses: Losses) -> None:
        self._losses = losses
        self._deleted: Tables = defaultdict(list)
        self._updated: dict[str, list[tuple[Row, Row]]] = defaultdict(list)
        self._inserted: Tables = defaultdict(list)

    def add(self, old: Tables | None, new: DocumentTables) -> None:
        if old is None:
            for table in DOCUMENT_TABLES:
                self._inserted[table] += new[table]
            return
        id = new["documents"][0]["id"]
        is_same_text = old["documents"][0]["text"] == new["documents"][0]["text"]
        if not is_same_text:
            self._losses.other_texts.append(id)
        stored, coming = _by_meaning(old), _by_meaning(new)
        for table in DOCUMENT_TABLES:
            for meaning, row in coming[table].items():
                before = stored[table].pop(meaning, None) if is_same_text else None
                if before is None:
                    self._inserted[table].append(row)
                elif not before.items() >= row.items():
                    self._updated[table].append((before, row))
                    for column in _emptied(before, row):
                        cause = STEP_LEFT_OUT if column in _FROM_OPTIONS else None
                        self._losses.add(f"values of {table}.{column}", id, cause)
            cause = OTHER_TEXT if not is_same_text else NOT_PARSED if table in new.unknown else None
            for row in stored[table].values():
                self._deleted[table].append(row)
                self._losses.add_row(table, row, id, cause)

    def apply(self, db: Database) -> None:
        for table in DOCUMENT_TABLES:
            key = ["link_id", "mention_id"] if table == "evidence" else ["id"]
            where = "WHERE " + " AND ".join(f"{column} = ?" for column in key)
            db.execute_many(f"DELETE FROM {table} {where}", [[row[k] for k in key] for row in self._deleted[table]])
            moves, updates = [], []
            for before, row in self._updated[table]:
                place = [before[column] for column in key]
                if place != [row[column] for column in key]:  # it steps aside first, as its new id may still be in use
                    moves.append([_MOVING + place[0], *place])
                    place[0] = _MOVING + place[0]
                updates.append([*row.values(), *place])
            db.execute_many(f"UPDATE {table} SET {key[0]} = ? {where}", moves)
            db.execute_many(f"UPDATE {table} SET {', '.join(f'{c} = ?' for c in COLUMNS[table])} {where}", updates)
            if self._inserted[table]:
                db.insert(table, self._inserted[table])


def _emptied(before: Row, after: Row) -> list[str]:
    if "value" in after and before["value"] != after["value"]:  # what the old text parsed to goes with it
        return ["value"] if after["value"] is None else []
    optional = (column for column in ("meta", "extra", *_FROM_OPTIONS) if column in after)
    return [column for column in optional if before[column] is not None and after[column] is None]


def _by_meaning(tables: Tables) -> dict[str, dict[Hashable, Row]]:
    """The rows of one document, each under what it is about: a span, an object at a span, a link between two."""
    keyed: dict[str, dict[Hashable, Row]] = {}
    of: dict[str, Hashable] = {}  # by id

    def index(table: str, meaning: Callable[[Row], Any]) -> None:
        keyed[table] = {}
        repeats: Counter[Hashable] = Counter()
        for row in sorted(tables[table], key=lambda row: row.get("id", "")):
            repeats[said := meaning(row)] += 1
            keyed[table][key := (said, repeats[said])] = row
            if table not in ("documents", "evidence"):
                of[row["id"]] = key

    starts = defaultdict(list)
    for mention in tables["mentions"]:
        starts[mention["object_id"]].append(mention["start_char"] or 0)
    index("documents", lambda row: None)
    index("mentions", lambda row: (row["kind"], row["start_char"], row["end_char"], row["label"]))
    index("objects", lambda row: (row["type"], min(starts[row["id"]], default=(row["local_id"], row["label"]))))
    index("properties", lambda row: (of.get(row["object_id"]), row["name"]))
    index("links", lambda row: (row["type"], of.get(row["source_id"]), of.get(row["target_id"]), row["since"]))
    index("evidence", lambda row: (of.get(row["link_id"]), of.get(row["mention_id"])))
    return keyed
