"""A folder with one CSV file a table."""

import csv
import re
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import OonpWarning
from ..outputs import kinds
from .tables import COLUMNS, Tables

_is_entities = kinds.head_matches(",".join(COLUMNS["entities"]))
KIND = replace(kinds.CSV_TABLES, recognises=lambda path: kinds.CSV_TABLES.recognises(path) or _is_entities(path))

# What a spreadsheet may run, in full-width forms too. Apostrophes before it count, so that escaping can be undone.
_SIGN = "[-=+@－＝＋＠]"
_FORMULA = re.compile(rf"'*(\s*{_SIGN}|[\t\r\0])")
# A spreadsheet that splits at semicolons or tabs does not see our quotes, so to it a cell also starts after these.
_INNER_FORMULA = re.compile(rf"""(?<=[;\t\r\n])(?='*+(?:"|[^\S\t\r\n])*+{_SIGN})""")


def write(documents: Iterable[Tables], folder: Path, *, escape_formulas: bool) -> None:
    shifted = 0
    with ExitStack() as files:
        writers = {}
        for name, columns in COLUMNS.items():
            # Excel reads UTF-8 only after a byte-order mark.
            file = files.enter_context((folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline=""))
            writers[name] = csv.writer(file)
            writers[name].writerow(columns)
        for tables in documents:
            shifted += sum(bool(_INNER_FORMULA.search(row["text"])) for row in tables["documents"])
            for name, rows in tables.items():
                writers[name].writerows(map(_escape, row.values()) if escape_formulas else row.values() for row in rows)
    if escape_formulas and shifted:
        warnings.warn(
            f"Apostrophes were put inside {shifted:,} texts, where a spreadsheet could start a formula, so offsets "
            "into them are shifted. If a program reads these files, pass --no-escape-formulas.",
            OonpWarning,
            stacklevel=1,
        )


def _escape(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return ("'" if _FORMULA.match(value) else "") + _INNER_FORMULA.sub("'", value)
