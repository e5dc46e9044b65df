"""Give the rows of a table their texts, from one of its columns or from other files."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import RecordError
from ...inputs.detection import SUFFIXES
from ...inputs.tables import Row
from ...ontology.records import Record
from ...text.keys import name_key
from ..annotations.report import Report


class Text(NamedTuple):
    id: str  # as `oonp parse` gives it
    text: str


def own_texts(groups: dict[str, list[Row]], column: str) -> dict[str, Text]:
    found: dict[str, Text] = {}
    for id, rows in groups.items():
        filled = [row for row in rows if row.cells[column] is not None]
        for row in filled:
            _, text = found.setdefault(id, Text(id, str(filled[0].cells[column])))
            if str(row.cells[column]).split() != text.split():
                raise RecordError(f"{row.where}: the id {id!r} has another text in {filled[0].where}. Correct one.")
    return found


def other_texts(groups: dict[str, list[Row]], texts: Iterable[Record], report: Report) -> dict[str, Text]:
    """An id is that of a text, or else names one file in any letter case, with or without its folder and suffix."""
    exact: dict[str, list[str]] = defaultdict(list)
    loose = defaultdict(set)
    for record in texts:
        report.read["texts"] += 1
        exact[id := str(record.id)].append(record.text)
        for form in (id, id.rpartition(":")[2], PurePosixPath(id).name):
            loose[_file_key(form)].add(id)
    found, used = {}, set()
    for id, rows in groups.items():
        matches = [id] if id in exact else sorted(loose[_file_key(id)])
        if len(candidates := {text for match in matches for text in exact[match]}) > 1:
            raise RecordError(f"{rows[0].where}: the id {id!r} fits several texts, {matches[:3]}. Give each its own.")
        if candidates:
            found[id] = Text(matches[0], candidates.pop())
            used.update(matches)
            if matches[0] != id:
                topic = "ids that became those of their texts, which `oonp parse` gives too"
                report.note(topic, rows[0].where, f"{id!r} is {matches[0]!r}")
    for id in (id for id in exact if id not in used):
        report.leave_out("texts without a row: to teach that one holds nothing, give it a row with only its id", id)
    return found


def _file_key(name: str) -> str:
    key = name_key(name).replace("\\", "/")
    suffix = PurePosixPath(key).suffix
    return key.removesuffix(suffix) if any(suffix in known for known in SUFFIXES.values()) else key
