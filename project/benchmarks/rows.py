"""Memory while a long table is read: python -m project.benchmarks.rows

Each format is read in a process of its own, as `oonp parse` reads it, with the ids kept for --resume but no pipeline.
It needs `ps`, XlsxWriter, and the extras xlsx and parquet.
"""

import argparse
import csv
import multiprocessing
import os
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_oonp.inputs import InputRecord, Inputs
from spacy_oonp.running.ledger import Ledger

from .scale import make_documents

HEADER = ("id", "year", "text")
TEXT_LENGTH = 500
ROW_GROUP = 50_000


def make_rows(count: int) -> Iterator[tuple[str, int, str]]:
    for number, document in enumerate(make_documents(count)):
        yield document["id"], 2000 + number % 25, document["text"][-TEXT_LENGTH:]


def write_csv(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(HEADER)
        csv.writer(file).writerows(make_rows(count))


def write_parquet(path: Path, count: int) -> None:
    import pyarrow.parquet

    schema, rows = pyarrow.schema(zip(HEADER, ("string", "int64", "string"))), make_rows(count)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, ROW_GROUP)):
            writer.write_table(pyarrow.table(list(zip(*group)), schema=schema))


def write_xlsx(path: Path, count: int) -> None:
    import xlsxwriter  # unlike openpyxl, it puts all texts in one shared list, as Excel does

    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        for number, row in enumerate(make_rows(count), 1):
            sheet.write_row(number, 0, row)


def resident_megabytes() -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def read(path: Path, count: int) -> list[float]:
    """The memory after each fifth of the rows."""
    ledger, memory = Ledger(), []
    for number, item in enumerate(Inputs(path), 1):
        if not isinstance(item, InputRecord) or ledger.admit(item) is not item:
            raise RuntimeError(f"Row {number} of {path} was not read: {item}")
        if number % (count // 5) == 0:
            memory.append(resident_megabytes())
    return memory


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    count = parser.parse_args(argv).rows
    print(f"{count:,} rows of up to {TEXT_LENGTH} characters. Resident memory in MB.\n")
    print("| Format | File | After 20% | 40% | 60% | 80% | 100% |\n" + "|---" * 7 + "|")
    with TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for format, write in (("csv", write_csv), ("parquet", write_parquet), ("xlsx", write_xlsx)):
            path = Path(folder, f"rows.{format}")
            pool.apply(write, (path, count))
            sizes = [path.stat().st_size / 2**20, *pool.apply(read, (path, count))]
            print(f"| {format} | " + " | ".join(f"{size:.0f}" for size in sizes) + " |", flush=True)


if __name__ == "__main__":
    main()
