"""Look at what a newer reading of a text would take from the stored one, and doubt whatever looks like a mistake."""

from dataclasses import replace

from ...ontology.records.versions import PARSED_KEYS
from ...text.keys import name_key
from ..tables import DocumentTables, Row
from .changes import Changes
from .incoming import Incoming
from .losses import Losses
from .readings import Reading
from .vocabulary import Vocabulary

_NOT_PARSED = "Some records lack objects, links or mentions that are stored. Export the output of `oonp parse`."
_EMPTIED = "Some records have no objects, where the database has some."
_NO_HISTORY = (
    "Some records have a property without its history, where the database has one. "
    "Export the output of a pipeline whose schema declares it with changes: true."
)
_STEP_LEFT_OUT = "Parsed values or ids of known things would be emptied. Check that --schema and --known are given."
_UNKNOWN_AUTHOR = (
    "An earlier release stored these rows, so it is not known whether they were corrected by hand since. "
    "If they were not, it is safe to replace them."
)
_MATCHED_KEYS = ("kb_id", "kb_score")


class Guards:
    def __init__(self, incoming: Incoming, losses: Losses) -> None:
        self._incoming, self._losses = incoming, losses
        self._parsed = {
            (name_key(type), name_key(name))
            for type, spec in (incoming.schema.objects if incoming.schema else {}).items()
            for name, prop in spec.properties.items()
            if prop.parse
        }
        self._examples = ""  # of names that this export does not know

    def check(self, record: DocumentTables, old: Reading, changes: Changes) -> None:
        causes = [check(record, old, changes) for check in (self._deleted_rows, _lost_histories, self._emptied_cells)]
        if old.written is None:
            causes.append(self._possible_corrections(old, changes))
        for cause in filter(None, causes):
            self._losses.doubt(cause, record["documents"][0]["id"])

    def _deleted_rows(self, record: DocumentTables, old: Reading, changes: Changes) -> str | None:
        if any(changes.deleted[table] for table in record.unknown):
            return _NOT_PARSED
        if changes.deleted["objects"] and not record["objects"]:
            return _EMPTIED
        # The class of a deleted property or link may be on an object that stays.
        members = Vocabulary.of_rows(changes.deleted | {"objects": old.rows["objects"]})
        deleted = replace(members, classes=Vocabulary.of_rows(changes.deleted).classes)
        is_complete = self._incoming.is_complete
        if not (unknown := self._incoming.vocabulary.unknown_among(deleted, old.vocabulary, is_complete=is_complete)):
            return None
        self._examples = self._examples or ", ".join(map(repr, unknown[:3]))
        cause = f"This export has no {self._examples}, so another schema may have written those rows. "
        cause += "If so, export into another database."
        return cause if is_complete else f"{cause} If not, give the records' schema with --schema."

    def _emptied_cells(self, record: DocumentTables, old: Reading, changes: Changes) -> str | None:
        """A derived value may become empty only if this export has tried to derive it again."""
        types = {row["id"]: name_key(str(row["type"])) for row in old.rows["objects"]}
        cause = None
        for table, pairs in changes.updated.items():
            for before, after in pairs:
                for column in _emptied(before, after):
                    self._losses.counts[f"values of {table}.{column}"] += 1
                    if column in PARSED_KEYS:
                        was_tried = (types.get(before["object_id"]), name_key(before["name"])) in self._parsed
                    else:  # An id has a score if it came from a table of known things.
                        was_tried = record.is_matched and before.get("kb_score") is not None
                    if column in (*PARSED_KEYS, *_MATCHED_KEYS) and not was_tried:
                        cause = _STEP_LEFT_OUT
        return cause

    def _possible_corrections(self, old: Reading, changes: Changes) -> str | None:
        """Without digests, any difference may be a correction. Only a step that never ran may fill its columns."""
        rows = [row for rows in old.rows.values() for row in rows]
        fillable: set[str] = set()
        for step in (PARSED_KEYS, _MATCHED_KEYS):
            if all(row.get(column) is None for row in rows for column in step):
                fillable.update(step)
        overwritten = sum(
            before[column] != value and column not in fillable
            for pairs in changes.updated.values()
            for before, after in pairs
            for column, value in after.items()
        )
        was_parsed = old.rows["objects"] or old.rows["mentions"]
        added = sum(map(len, changes.inserted.values())) if was_parsed else 0
        if overwritten or added:
            self._losses.counts["possible corrections"] += overwritten + added
        return _UNKNOWN_AUTHOR if overwritten or added or any(changes.deleted.values()) else None


def _lost_histories(record: DocumentTables, old: Reading, changes: Changes) -> str | None:
    """An empty history says that there was never a value. An absent one says nothing, so it replaces none."""
    types = {row["id"]: name_key(str(row["type"])) for row in old.rows["objects"]}
    deleted = {(types.get(row["object_id"]), name_key(str(row["name"]))) for row in changes.deleted["property_history"]}
    lacking = {(name_key(type), name_key(name)) for type, name in record.without_history}
    return _NO_HISTORY if deleted & lacking else None


def _emptied(before: Row, after: Row) -> list[str]:
    if "value" in after and before["value"] != after["value"]:  # What the old text parsed to goes with that text.
        return ["value"] if after["value"] is None else []
    optional = (column for column in ("meta", "extra", *PARSED_KEYS, "kb_id") if column in after)
    return [column for column in optional if before[column] is not None and after[column] is None]
