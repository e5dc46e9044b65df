"""A folder with one CSV file a table."""

import csv
import json
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..outputs import kinds
from .formulas import formula_starts, starts_formula, with_apostrophes
from .tables import COLUMNS, Row, Tables

_is_entities = kinds.head_matches(",".join(COLUMNS["entities"]))
KIND = replace(kinds.CSV_TABLES, recognises=lambda path: kinds.CSV_TABLES.recognises(path) or _is_entities(path))
_OFFSETS = ("start_char", "end_char", "since", "until")


def write(documents: Iterable[Tables], folder: Path, *, escape_formulas: bool) -> None:
    with ExitStack() as files:
        writers = {}
        for name, columns in COLUMNS.items():
            # Excel reads UTF-8 only after a byte-order mark.
            file = files.enter_context((folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline=""))
            writers[name] = csv.writer(file)
            writers[name].writerow(columns)
        for tables in map(_escaped, documents) if escape_formulas else documents:
            for name, rows in tables.items():
                writers[name].writerows(row.values() for row in rows)


def _escaped(tables: Tables) -> Tables:
    """One document's rows with no formula in them, and with offsets into its text as that is written.

    The text also gets the apostrophes that its mentions need, so that a mention is still what its offsets select.
    """
    original = tables["documents"][0]["text"] if tables["documents"] else ""
    needed = {mention["start_char"] for mention in tables["mentions"] if starts_formula(mention["text"])}
    inserted = sorted(needed.union(formula_starts(original)))
    text = with_apostrophes(original, inserted)

    def shifted(offset: int) -> int:
        return offset + bisect_left(inserted, offset)

    def escaped(row: Row) -> Row:
        row = {column: _escaped_cell(value) for column, value in row.items()}
        row |= {column: shifted(row[column]) for column in _OFFSETS if row.get(column) is not None}
        if row.get("fragments"):
            row["fragments"] = json.dumps([list(map(shifted, part)) for part in json.loads(row["fragments"])])
        if "text" in row:
            row["text"] = text[row.get("start_char") : row.get("end_char")]
        return row

    return {name: list(map(escaped, rows)) for name, rows in tables.items()}


def _escaped_cell(value: Any) -> Any:
    return with_apostrophes(value, formula_starts(value)) if isinstance(value, str) else value
