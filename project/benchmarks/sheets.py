"""From a sheet of contracts back to a sheet: python -m project.benchmarks.sheets offline|encoder|memory

The first two run the commands that a user would, from `convert` with no schema to `export --to sheet`, and score the
cells. `memory` trains briefly on ten times the contracts, and on contracts of ten times the length.
"""

import argparse
import csv
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from project.folders import data_folder
from spacy_oonp import read_records, write_records
from spacy_oonp.evaluation.intervals import resample

from .run import oonp

OPTIONS = {"offline": [], "encoder": ["--encoder", "distilbert/distilroberta-base", "--freeze-encoder"]}
TIMES = 10

Cells = set[tuple[str, str, str]]  # an id, a column and a value


def read_cells(path: Path) -> Cells:
    """Values lose their letter case, spaces, punctuation and a final s."""
    csv.field_size_limit(2**30)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {
            (row["id"], column, plain)
            for row in csv.DictReader(file)
            for column in row.keys() - {"id", "text"}
            for value in row[column].split(";")
            if (plain := re.sub(r"[\W_]", "", value.casefold()).removesuffix("s"))
        }


def score_cells(gold: Cells, found: Cells) -> dict[str, str]:
    """F1 over all cells, with its 95% bootstrap interval, and for each column."""

    def f1(wanted: Cells, given: Cells) -> str:
        return f"{200 * len(wanted & given) / max(len(wanted) + len(given), 1):.1f}"

    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for cell in sorted(gold | found):
        counts[cell[0]] += 2 * (cell in gold and cell in found), (cell in gold) + (cell in found)
    low, high = np.percentile(resample(np.array(list(counts.values()))), [2.5, 97.5])
    columns = sorted({column for _, column, _ in gold})
    each = {name: f1(*({cell for cell in cells if cell[1] == name} for cells in (gold, found))) for name in columns}
    return {"field_f1": f"{f1(gold, found)} [{low:.0f}, {high:.0f}]", **each}


def convert(corpus: Path, folder: Path) -> float:
    """Returns the minutes that it took."""
    minutes = 0.0
    for split, schema in (("train", "--schema-output"), ("dev", "--schema")):
        options = "--from", "table", "--separator", ";", schema, folder / "schema.yml"
        output = "--output", folder / f"{split}.jsonl"
        minutes += oonp("convert", corpus / f"{split}.csv", *options, *output, log=folder / "log.txt")["minutes"]
    return minutes


def train(folder: Path, name: str, *options: object) -> dict[str, float]:
    data = folder / f"{name}.jsonl", "--dev", folder / "dev.jsonl", "--schema", folder / "schema.yml", "--lang", "en"
    return oonp("train", *data, "--output", folder / name, *options, log=folder / "log.txt")


def round_trip(corpus: Path, folder: Path, split: str, options: list[str]) -> None:
    minutes, cost, log = convert(corpus, folder), train(folder, "train", *options), folder / "log.txt"
    parsed, sheet = folder / "parsed.jsonl", folder / "filled.csv"
    model = folder / "train" / "model-best"
    minutes += oonp("parse", model, corpus / f"{split}.csv", "--output", parsed, "--overwrite", log=log)["minutes"]
    minutes += oonp("export", parsed, "--to", "sheet", "--output", sheet, log=log)["minutes"]
    row = score_cells(read_cells(corpus / f"{split}.csv"), read_cells(sheet))
    row |= {"Minutes": f"{minutes + cost['minutes']:.1f}", "Peak GB": f"{cost['gigabytes']:.1f}"}
    print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|\n| {' | '.join(row.values())} |")


def memory(corpus: Path, folder: Path) -> None:
    convert(corpus, folder)
    records = list(read_records(folder / "train.jsonl"))
    more = (record.model_copy(update={"id": f"{record.id}.{n}"}) for n in range(TIMES) for record in records)
    longer = (record.model_copy(update={"text": "\n\n".join([record.text] * TIMES)}) for record in records)
    write_records(folder / "more.jsonl", more)
    write_records(folder / "longer.jsonl", longer)
    print("| Training records | Peak GB |\n|---|---|")
    for name in ("train", "more", "longer"):
        cost = train(folder, name, "--training.max_steps", 50, "--training.eval_frequency", 50)
        print(f"| {name} | {cost['gigabytes']:.2f} |", flush=True)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=[*OPTIONS, "memory"])
    parser.add_argument("--split", default="test", help="the sheet to fill")
    parser.add_argument("--output", type=Path, default=Path("training/benchmarks/sheets"))
    args = parser.parse_args(argv)
    corpus, folder = Path(data_folder()) / "nda", args.output / args.part
    folder.mkdir(parents=True, exist_ok=True)
    if args.part == "memory":
        memory(corpus, folder)
    else:
        round_trip(corpus, folder, args.split, OPTIONS[args.part])


if __name__ == "__main__":
    main()
