"""CPU time of an export, and of one with ten times the documents: python -m project.benchmarks.export

It exports the gold records of theft-en over and over under new ids, with values parsed and people joined by name.
A database is exported into a second time too. For PostgreSQL, give the address of a scratch database as --postgres. The
server's work is no part of this process, so those rows give the time on the clock.
"""

import argparse
import itertools
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy_oonp import OonpWarning, Schema, export_records, read_records
from spacy_oonp.identity import link_records

from .scale import CORPUS

FORMATS = ["csv", "parquet", "graphml", "turtle", "neo4j", "sqlite"]


def make_records(count: int) -> Iterator[dict[str, Any]]:
    records = [record.to_dict() for file in sorted(CORPUS.glob("*.jsonl")) for record in read_records(file)]
    return (record | {"id": f"doc-{number}"} for number, record in zip(range(count), itertools.cycle(records)))


@contextmanager
def empty_output(to: str, address: str) -> Iterator[str]:
    if to != "postgres":
        with TemporaryDirectory() as folder:
            yield str(Path(folder, "export"))
        return
    import psycopg

    name = f"benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
        try:
            yield psycopg.conninfo.make_conninfo(address, options=f"-csearch_path={name}")
        finally:
            connection.execute(f"DROP SCHEMA {name} CASCADE")


def seconds(to: str, output: str, count: int, schema: Schema) -> float:
    clock = time.perf_counter if to == "postgres" else time.process_time
    records = link_records(make_records(count), same_name=["Person"])
    start = clock()
    export_records(records, to, output, schema=schema)
    return clock() - start


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--to", nargs="*", default=FORMATS)
    parser.add_argument("--postgres", metavar="ADDRESS")
    arguments = parser.parse_args(argv)
    counts = (arguments.documents, 10 * arguments.documents)
    schema = Schema.from_file(CORPUS / "schema.yml")
    schema.objects["Item"].properties["value"].parse = "money"
    warnings.simplefilter("ignore", OonpWarning)
    print(f"| Format | {counts[0]:,} documents, s | {counts[1]:,}, s | Ratio |\n" + "|---" * 4 + "|")
    for to in [*arguments.to, *(["postgres"] if arguments.postgres else [])]:
        with empty_output(to, arguments.postgres) as output:
            seconds(to, output, 50, schema)  # loads the libraries
        passes = [to, f"{to}, again"] if to in ("sqlite", "postgres") else [to]
        times = []
        for count in counts:
            with empty_output(to, arguments.postgres) as output:
                times.append([seconds(to, output, count, schema) for _ in passes])
        for name, small, large in zip(passes, *times):
            print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
