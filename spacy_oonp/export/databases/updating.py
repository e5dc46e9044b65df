"""One export into a database. The caller holds the transaction, and undoes it on any error."""

import warnings
from collections.abc import Iterable
from itertools import islice
from operator import itemgetter

from ...errors import OonpError, OonpWarning
from ...ontology.schema import Schema
from ..entities import Entities
from ..tables import COLUMNS, DocumentTables
from .changes import Changes
from .classes import Classes
from .connection import BATCH, Database
from .layout import entities_table, prepare, read_documents
from .losses import Losses
from .views import update_views

_DOCUMENTS_PER_BATCH = 100


def update(db: Database, documents: Iterable[DocumentTables], schema: Schema | None, *, replace: bool) -> None:
    classes, losses, kb_ids = Classes(schema), Losses(), set()
    is_migrated = prepare(db)
    had_rows = bool(db.execute("SELECT 1 FROM documents LIMIT 1"))
    if is_migrated:
        ids = [id for (id,) in db.execute("SELECT id FROM documents")]
        for start in range(0, len(ids), _DOCUMENTS_PER_BATCH):
            for tables in read_documents(db, ids[start : start + _DOCUMENTS_PER_BATCH]).values():
                classes.add(tables)
    documents = iter(db.storable(documents))
    while batch := {tables["documents"][0]["id"]: tables for tables in islice(documents, _DOCUMENTS_PER_BATCH)}:
        stored, changes = read_documents(db, list(batch)), Changes(losses)
        for id, tables in batch.items():
            changes.add(stored.get(id), tables)
            classes.add(tables)
        kb_ids |= {obj["kb_id"] for tables in (*stored.values(), *batch.values()) for obj in tables["objects"]}
        if replace or not losses.need_consent:  # otherwise the rest is only counted, for the message
            changes.apply(db)
    if replace or not losses.need_consent:
        _update_entities(db, sorted(kb_ids - {None}), losses)
    if losses.need_consent and not replace:
        raise OonpError(
            f"The export would delete from {db.name} ({losses.describe()}). Nothing was changed. {losses.causes()} "
            "To go ahead, pass --replace (in Python, replace=True)."
        )
    update_views(db, classes, had_rows=had_rows)
    if losses.counts:
        warnings.warn(f"The export deletes from {db.name} ({losses.describe()}).", OonpWarning, stacklevel=1)


def _update_entities(db: Database, kb_ids: list[str], losses: Losses) -> None:
    """Count these entities again, over all the documents that the database holds."""
    table = entities_table(db)
    assignments = ", ".join(f"{column} = ?" for column in COLUMNS["entities"])
    for start in range(0, len(kb_ids), BATCH):
        batch, entities = kb_ids[start : start + BATCH], Entities()
        objects = db.select("objects", "kb_id", batch)
        entities.add(sorted(objects, key=itemgetter("document_id")))
        stored = {row["id"]: row for row in db.select(table, "id", batch)}
        changed = [[*row.values(), id] for id, row in entities.rows.items() if id in stored]
        db.execute_many(f"UPDATE {table} SET {assignments} WHERE id = ?", changed)
        if added := [row for id, row in entities.rows.items() if id not in stored]:
            db.insert(table, added)
        for id in stored.keys() - entities.rows.keys():
            db.execute(f"DELETE FROM {table} WHERE id = ?", [id])
            losses.add_row("entities", stored[id], None, None)
