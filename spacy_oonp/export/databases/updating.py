"""One export into a database. The caller holds the transaction, and undoes it on any error."""

import warnings
from itertools import islice

from ...errors import OonpError, OonpWarning
from .changes import apply
from .classes import Classes
from .connection import Database
from .entities import EntityTable
from .incoming import Incoming
from .layout import prepare, read_documents, table_names
from .losses import Losses
from .planning import Planner
from .readings import Readings
from .references import References
from .views import update_views

_DOCUMENTS_PER_BATCH = 100


def update(db: Database, incoming: Incoming) -> None:
    old_version = prepare(db)
    db.lock(table_names(db).values())  # Nobody may correct a row between our reading and writing it.
    had_rows = bool(db.execute("SELECT 1 FROM documents LIMIT 1"))
    classes, losses = Classes(incoming.schema), Losses()
    if old_version == 1:  # It has no views yet, and its documents need theirs too.
        _note_stored_classes(db, classes)
    planner, readings = Planner(incoming, losses), Readings(db)
    references, entities = References(db, losses), EntityTable(db)

    documents = iter(db.storable(incoming.documents))
    while batch := {tables["documents"][0]["id"]: tables for tables in islice(documents, _DOCUMENTS_PER_BATCH)}:
        stored = readings.read(list(batch))
        changes, after = [], {}
        for id, tables in batch.items():
            classes.add(tables)
            change, after[id] = planner.plan(tables, stored.get(id, []))
            changes.append(change)
            for table, row in change.vacated():
                references.check(table, row)
        touched = [*batch.values(), *(reading.rows for found in stored.values() for reading in found)]
        entities.note(obj["kb_id"] for tables in touched for obj in tables["objects"])
        apply(db, changes)
        readings.write(after)
    entities.update(losses, references, replace=incoming.replace)

    if losses.need_consent and not incoming.replace:
        raise OonpError(_refusal(db, losses))
    update_views(db, classes, had_rows=had_rows)
    for message in _notices(db, losses, planner):
        warnings.warn(message, OonpWarning, stacklevel=1)


def _note_stored_classes(db: Database, classes: Classes) -> None:
    ids = [id for (id,) in db.execute("SELECT id FROM documents")]
    for start in range(0, len(ids), _DOCUMENTS_PER_BATCH):
        for tables in read_documents(db, ids[start : start + _DOCUMENTS_PER_BATCH]).values():
            classes.add(tables)


def _refusal(db: Database, losses: Losses) -> str:
    message = (
        f"The export would delete from {db.name} ({losses.describe()}). Nothing was changed. {losses.causes()} "
        "To go ahead, pass --replace (in Python, replace=True)."
    )
    if losses.kept_corrections:
        message += f" That also undoes {losses.kept_corrections:,} other rows that were changed by hand."
    return message


def _notices(db: Database, losses: Losses, planner: Planner) -> list[str]:
    messages = []
    if losses.counts:
        messages.append(f"The export deletes from {db.name} ({losses.describe()}).")
    if losses.kept_corrections:
        messages.append(f"{losses.kept_corrections:,} rows of {db.name} were changed by hand, and stay as they are.")
    if planner.shared_classes:
        classes = ", ".join(map(repr, sorted(planner.shared_classes)[:5]))
        messages.append(
            f"{db.name} keeps another schema's rows for these documents too. Both schemas have {classes}, "
            "so a thing that both found has a row from each."
        )
    if planner.other_meta:
        messages.append(f"{planner.other_meta:,} documents keep the meta that another schema's records gave them.")
    return messages
