"""Train and score the rows of a suite in suites.yml: python -m project.benchmarks.run SUITE

Each run leaves its model, log, predictions and scores under OUTPUT/SUITE/ROW/SEED. A finished one is repeated only
if the code, its row or its data has changed.
"""

import argparse
import hashlib
import json
import os
import random
import shlex
import statistics
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import srsly

import spacy_oonp
from project.babi.questions import score_questions
from project.benchmarks.states import score_states, state_interval
from project.benchmarks.teacher import damage
from project.benchmarks.templates import score_templates, template_interval
from project.folders import data_folder
from spacy_oonp import OonpError, Schema, read_records, weaken, write_records

PROJECT = Path(__file__).parents[1]


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    corpus: str
    columns: Sequence[str]
    lang: str = "en"
    given: str = "mentions,events"
    schema: str = "schema.yml"
    splits: str = ""  # the suffix of the training and development files
    weak: bool = False  # train and choose the checkpoint on the weak form of the records
    bare: bool = False  # without their mentions and event spans too, as a table would have them
    teacher: bool = False  # with the mistakes of a simulated teacher
    weak_test: bool = False  # score on that form
    records: int | None = None  # train on this many: the first ones, or all of them over and over
    untrained: bool = False
    overlap: bool = False
    seeds: Sequence[int] = (0,)
    configs: Sequence[str] = ()
    features: Sequence[str] | None = None
    options: str = ""


def read_suites() -> dict[str, list[Row]]:
    folders = {"data": data_folder(), "work": "corpus"}
    suites = {}
    for name, suite in srsly.read_yaml(Path(__file__).with_name("suites.yml")).items():
        rows = [{"name": row, **suite, **keys} for row, keys in suite.pop("rows").items()]
        suites[name] = [Row(**row | {"corpus": row["corpus"].format(**folders)}) for row in rows]
    return suites


def oonp(*arguments: object, log: Path) -> dict[str, float]:
    """Run a command on one thread, and return its CPU time and peak memory."""
    command = [sys.executable, "-m", "spacy_oonp", *map(str, arguments)]
    if arguments[0] in ("train", "evaluate"):
        command += ["--code", str(PROJECT / "baselines/ordinal.py")]
    with log.open("a", encoding="utf-8") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | {"OMP_NUM_THREADS": "1"})
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise OonpError(f"oonp {arguments[0]} failed. See {log}.")
    return {"minutes": (usage.ru_utime + usage.ru_stime) / 60, "gigabytes": usage.ru_maxrss / 2**20}


def write_weak(row: Row, path: Path, folder: Path, *, is_damaged: bool = False) -> Path:
    schema = Schema.from_file(Path(row.corpus) / row.schema)
    spans = dict.fromkeys(("mentions", "event_spans") if row.bare else ())
    records = (weaken(record, schema).model_copy(update=spans) for record in read_records(path, schema))
    chance = random.Random(0)
    write_records(folder / path.name, (damage(record, schema, chance) if is_damaged else record for record in records))
    return folder / path.name


def train(row: Row, seed: int, folder: Path) -> dict[str, float]:
    corpus = Path(row.corpus)
    if row.untrained:
        import spacy

        nlp = spacy.blank(row.lang)
        nlp.add_pipe("oonp", config={"schema": str(corpus / row.schema)})
        nlp.to_disk(folder / "model-best")
        return {}
    splits = [corpus / f"{split}{row.splits}.jsonl" for split in ("train", "dev")]
    if row.weak:
        splits = [write_weak(row, path, folder, is_damaged=row.teacher) for path in splits]
    if row.records:
        records = list(islice(cycle(read_records(splits[0])), row.records))
        splits[0] = folder / "resized.jsonl"
        write_records(splits[0], (record.model_copy(update={"id": str(n)}) for n, record in enumerate(records)))
    options = [f"--config={PROJECT / 'configs' / name}.cfg" for name in row.configs]
    options += [option.format(corpus=corpus) for option in shlex.split(row.options)]
    if row.features is not None:
        options += ["--components.oonp.model.features", json.dumps(row.features)]
    data = splits[0], "--dev", splits[1], "--schema", corpus / row.schema, "--lang", row.lang, "--given", row.given
    return oonp("train", *data, "--seed", seed, "--output", folder, *options, log=folder / "log.txt")


def fingerprint(row: Row) -> str:
    """Of all that decides a run's result."""
    package = Path(spacy_oonp.__file__).parent
    folders = [package, PROJECT / "configs", PROJECT / "baselines", Path(row.corpus)]
    files = [Path(__file__), *(file for folder in folders for file in sorted(folder.rglob("*")))]
    digest = hashlib.sha256(repr(row).encode())
    for file in files:
        if file.is_file() and file.suffix != ".pyc":
            digest.update(file.read_bytes())
    return digest.hexdigest()


