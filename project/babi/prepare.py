"""Convert and split the bAbI tasks: python -m project.babi.prepare [DATA] OUTPUT"""

import argparse
import sys
from pathlib import Path

import spacy

from project.folders import data_folder
from spacy_oonp import OonpError, write_records
from spacy_oonp.convert.babi import babi_schema, entity_patterns, read_babi

TASKS = (1, 2, 3, 4, 5, 11, 12, 13)


def find_file(data: Path, task: int, split: str) -> Path:
    """A task's file, whether `data` is the downloads folder, its babi folder or the one with the files."""
    name = f"qa{task}_*{split}.txt"
    for folder in (data / "babi" / "en", data / "en", data):
        for file in sorted(folder.glob(name)):
            return file
    raise OonpError(f"{data}: there is no babi/en/{name}. Fetch it with python -m project.download.")


def prepare(data: Path, task: int, output: Path) -> None:
    train = find_file(data, task, "train")
    for suffix, final_only in (("", False), ("-final", True)):
        records = read_babi(train, final_only=final_only)
        cut = len(records) - max(1, len(records) // 10)
        write_records(output / f"train{suffix}.jsonl", records[:cut])
        write_records(output / f"dev{suffix}.jsonl", records[cut:])
    write_records(output / "test.jsonl", read_babi(find_file(data, task, "test")))
    schema = babi_schema(train)
    (output / "schema.yml").write_text(schema.to_yaml(), encoding="utf-8")
    ruler = spacy.blank("en")
    patterns = entity_patterns(read_babi(train))
    ruler.add_pipe("entity_ruler").add_patterns(patterns)  # type: ignore[attr-defined]
    ruler.to_disk(output / "ruler")
    if task == 2:
        (output / "schema-no-rule.yml").write_text(schema.model_copy(update={"rules": []}).to_yaml(), encoding="utf-8")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=data_folder(), help="holds babi/en; default $OONP_DATA")
    parser.add_argument("output", type=Path, help="gets a folder qaN for each task")
    parser.add_argument("--tasks", type=int, nargs="+", choices=TASKS, default=TASKS)
    args = parser.parse_args(argv)
    try:
        for task in args.tasks:
            prepare(args.data, task, args.output / f"qa{task}")
            print(f"Wrote {args.output / f'qa{task}'}")
    except (OonpError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
