"""Read the objects of a JSON or JSON Lines export, each with its place in the file."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from ...outputs import kinds
from ...validation import MAX_DIGITS, MAX_NESTING, first_fault
from .report import ConversionError, Report

_SPACE = re.compile(r"[\s\ufeff]*")  # files that were joined with `cat` have a byte-order mark in the middle
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_TOO_DEEP = f"it is nested over {MAX_NESTING} levels deep. Flatten it."

Label = Annotated[str, BeforeValidator(lambda value: value.strip() if isinstance(value, str) else value)]


class Item(BaseModel):
    """An object in a tool's export. Keys may have any letter case, null means absent, and unknown ones are kept."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        absent = {name.lower(): name for name in cls.model_fields if name not in data}
        return {absent.get(key.lower(), key): value for key, value in data.items() if value is not None}

    @classmethod
    def read(cls, data: Any, where: str, tool: str) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise ConversionError(f"{where}: {first_fault(error)[1]} Is this a {tool} export? Check --from.") from None

    @property
    def extra(self) -> dict[str, Any]:
        return self.model_extra or {}


def read_utf8(path: Path) -> str:
    """A JSON file's text, with its line breaks as they are."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise ConversionError(f"{path}: cannot open the file ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError:
        remedy = "Unpack it, and name the folder" if path.suffix.lower() in (".zip", ".gz") else "Save it as UTF-8"
        raise ConversionError(f"{path}: this is not UTF-8 text. {remedy}.") from None


def find_files(folder: Path, suffixes: tuple[str, ...], *, numbered: bool = False) -> list[Path]:
    """The files with such suffixes in and below a folder, except hidden ones. `numbered` adds names like "17"."""
    return sorted(
        path
        for path in folder.rglob("*")
        if (path.suffix.lower() in suffixes or (numbered and path.name.isdigit()))
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def read_items(path: Path, report: Report, *, numbered: bool = False) -> Iterator[tuple[str, Any]]:
    """The values in a file, or in a folder's JSON files. An array at the top gives its items."""
    for _, where, value in read_items_by_file(path, report, numbered=numbered):
        yield where, value


def read_items_by_file(path: Path, report: Report, *, numbered: bool = False) -> Iterator[tuple[Path, str, Any]]:
    files = find_files(path, (".json", ".jsonl", ".ndjson"), numbered=numbered) if path.is_dir() else [path]
    if not files:
        raise ConversionError(f"{path}: the folder has no .json or .jsonl file. Name the export itself.")
    for file in files:
        source = read_utf8(file)
        if file.is_file() and kinds.holds_converted(file):
            report.leave_out("files that hold records already", str(file))
            continue
        report.files.append(file)
        line, counted, last_line = 1, 0, 0
        values = list(_values(source, file))
        for number, (start, end, value) in enumerate(values, 1):
            line += source.count("\n", counted, start)
            counted = start
            shares_line = line == last_line or (number < len(values) and "\n" not in source[start : values[number][0]])
            where, last_line = f"{file}, line {line}" + (f", item {number}" if shares_line else ""), line
            if _is_too_deep(value):
                raise ConversionError(f"{where}: {_TOO_DEEP}")
            if _ESCAPED_SURROGATE.search(source, start, end):
                value = _without_surrogates(value, where, report)
            yield file, where, value


def _values(source: str, file: Path) -> Iterator[tuple[int, int, Any]]:
    decoder = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes an empty cell as NaN

    def skip_space(at: int) -> int:
        return _SPACE.match(source, at).end()  # type: ignore[union-attr]

    at = skip_space(0)
    try:
        while at < len(source):
            value, end = decoder.raw_decode(source, at)
            if isinstance(value, list):
                for _ in value:  # once more, an item at a time, to learn their lines
                    start = skip_space(at + 1)
                    item, at = decoder.raw_decode(source, start)
                    yield start, at, item
                    at = skip_space(at)
            else:
                yield at, end, value
            at = skip_space(end)
    except json.JSONDecodeError as error:
        found = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise ConversionError(f"{file}, line {error.lineno}: not valid JSON ({found}). Export it again.") from None
    except ValueError:
        raise ConversionError(f"{file}: a number has over {MAX_DIGITS} digits. Put it in quotes.") from None
    except RecursionError:
        raise ConversionError(f"{file}: {_TOO_DEEP}") from None


def _is_too_deep(value: Any, depth: int = 0) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return depth > MAX_NESTING or any(_is_too_deep(item, depth + 1) for item in items)


def _without_surrogates(value: Any, where: str, report: Report) -> Any:
    source, count = _SURROGATE.subn("\ufffd", json.dumps(value, ensure_ascii=False))
    if count:
        report.repair("halves of emoji replaced by U+FFFD", where)
    return json.loads(source)
