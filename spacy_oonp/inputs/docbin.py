"""The Docs of a `.spacy` file."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .. import storage
from ..errors import RecordError
from ..ontology.records import Record
from .items import Failure, InputRecord
from .limits import check_size, collection_limit, reading_as


def read_docs(file: Path) -> Iterator[tuple[int, Doc]]:
    """Each Doc with its number."""
    with reading_as("a DocBin", file):
        _check_unpacked_size(file)
        yield from enumerate(DocBin().from_disk(file).get_docs(Vocab()), 1)


def read_docbin(file: Path, *, id_prefix: str = "") -> Iterator[InputRecord | Failure]:
    for number, doc in read_docs(file):
        where = f"{file}, Doc {number}"
        try:
            yield InputRecord(where, Record.from_dict({"id": f"{id_prefix}{number}"} | _record_of(doc), where))
        except RecordError as error:
            yield Failure(str(error))


def _record_of(doc: Doc) -> dict[str, Any]:
    """The Doc's own record, or else its text with any entities as the mentions."""
    if (ontology := storage.get_ontology(doc)) is not None:
        return ontology
    mentions = [{"start": span.start_char, "end": span.end_char, "label": span.label_} for span in doc.ents]
    return {"text": doc.text} | ({"mentions": mentions} if doc.has_annotation("ENT_IOB") else {})


def _check_unpacked_size(file: Path) -> None:
    """A DocBin does not declare its size, so it is unpacked piece by piece and only counted."""
    unpacker, size, limit = zlib.decompressobj(), 0, collection_limit(file)
    with file.open("rb") as packed:
        while piece := packed.read(2**14):
            size += len(unpacker.decompress(piece))
            check_size(file, size, limit)
