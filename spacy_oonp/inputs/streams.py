"""The documents on standard input or in another pipe, which has no suffix to go by and cannot be read twice."""

import io
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ..errors import OonpError
from .detection import detect_format, starts_like_a_table
from .files import ReadOptions, check_options, read_file
from .items import Failure, InputRecord
from .jsonl import read_jsonl

_RECORD_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')


def read_stream(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[InputRecord | Failure]:
    """Records are read as they come. Anything else is first copied to a temporary file."""
    head = b""
    while not head.removeprefix(BOM_UTF8).strip() and (line := stream.readline()):
        head += line
    if options.format == "jsonl" or (not options.format and _RECORD_START.match(head)):
        check_options(Path(name), "jsonl", options)
        yield from read_jsonl(Path(name), stream=chain(io.BytesIO(head), stream))
    elif head.strip():
        with TemporaryDirectory() as folder:
            with (copy := Path(folder, name)).open("wb") as file:
                file.write(head)
                shutil.copyfileobj(stream, file)
            for item in _read_copy(copy, options):
                if isinstance(item, Failure):
                    yield Failure(item.message.replace(str(copy), name))
                else:
                    yield item._replace(where=item.where.replace(str(copy), name))


def _read_copy(copy: Path, options: ReadOptions) -> Iterator[InputRecord | Failure]:
    try:
        format = options.format or detect_format(copy)
        if format == "text" and not options.format and _is_table(copy, options):
            format = "csv"
        yield from read_file(copy, copy.name, options._replace(format=format))
    except OonpError as error:
        yield Failure(str(error))


def _is_table(copy: Path, options: ReadOptions) -> bool:
    names_columns = options._replace(encoding=None) != ReadOptions()
    return names_columns or starts_like_a_table(copy, options.text_column, options.encoding)
