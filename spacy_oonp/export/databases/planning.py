"""Decide what an export does to each document: which of its readings is updated, and which corrections are kept."""

from ..tables import DocumentTables, Tables, join_tables
from .changes import Changes
from .corrections import Digests, differing, digests, with_corrections
from .guards import Guards
from .incoming import Incoming
from .layout import DOCUMENT_TABLES
from .losses import Losses
from .readings import Reading, numbered

_OTHER_TEXT = "It holds another text under {documents}. If they are different documents, give them different ids."
_CORRECTED = (
    "Rows were changed by hand, and the new records change them too, or add or remove rows beside them. "
    "Leave those documents out, or make the same corrections in their records."
)


class Planner:
    def __init__(self, incoming: Incoming, losses: Losses) -> None:
        self._incoming, self._losses, self._guards = incoming, losses, Guards(incoming, losses)
        self.shared_classes: set[str] = set()  # those of which another schema has objects in the same documents
        self.other_meta = 0  # how many records' `meta` is not stored, since another schema's record came first

    def plan(self, record: DocumentTables, readings: list[Reading]) -> tuple[Changes, list[Reading]]:
        """The changes to a document's rows, and the readings that it has after them."""
        id = record["documents"][0]["id"]
        is_same_text = not readings or _is_same_text(record, readings[0])
        if not is_same_text:
            self._losses.doubt(_OTHER_TEXT, id)
        replaced = self._of_this_schema(record, readings) if is_same_text else readings
        others = [reading for reading in readings if reading not in replaced]
        self._note_others(record, others)

        old = _joined(replaced) if replaced else Reading(max((one.number for one in others), default=0) + 1)
        new = numbered(record, old.number)
        written = digests(new)
        changes = Changes(old.rows, new, pair_rows=is_same_text and bool(replaced))
        if old.written is not None:
            changes = self._around_corrections(id, old.rows, old.written, new, written) or changes
        for table, rows in changes.deleted.items():
            for row in rows:
                self._losses.add_row(table, row)
        if is_same_text and replaced:
            self._guards.check(record, old, changes)

        vocabulary = self._incoming.vocabulary
        if not self._incoming.replace:
            vocabulary |= old.vocabulary  # this export may be a small sample of what the schema has
        return changes, [*others, Reading(old.number, vocabulary, written)]

    def _of_this_schema(self, record: DocumentTables, readings: list[Reading]) -> list[Reading]:
        vocabulary = self._incoming.vocabulary
        if not vocabulary.classes or "objects" in record.unknown:
            return readings  # Nothing tells whose this record is, so it stands for the whole document.
        related = [reading for reading in readings if not vocabulary.is_apart_from(reading.vocabulary)]
        return [max(related, key=lambda reading: vocabulary.likeness(reading.vocabulary))] if related else []

    def _around_corrections(self, id: str, old: Tables, then: Digests, new: Tables, now: Digests) -> Changes | None:
        """Changes that leave the corrected rows alone, if there are such rows and they can be kept.

        `then` is what the last export wrote, and `now` is what this one would write.
        """
        stored = digests(old)
        if not (corrected := differing(stored, then) & differing(stored, now)):
            return None
        if not self._incoming.replace and not corrected & differing(then, now):
            changes = Changes(old, with_corrections(new, old, corrected), pair_rows=True)
            if changes.only_alters_cells:  # Otherwise an id in a corrected row could come to mean something else.
                self._losses.kept_corrections += len(corrected)
                return changes
        self._losses.counts["rows changed by hand"] += len(corrected)
        self._losses.doubt(_CORRECTED, id)
        return None

    def _note_others(self, record: DocumentTables, others: list[Reading]) -> None:
        (document,) = record["documents"]
        for reading in others:
            types = {row["type"] for row in reading.rows["objects"]}
            self.shared_classes |= types & {row["type"] for row in record["objects"]}
            for stored in reading.rows["documents"]:
                self.other_meta += any(document[key] not in (None, stored[key]) for key in ("meta", "extra"))


def _is_same_text(record: DocumentTables, first: Reading) -> bool:
    """A stored text that was corrected by hand is still the same document, if the record has what was written."""
    if record["documents"][0]["text"] == first.rows["documents"][0]["text"]:
        return True
    return digests({"documents": record["documents"]}).items() <= (first.written or {}).items()


def _joined(readings: list[Reading]) -> Reading:
    """Several readings as one, which takes the place of the first."""
    first, rows = readings[0], join_tables(reading.rows for reading in readings)
    written = {key: digest for reading in readings for key, digest in (reading.written or {}).items()}
    tables = {table: rows[table] for table in DOCUMENT_TABLES}
    return Reading(first.number, first.vocabulary, None if first.written is None else written, tables)
