"""Measure a PDF's compressed streams before PDFium unpacks them, since it has no setting for a limit."""

import mmap
import re
import zlib
from contextlib import suppress
from pathlib import Path

from ...limits import MAX_PDF_STREAM, check_size

_STREAM = re.compile(rb">>\s*stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_PIECE = 2**14


def check_streams(path: Path) -> None:
    """Pictures are never unpacked. A stream that is encrypted, or packed in another way than Flate, is not measured."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        position = 0
        while found := _STREAM.search(data, position):
            description = data[max(position, found.start() - _PIECE) : found.start()].rpartition(b" obj")[2]
            position = found.end()
            if _PICTURE.search(description):
                continue
            unpacker, size = zlib.decompressobj(), 0
            with suppress(zlib.error):
                while not unpacker.eof and (piece := data[position : position + _PIECE]):
                    size += len(unpacker.decompress(piece))
                    check_size(path, size, MAX_PDF_STREAM)
                    position += len(piece) - len(unpacker.unused_data)
