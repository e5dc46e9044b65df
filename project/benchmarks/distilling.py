"""A student beside its teacher, on theft-en: python -m project.benchmarks.distilling student|memory TEACHER

`student` takes a teacher that has learnt from the first 40 training records. The student gets those, and the other
texts bare. `memory` distils from ever more short texts, for a fixed number of updates.
"""

import argparse
from itertools import cycle, islice
from pathlib import Path

import spacy
import torch

from spacy_oonp import parse_records, read_records, score_records, write_records

from .run import oonp
from .speed import CORPUS, best_rates

GOLD_RECORDS = 40
SHORT_TEXTS = CORPUS.with_name("theft-short") / "train.jsonl"


def distill(teacher: Path, texts: list[str], folder: Path, *options: object) -> dict[str, float]:
    write_records(folder / "texts.jsonl", ({"text": text} for text in texts))
    data = teacher, folder / "texts.jsonl", "--dev", CORPUS / "dev.jsonl"
    return oonp("distill", *data, "--output", folder / "student", *options, log=folder / "log.txt")


def student(teacher: Path, folder: Path) -> None:
    records, test = (list(read_records(CORPUS / f"{split}.jsonl")) for split in ("train", "test"))
    write_records(folder / "gold.jsonl", records[:GOLD_RECORDS])
    texts = [record.text for record in records[GOLD_RECORDS:]]
    cost = distill(teacher, texts, folder, "--train", folder / "gold.jsonl", "--vectors", "en_core_web_lg")
    torch.set_num_threads(1)
    pipelines = {"Teacher": spacy.load(teacher), "Student": spacy.load(folder / "student" / "model-best")}
    scores = [score_records(test, parse_records(nlp, test)) for nlp in pipelines.values()]
    runs = [
        (lambda docs, nlp=nlp: list(nlp.pipe(docs)), [nlp.make_doc(record.text) for record in test])
        for nlp in pipelines.values()
    ]
    print("| Pipeline | link_f1 | fact_f1 | Tokens/s |\n|---|---|---|---|")
    for name, found, speed in zip(pipelines, scores, best_rates(runs, 3)):
        print(f"| {name} | {found['link_f1']:.1f} | {found['fact_f1']:.1f} | {speed:,.0f} |")
    print(f"\nDistilling took {cost['minutes']:.1f} minutes and {cost['gigabytes']:.1f} GB.")


def memory(teacher: Path, folder: Path) -> None:
    short = [record.text for record in read_records(SHORT_TEXTS)]
    print("| Texts | Peak GB |\n|---|---|")
    for count in (10_000, 100_000):
        texts = list(islice(cycle(short), count))
        cost = distill(teacher, texts, folder / str(count), "--training.max_steps", 200)
        print(f"| {count:,} | {cost['gigabytes']:.2f} |", flush=True)


def main(argv: list[str] | None = None) -> None:
    parts = {"student": student, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=list(parts))
    parser.add_argument("teacher", type=Path)
    parser.add_argument("--output", type=Path, default=Path("training/benchmarks/distilling"))
    args = parser.parse_args(argv)
    parts[args.part](args.teacher, args.output)


if __name__ == "__main__":
    main()
