"""Find the CAS files of an export, in folders and archives, and load them with dkpro-cassis."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ....extras import import_extra
from ....inputs.limits import MAX_COLLECTION, check_size, reading_as
from ..json_items import find_files
from ..report import ConversionError, Report

MAX_FILE = 200 * 10**6  # bytes; markup takes about a hundred times the room of its text
PROJECT_FILE = "exportedproject*.json"  # older versions put a number in its name
TYPE_SYSTEM = "typesystem.xml"
_SUFFIXES = (".xmi", ".xml", ".json", ".zip")
_MAX_DEPTH = 2  # a project's archive holds an archive for each annotator's copy of a document
EXPORT_AGAIN = (
    "In INCEpTION, export as UIMA CAS JSON or UIMA CAS XMI; for a project, choose it as the secondary format."
)


class Member(NamedTuple):
    """A file, whose path may lead through archives."""

    path: PurePosixPath
    source: Path | zipfile.Path

    def read(self) -> bytes:
        with reading_as("a part of an export", Path(self.path)):
            check_size(self.path, _size(self.source), MAX_FILE)
            return self.source.read_bytes()


def _size(source: Path | zipfile.Path) -> int:
    return source.stat().st_size if isinstance(source, Path) else source.root.getinfo(source.at).file_size


def find_members(path: Path) -> list[Member]:
    if not path.exists():
        raise ConversionError(f"{path}: there is no such file or folder. Check the path.")
    files = find_files(path, _SUFFIXES) if path.is_dir() else [path]
    if path.is_file() and path.name.lower() != TYPE_SYSTEM:
        files += [file for file in path.parent.iterdir() if file.name.lower() == TYPE_SYSTEM]
    return [found for file in files for found in _unpack(Member(PurePosixPath(file.as_posix()), file), 0)]


def _unpack(member: Member, depth: int) -> Iterator[Member]:
    if member.path.suffix.lower() != ".zip" or depth == _MAX_DEPTH:
        yield member
        return
    with reading_as("a zip archive", Path(member.path)):
        archive = zipfile.ZipFile(member.source if isinstance(member.source, Path) else BytesIO(member.read()))
    parts = [
        part
        for part in sorted(archive.infolist(), key=lambda part: part.filename)
        if PurePosixPath(part.filename).suffix.lower() in _SUFFIXES
        and not part.is_dir()
        and not any(name.startswith(".") for name in PurePosixPath(part.filename).parts)
    ]
    check_size(member.path, sum(part.file_size for part in parts), 10 * MAX_COLLECTION)
    for part in parts:
        yield from _unpack(Member(member.path / part.filename, zipfile.Path(archive, part.filename)), depth + 1)


def load_json(member: Member) -> Any:
    with reading_as("JSON", Path(member.path)):
        return json.loads(member.read())


def load_cas(member: Member, type_systems: dict[PurePosixPath, Member], report: Report) -> Any:
    """None if the file is no CAS. `type_systems` are by their folders, and the nearest one above serves."""
    cassis = import_extra("cassis", extra="inception")
    data, where = member.read(), str(member.path)
    is_json = data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in b"{["
    if (b'"%FEATURE_STRUCTURES"' if is_json else b"http://www.omg.org/XMI") not in data:
        return None
    has_types = is_json and b'"%TYPES"' in data
    declared = next((type_systems[folder] for folder in member.path.parents if folder in type_systems), None)
    if not has_types and not declared:
        raise ConversionError(f"{where}: there is no TypeSystem.xml for it. Put the export's own in the same folder.")
    types = None
    if declared and not has_types:
        with reading_as("a UIMA type system", Path(declared.path)):
            types = _load_types(declared.read())
    with reading_as("a UIMA CAS", Path(where)), warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", UserWarning)
        if is_json:
            cas = cassis.load_cas_from_json(BytesIO(data), types, merge_typesystem=has_types)
        else:
            cas = cassis.load_cas_from_xmi(BytesIO(data), types)
    for message in dict.fromkeys(str(doubt.message) for doubt in doubts if "offset" in str(doubt.message)):
        report.guess("offsets past the text or inside a character", where, message)
    if not cas.sofa_string:
        raise ConversionError(f"{where}: this CAS has no text. {EXPORT_AGAIN}")
    return cas


@lru_cache(maxsize=1)  # every archive of a project holds the same one, which is slow to load
def _load_types(data: bytes) -> Any:
    return import_extra("cassis", extra="inception").load_typesystem(BytesIO(data))