def dev_scores(row: Row, model: Path) -> dict[str, float]:
    """The saved checkpoint's scores on dev, in percent, for those of the row's columns that training measured."""
    on_dev = json.loads((model / "meta.json").read_text("utf-8")).get("performance", {})
    names = (column.removeprefix("dev_") for column in row.columns)
    return {f"dev_{name}": 100 * score for name in names if (score := on_dev.get(f"oonp_{name}")) is not None}


def measure(row: Row, seed: int, folder: Path) -> dict[str, Any]:
    result, test, predicted = folder / "result.json", Path(row.corpus) / "test.jsonl", folder / "predicted.jsonl"
    current = fingerprint(row)
    if not result.exists() or json.loads(result.read_text("utf-8")).get("fingerprint") != current:
        folder.mkdir(parents=True, exist_ok=True)
        cost = train(row, seed, folder)
        test = write_weak(row, test, folder) if row.weak_test else test
        options = ["--given", row.given, "--output", folder / "scores.json", "--predictions", predicted]
        oonp("evaluate", folder / "model-best", test, *options, *["--overlap"] * row.overlap, log=folder / "log.txt")
        scores = json.loads((folder / "scores.json").read_text("utf-8")) | cost
        scores |= dev_scores(row, folder / "model-best")
        if "questions" in row.columns:
            scores["questions"] = score_questions(read_records(test), read_records(predicted))["accuracy"]
        if "template_f1" in row.columns:
            scores |= score_templates(read_records(test), read_records(predicted))
            scores["intervals"]["template_f1"] = template_interval(read_records(test), read_records(predicted))
        if "state_f1" in row.columns:
            scores |= score_states(read_records(test), read_records(predicted))
            scores["intervals"]["state_f1"] = state_interval(read_records(test), read_records(predicted))
        srsly.write_json(result, scores | {"fingerprint": current})
    return json.loads(result.read_text("utf-8"))


def summarise(results: Sequence[dict[str, Any]], column: str) -> str:
    """The mean, with the range of several seeds in round brackets, and their mean 95% interval in square ones.

    A metric that had nothing to count is "n/a".
    """
    if any(column not in result for result in results):
        return "n/a"
    values = [result[column] for result in results]
    cell = f"{statistics.mean(values):.1f}"
    if min(values) < max(values):
        cell += f" ({min(values):.1f}–{max(values):.1f})"
    if intervals := [result["intervals"][column] for result in results if column in result["intervals"]]:
        low, high = map(statistics.mean, zip(*intervals))
        cell += f" [{low:.0f}, {high:.0f}]"
    return cell


def main(argv: list[str] | None = None) -> None:
    suites = read_suites()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=list(suites))
    parser.add_argument("--rows", nargs="+", help="only these rows")
    parser.add_argument("--seeds", nargs="+", type=int, help="these seeds, in place of each row's")
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time, one core each")
    parser.add_argument("--output", type=Path, default=Path("training/benchmarks"))
    args = parser.parse_args(argv)
    rows = [row for row in suites[args.suite] if not args.rows or row.name in args.rows]
    for name in set(args.rows or ()) - {row.name for row in rows}:
        parser.error(f"{args.suite} has no row {name!r}.")
    if absent := [row for row in rows if not (Path(row.corpus) / "test.jsonl").exists()]:
        print(f"Left out, since their data is absent: {', '.join(f'{row.name} ({row.corpus})' for row in absent)}")
    if not (rows := [row for row in rows if row not in absent]):
        sys.exit("No row has its data. Set OONP_DATA to the folder that holds the corpora.")
    if any("state_f1" in row.columns for row in rows) and not find_spec("nltk"):
        sys.exit("state_f1 needs NLTK's stemmer. Install it: pip install nltk")
    columns = [*rows[0].columns, "minutes"]
    with ThreadPoolExecutor(args.jobs) as pool:
        runs = [
            [pool.submit(measure, row, seed, args.output / args.suite / row.name / str(seed)) for seed in seeds]
            for row, seeds in ((row, args.seeds or row.seeds) for row in rows)
        ]
        print(f"| Run | Seeds | {' | '.join(columns)} |\n" + "|---" * (len(columns) + 2) + "|", flush=True)
        try:
            for row, futures in zip(rows, runs):
                cells = [summarise([future.result() for future in futures], column) for column in columns]
                print(f"| {row.name} | {len(futures)} | {' | '.join(cells)} |", flush=True)
        except OonpError as error:
            pool.shutdown(cancel_futures=True)
            sys.exit(str(error))


if __name__ == "__main__":
    main()
