"""The kinds of output. A file's kind is told from what it holds, since users name their files as they like."""

import json
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_HEAD_BYTES = 2**20
WORKBOOK_CREATOR = "spacy-oonp"


@dataclass(frozen=True)
class Kind:
    name: str  # completes the sentence "it is not ..."
    recognises: Callable[[Path], bool]  # asked of a file that is there, or of each file to replace in a folder
    editable: bool = False  # whether people change it by hand, so that a replaced one is kept
    is_folder: bool = False


def head_matches(pattern: str) -> Callable[[Path], bool]:
    """A test of whether a file's text, after any byte-order mark and blank lines, starts with `pattern`."""

    def test(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return re.match(pattern, file.read(_HEAD_BYTES).lstrip()) is not None

    return test


def _is_parquet_export(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _HEAD_BYTES))  # Parquet keeps its metadata at the end
        tail = file.read()
    return tail.endswith(b"PAR1") and b"oonp_export_version" in tail


def _is_neo4j_table(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    with suppress(zlib.error):  # it may be compressed with gzip
        head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    return re.match(rb'.*":(START_)?ID"', head) is not None


def _is_csv_sheet(path: Path) -> bool:
    """Ours starts with a byte-order mark, and has the ids first and the texts last."""
    with path.open("rb") as file:
        return re.match(rb"\xef\xbb\xbf(row_)*id,(.*,)?(row_)*text\r\n", file.read(_HEAD_BYTES)) is not None


def _is_xlsx_sheet(path: Path) -> bool:
    """Excel keeps a workbook's creator when it saves one."""
    with (
        suppress(zipfile.BadZipFile, KeyError),
        zipfile.ZipFile(path) as archive,
        archive.open("docProps/core.xml") as properties,
    ):
        return f">{WORKBOOK_CREATOR}</dc:creator>".encode() in properties.read(_HEAD_BYTES)
    return False


def _is_checkpoint(path: Path) -> bool:
    if path.is_dir():
        return (path / "config.cfg").is_file() or not any(path.iterdir())
    return path.name == "config.cfg" and head_matches(r"(?ms).*^\[nlp\]")(path)


_is_records = head_matches(r'(?i)\{.*"\s*text\s*"\s*:')
_is_predictions = head_matches(r'\{(?=.*"text":)("version": \d|.*"objects":.*"score":)')
_is_schema = head_matches(r"""(?ims).*(^|[{,]\s*)["']?objects["']?\s*:""")
# The export of an annotation tool has a `text` too, but also one of these keys.
_TOOL_KEYS = {"annotations", "answer", "entities", "label", "labels", "relations", "spans"}


def _first_keys(path: Path) -> set[str]:
    """The keys of the JSON object on a file's first line, if that is one."""
    with path.open(encoding="utf-8-sig", errors="replace") as file, suppress(ValueError, RecursionError):
        first = json.loads(next((line for line in file if line.strip()), ""))
        return {key.lower() for key in first} if isinstance(first, dict) else set()
    return set()


def holds_converted(path: Path) -> bool:
    """Whether a file holds annotated records, and so is no annotation tool's export."""
    keys = _first_keys(path)
    return keys >= {"text", "objects"} and not keys & _TOOL_KEYS


RECORDS = Kind("a file of records", _is_records, editable=True)
CONVERTED = Kind(
    "a file of records", lambda path: _is_records(path) and not _first_keys(path) & _TOOL_KEYS, editable=True
)
PREDICTIONS = Kind("a pipeline's output", _is_predictions, editable=True)
SCHEMA = Kind("a schema", lambda path: _is_schema(path) and not _is_records(path), editable=True)
SCORES = Kind("a file of scores", head_matches(r'(?s)\{\s*"docs":.*"per_type":'))
PAGE = Kind("a page that oonp wrote", head_matches(r"(?s)<!DOCTYPE html>.{0,500}Security-Policy. content=.default-src"))

SQLITE = Kind("an SQLite database", head_matches("SQLite format 3\0"))
GRAPHML = Kind("a GraphML export", head_matches(r"(?s)<\?xml.{0,100}<graphml.*oonp_export_version"), editable=True)
TURTLE = Kind("a Turtle export", head_matches(r"(?s)@prefix .*<urn:oonp:"), editable=True)
CSV_TABLES = Kind(
    "a table of a CSV export", head_matches(r"id,text,meta\b|.*\bdocument_id\b"), editable=True, is_folder=True
)
CSV_SHEET = Kind("a sheet that oonp wrote", _is_csv_sheet, editable=True)
XLSX_SHEET = Kind("a sheet that oonp wrote", _is_xlsx_sheet, editable=True)
PARQUET_TABLES = Kind("a table of a Parquet export", _is_parquet_export, is_folder=True)
NEO4J_TABLES = Kind("a table of a Neo4j export", _is_neo4j_table, editable=True, is_folder=True)
LABEL_STUDIO = Kind(
    "a part of an export to Label Studio",
    head_matches(r'\[\s*\{"data": .*"oonp": |<View>'),
    editable=True,
    is_folder=True,
)


def _is_brat(path: Path) -> bool:
    if path.suffix == ".txt":
        return path.with_suffix(".ann").is_file()
    return head_matches(r'\{"oonp": |\[(entities|labels)]|[TERAMN#*]\d*\t|\Z')(path)


BRAT = Kind("a part of a brat collection", _is_brat, editable=True, is_folder=True)

_is_project_file = head_matches(r"(?ms).*^(commands|workflows):")
PROJECT = Kind(
    "a part of a project",
    lambda path: _is_records(path) or _is_schema(path) or _is_project_file(path),
    editable=True,
    is_folder=True,
)
CHECKPOINTS = Kind("a checkpoint or its config", _is_checkpoint, editable=True, is_folder=True)
