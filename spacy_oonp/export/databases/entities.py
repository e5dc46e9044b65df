"""Keep the table of entities in step with the objects of all the documents that the database holds."""

from collections.abc import Iterable

from ..entities import Entities
from ..tables import COLUMNS, Row
from .connection import BATCH, Database
from .layout import table_names
from .losses import Losses
from .references import References

_NAMES = ("type", "label")


class EntityTable:
    def __init__(self, db: Database) -> None:
        self._db, self._table = db, table_names(db)["entities"]
        self._corrections: dict[str, Row] = {}  # for each entity to count again, the cells that a person changed

    def note(self, kb_ids: Iterable[str | None]) -> None:
        """Call this before objects with these ids change. A name that the objects do not give was written by hand."""
        ids = [id for id in set(kb_ids) if id is not None and id not in self._corrections]
        self._corrections |= {id: {} for id in ids}
        stored = {row["id"]: row for row in self._db.select(self._table, "id", ids)}
        derived = self._derive(list(stored))
        for id, row in stored.items():
            self._corrections[id] = {key: row[key] for key in _NAMES if row[key] != derived.get(id, {}).get(key)}

    def update(self, losses: Losses, references: References, *, replace: bool) -> None:
        ids = sorted(self._corrections)
        assignments = ", ".join(f"{column} = ?" for column in COLUMNS["entities"])
        for start in range(0, len(ids), BATCH):
            batch = ids[start : start + BATCH]
            stored, rows = {row["id"]: row for row in self._db.select(self._table, "id", batch)}, self._derive(batch)
            for id in filter(self._corrections.get, batch):
                if replace:
                    losses.counts["rows changed by hand"] += 1
                else:  # It stays even if no object refers to it any longer.
                    losses.kept_corrections += 1
                    unused = {"id": id, **{key: stored[id][key] for key in _NAMES}, "documents": 0, "objects": 0}
                    rows[id] = rows.get(id, unused) | self._corrections[id]
            changed = [[*row.values(), id] for id, row in rows.items() if id in stored]
            self._db.execute_many(f"UPDATE {self._table} SET {assignments} WHERE id = ?", changed)
            if added := [row for id, row in rows.items() if id not in stored]:
                self._db.insert(self._table, added)
            for id in stored.keys() - rows.keys():
                references.check("entities", stored[id])
                losses.add_row("entities", stored[id])
                self._db.execute(f"DELETE FROM {self._table} WHERE id = ?", [id])

    def _derive(self, ids: list[str]) -> dict[str, Row]:
        entities = Entities()
        entities.add(sorted(self._db.select("objects", "kb_id", ids), key=lambda row: str(row["document_id"])))
        return entities.rows
