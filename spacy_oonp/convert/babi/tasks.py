"""Read bAbI's files: numbered sentences and questions, with a new story at each line numbered 1."""

import re
import reprlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...errors import RecordError
from ...ontology.records import Record
from ...ontology.records.weak import weaken
from ...ontology.schema import Schema
from ...text.files import read_text
from .simulator import Simulator

_WORLDS = {1: "people", 2: "items", 3: "items", 4: "directions", 5: "items", 11: "people", 12: "people", 13: "people"}
_LINE = re.compile(r"(?P<number>\d{1,9})\s+(?:(?P<question>[^?]+\?)\s*(?P<answer>[^\s\d]*)[\s\d]*|(?P<sentence>.+))")
_OFFICIAL_NAME = re.compile(r"(qa\d+)_(?:.*_)?(train|valid|test)", re.IGNORECASE)


def read_babi(path: Path, *, final_only: bool = False, encoding: str | None = None) -> list[Record]:
    """One record for each story in a file, or in a folder's .txt files.

    `meta.task` is inferred from the file's sentences and questions. With `final_only`, the records are weak and have
    no questions, because answers give earlier states away.
    """
    records: list[Record] = []
    files = _files(Path(path))
    names = [_short_name(file) for file in files]
    for file, name in zip(files, names if len(set(names)) == len(names) else [file.name for file in files]):
        stories = _read_stories(file, encoding)
        task = max(task for story in stories for task in story.tasks)
        for number, story in enumerate(stories, 1):
            meta = {"task": task} if final_only else {"task": task, "questions": story.questions}
            record = story.story.to_record(f"{name}-{number}", meta)
            records.append(weaken(record) if final_only else record)
    return records


def babi_schema(path: Path, encoding: str | None = None) -> Schema:
    """The schema of a file's task, or one that covers all the tasks in a folder."""
    stories = (story for file in _files(Path(path)) for story in _read_stories(file, encoding))
    worlds = {_WORLDS[task] for story in stories for task in story.tasks}
    merged: dict[str, Any] = {"objects": {}, "links": {}, "rules": []}
    for world in ("items", "people", "directions"):
        if world in worlds:
            part = Schema.from_file(Path(__file__).with_name(f"{world}.yml")).to_dict()
            merged["objects"] |= part["objects"]
            merged["links"] |= part["links"]
            merged["rules"] += part.get("rules", [])
    return Schema.from_dict(merged)


def entity_patterns(records: Iterable[Record]) -> list[dict[str, str]]:
    """Patterns with which spaCy's entity_ruler finds the records' mentions."""
    found = {(span.label, record.text[span.start : span.end]) for record in records for span in record.mentions or ()}
    return [{"label": label, "pattern": text} for label, text in sorted(found)]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix.lower() == ".txt" and not file.name.startswith("."))
    if not files:
        raise RecordError(f"{path}: this folder has no .txt file. Name the one that holds the tasks, such as 'en'.")
    return files


def _short_name(file: Path) -> str:
    match = _OFFICIAL_NAME.fullmatch(file.stem)
    return "-".join(match.groups()).lower() if match else file.stem


def _read_stories(file: Path, encoding: str | None) -> list[Simulator]:
    stories: list[Simulator] = []
    previous = 0
    try:
        lines = read_text(file, encoding).split("\n")
    except OSError as error:
        raise RecordError(f"{file}: cannot open the file ({error.strerror}). Check the path.") from None
    for position, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            if not (match := _LINE.fullmatch(line.strip())):
                raise ValueError(f"found {reprlib.repr(line.strip())}. Write a number, a space and a sentence.")
            number = int(match["number"])
            if number == 1:
                stories.append(Simulator())
            elif number != previous + 1:
                raise ValueError(f"it is numbered {number}, not {previous + 1}. Restore lost lines, or renumber.")
            previous = number
            if match["sentence"]:
                stories[-1].tell(match["sentence"])
            elif match["answer"]:
                stories[-1].ask(match["question"], match["answer"])
            else:
                raise ValueError(f"{match['question']!r} has no answer. Put a tab and the answer after it.")
        except ValueError as error:
            raise RecordError(f"{file}, line {position}: {error}") from None
    if not stories:
        raise RecordError(f"{file}: the file is empty. Name a bAbI file, such as qa1_single-supporting-fact_test.txt.")
    return stories
