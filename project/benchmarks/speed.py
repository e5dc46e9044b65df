"""The speed of the reader and its pipeline beside a stock NER, on one thread: python -m project.benchmarks.speed MODEL

The reader gets the gold mentions and events as Spans, as earlier components would leave them. Its time includes its
encoder and writing the ontology. Each figure is the best of several passes, in CPU time.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc

from spacy_oonp import Record, make_example, read_records

CORPUS = Path(__file__).parents[2] / "assets" / "theft-en"

Run = Callable[[list[Doc]], Any]


def with_spans(nlp: Language, record: Record) -> Doc:
    doc = make_example(nlp, record).reference
    doc.user_data.clear()
    return doc


def joined(docs: Iterable[Doc], tokens: int) -> Doc:
    parts: list[Doc] = []
    for doc in cycle(docs):
        parts.append(doc)
        if sum(map(len, parts)) >= tokens:
            break
    return Doc.from_docs(parts)


def clear_caches() -> None:
    """Or later passes would find every name parsed, and every pair of strings compared, already."""
    for name, module in list(sys.modules.items()):
        for function in vars(module).values() if name.startswith("spacy_oonp.") else ():
            if hasattr(function, "cache_clear") and function.cache_info().maxsize:
                function.cache_clear()


def rate(run: Run, docs: Sequence[Doc], passes: int) -> float:
    """Tokens a second."""
    seconds = []
    for _ in range(passes):
        fresh = [doc.copy() for doc in docs]
        clear_caches()
        started = time.process_time()
        run(fresh)
        seconds.append(time.process_time() - started)
    return sum(map(len, docs)) / min(seconds)


def best_rates(runs: Sequence[tuple[Run, Sequence[Doc]]], passes: int) -> list[float]:
    """The runs take turns, so that a slow spell of the machine falls on all of them."""
    return list(map(max, zip(*([rate(run, docs, 1) for run, docs in runs] for _ in range(passes)))))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a pipeline trained on the English corpus")
    parser.add_argument("--ner", default="en_core_web_sm")
    parser.add_argument("--passes", type=int, default=3)
    args = parser.parse_args(argv)
    torch.set_num_threads(1)
    nlp, stock = spacy.load(args.model), spacy.load(args.ner, enable=["ner"])
    records = [record for file in sorted(CORPUS.glob("*.jsonl")) for record in read_records(file)]
    docs = [with_spans(nlp, record) for record in records]
    reader: Any = nlp.get_pipe("oonp")
    ner: Any = stock.get_pipe("ner")
    plain = [stock.make_doc(record.text) for record in records]

    def in_batches(docs: list[Doc]) -> list[Doc]:
        return list(ner.pipe(docs, batch_size=stock.batch_size))

    # First, so that the peak is the reader's own.
    tenths = [joined(docs[first::10], 5_000) for first in range(10)]
    short, long = (
        rate(lambda docs: list(map(reader, docs)), inputs, args.passes) for inputs in (tenths, [Doc.from_docs(tenths)])
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print("| Tokens/s | oonp | NER | Ratio |\n|---|---|---|---|")
    raw = [nlp.make_doc(record.text) for record in records]
    rows: dict[str, tuple[Run, list[Doc], Run]] = {
        "The reader, in batches": (lambda docs: list(reader.pipe(docs, batch_size=nlp.batch_size)), docs, in_batches),
        "The reader, one at a time": (
            lambda docs: list(map(reader, docs)),
            docs[:150],
            lambda docs: list(map(ner, docs)),
        ),
        "The whole pipeline, in batches": (lambda docs: list(nlp.pipe(docs)), raw, in_batches),
    }
    for name, (run, inputs, run_ner) in rows.items():
        ours, theirs = best_rates([(run, inputs), (run_ner, plain[: len(inputs)])], args.passes)
        print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |")
    print(f"\nTen documents of 5,000 tokens, one at a time: {short:,.0f} tokens/s. Joined into one: {long:,.0f}.")
    print(f"Time per token grows {short / long:.2f} times. The process's peak memory by then: {peak:,.0f} MB.")


if __name__ == "__main__":
    main()
