"""Write a spaCy project that trains, evaluates and packages a pipeline on the user's records."""

import json
import random
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..errors import RecordError
from ..ontology.records import Record
from ..ontology.records.files import record_files, write_records
from ..ontology.records.ids import unique_ids
from ..ontology.schema import Schema
from ..outputs import kinds, staged_folder
from ..text.files import read_text
from ..text.keys import words_key
from ..training.pretrained import Pretrained, recommended_options

SPLITS = ("train", "dev", "test")
HELD_OUT = 0.1  # the share of each split that is cut from the training data
_DRAFT_NOTE = """\
# Drafted from the data: it allows what the data shows, and no more. Edit it as you like.
# `max_targets: 1` on a link that a source has only once makes that link easier to learn.
"""


def read_splits(
    data: Path, dev: Path | None, test: Path | None, read: Callable[[Path], Iterable[Record]]
) -> dict[str, list[Record]]:
    """The splits that exist already. In a folder, files named dev.jsonl and test.jsonl are such splits."""
    files = defaultdict(list, {name: record_files(path) for name, path in (("dev", dev), ("test", test)) if path})
    named = {file.resolve() for paths in files.values() for file in paths}
    for file in record_files(data):
        if not (data.is_dir() and file.resolve() in named):
            name = file.stem.lower()
            files[name if data.is_dir() and name in SPLITS else "train"].append(file)
    splits = {name: [record for file in paths for record in read(file)] for name, paths in files.items()}
    for name in ("train", *splits):
        if not splits.get(name):
            raise RecordError(f"{(files[name] or [data])[0]}: there are no records for the {name} split. Add some.")
    return splits


def complete_splits(given: dict[str, list[Record]]) -> dict[str, list[Record]]:
    """Cut each missing split from `train`. Equal texts stay together, so that none is both learnt and scored."""
    missing = [name for name in SPLITS if name not in given]
    groups = defaultdict(list)
    for record in given["train"]:
        groups[words_key(record.text)].append(record)
    if len(groups) <= len(missing):
        raise RecordError(
            f"--data has {len(groups)} different texts, too few to cut {' and '.join(missing)} from. Annotate more."
        )
    keys = sorted(groups)
    random.Random(0).shuffle(keys)
    size = max(1, round(HELD_OUT * len(keys)))
    homes = {key: name for i, name in enumerate(missing) for key in keys[i * size : (i + 1) * size]}
    splits: dict[str, list[Record]] = {name: [] if name == "train" else given.get(name, []) for name in SPLITS}
    for record in given["train"]:
        splits[homes.get(words_key(record.text), "train")].append(record)
    return splits


def project_files(folder: Path) -> list[Path]:
    return [folder / "project.yml", folder / "schema.yml", *(folder / "assets" / f"{name}.jsonl" for name in SPLITS)]


def write_project(
    folder: Path,
    splits: dict[str, list[Record]],
    schema: Schema | Path,
    *,
    lang: str,
    given: str,
    pretrained: Pretrained,
    inputs: Sequence[Path],
    server: dict[str, str] | None = None,
) -> None:
    """A schema that is given as a file is copied, so that its comments stay.

    With `server`, its "url" and "model", the splits are texts to label.
    """
    if server:
        arguments = {key: _variable(shlex.quote(value) if value else "") for key, value in server.items()}
        project = _render("labelling", folder, pretrained, lang=lang, **arguments)
    else:
        project = _render("project", folder, pretrained, lang=lang, given=given)
    is_in_place = isinstance(schema, Path) and schema.resolve() == (folder / "schema.yml").resolve()
    written = read_text(schema) if isinstance(schema, Path) else _DRAFT_NOTE + schema.to_yaml()
    with staged_folder(folder, kinds.PROJECT, inputs=inputs) as stage:
        project_file, schema_file, *_ = project_files(stage)
        for split in splits:
            file = stage / "assets" / ("texts" if server else "") / f"{split}.jsonl"
            ids = unique_ids([record.id for record in splits[split]])
            write_records(file, (record.model_copy(update={"id": id}) for record, id in zip(splits[split], ids)))
        if not is_in_place:
            schema_file.write_text(written, encoding="utf-8")
        project_file.write_text(project, encoding="utf-8")


def _render(kind: str, folder: Path, pretrained: Pretrained, *, lang: str, **values: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_") or "pipeline"
    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(loader=loader, undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True)
    template = templates.get_template(f"{kind}.yml.jinja")
    options = _variable(pretrained.as_options())
    return template.render(name=name, lang=lang, pretrained=options, recommended=recommended_options(lang), **values)


def _variable(arguments: str) -> str:
    """A part of a command line, as the YAML value of a project variable.

    spaCy pastes a variable into the JSON form of the commands, and takes a dollar sign for the start of another
    variable. So the value is escaped once for JSON, and then again for YAML.
    """
    arguments = arguments.replace("${", "$''{")  # within single quotes, the same argument but no variable
    pasted = json.dumps(arguments, ensure_ascii=False)[1:-1].replace("$", r"\u0024")
    return json.dumps(pasted, ensure_ascii=False)
