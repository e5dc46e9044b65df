"""What our own exports store beside the annotations, so that it can be restored when they come back."""

import hashlib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from ...outputs.backups import BACKUPS
from ...validation import first_fault
from .json_items import read_utf8
from .report import ConversionError

CARRIED = "oonp"  # the field of a Label Studio task that holds it
CARRIED_FILE = "oonp.json"  # the file of a brat collection that holds it


class _Checked(BaseModel):
    @classmethod
    def parse(cls, text: str, where: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            found = first_fault(error)[1]
            raise ConversionError(f"{where}: this is not as `oonp export` wrote it ({found}). Restore it.") from None


class _Object(BaseModel):
    id: str
    type: str
    kb_id: str | None
    kb_score: float | None = None
    given: Literal[True] | None = None
    places: list[list[int]]
    is_unnamed: bool = False  # whether its first mention would wrongly be taken for its name


class _Period(BaseModel):
    type: str
    source: str
    target: str
    since: int | None = None
    until: int | None = None


_Span = tuple[int, int, str]  # a mention's offsets and label


class _Entry(BaseModel):
    value: str | None
    aliases: list[str] | None = None
    since: int
    until: int | None = None
    mention: _Span | None = None
    evidence: list[_Span] | None = None


class _History(BaseModel):
    object: str
    property: str
    entries: list[_Entry]


class _Region(BaseModel):
    start: int
    end: int
    label: str
    attributes: dict[str, str]


class Carried(_Checked):
    """The fields with defaults are absent from exports of the first releases."""

    record: dict[str, Any]
    objects: list[_Object]
    kb_ids: list[tuple[int, int, str]]
    periods: list[_Period]
    histories: list[_History] = []
    fragments: list[list[tuple[int, int]]] = []  # of discontinuous mentions, for a tool that cannot show them
    is_predicted: bool = False  # whether a pipeline wrote the record
    regions: dict[str, _Region] | None = None  # the spans that were exported, by their ids in the tool
    relations: list[tuple[str, str, str]] = []  # a label, and the ids of two regions
    digest: str | None = None  # of brat's annotation file


class Collection(_Checked):
    oonp: dict[str, Carried] = {}  # by the stem of each document's files
    others: list[str] = []  # the stems of documents that were in the folder already, and are not ours

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Empty if nothing was exported to this folder."""
        if not (file := folder / CARRIED_FILE).is_file():
            return cls()
        collection = cls.parse(read_utf8(file), str(file))
        if "others" not in collection.model_fields_set:
            collection._upgrade(file)
        return collection

    def _upgrade(self, file: Path) -> None:
        """The first releases replaced the file with each export, and stored no digests.

        Its backups hold the documents of earlier exports. An annotation file counts as unedited unless it is clearly
        newer than the export, since an export, or a copy of one, writes all its files at nearly the same time.
        """
        backups = sorted((file.parent / BACKUPS).glob(f"{file.name}.*"), key=lambda path: (len(path.name), path.name))
        for source in (*backups, file):
            for stem, carried in self.parse(read_utf8(source), str(source)).oonp.items():
                annotations, self.oonp[stem] = file.with_name(f"{stem}.ann"), carried
                if annotations.is_file() and annotations.stat().st_mtime < source.stat().st_mtime + 2:
                    carried.digest = digest_of(annotations.read_bytes())

    def is_edited(self, annotations: Path) -> bool:
        """Whether anyone has changed one of our brat files since it was exported."""
        return digest_of(annotations.read_bytes()) != self.oonp[annotations.stem].digest


def digest_of(annotations: bytes) -> str:
    """Ignores what saving a file again may change: the order of lines, their ends, and a byte-order mark."""
    lines = annotations.removeprefix("\ufeff".encode()).splitlines()
    return hashlib.sha256(b"\n".join(sorted(filter(None, map(bytes.strip, lines))))).hexdigest()[:16]
