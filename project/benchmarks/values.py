"""How many of the theft corpora's item values are parsed: python -m project.benchmarks.values

Each value is parsed in its record, with the words beside it, as `oonp parse` and `oonp export` do. Those that stay
empty are printed. With --sample N it also prints that many parsed values, half from each corpus, to be checked.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_oonp import Ontology, Parsed, Schema, add_values, read_records

from ..folders import data_folder
from .scale import CORPUS

_BESIDE = 20  # characters that are printed on either side of a value


class Value(NamedTuple):
    text: str
    in_context: str
    parsed: Parsed


def item_values(corpus: Path) -> Iterator[Value]:
    """Every Item.value of every split."""
    schema = Schema.from_file(corpus / "schema.yml")
    schema.objects["Item"].properties["value"].parse = "money"
    for file in sorted(corpus.glob("*.jsonl")):
        for record in (record.to_dict() for record in read_records(file)):
            add_values(record, schema)
            for item in Ontology.from_dict(record).objects("Item"):
                for value in item.values_of("value"):
                    if span := value.evidence:
                        before, after = record["text"][: span.start][-_BESIDE:], record["text"][span.end :][:_BESIDE]
                        yield Value(span.text, f"{before}[{span.text}]{after}", value.parsed)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=0)
    size = parser.parse_args(argv).sample // 2
    for corpus in filter(Path.is_dir, (CORPUS, data_folder() / "theft-zh")):
        values = list(item_values(corpus))
        parsed = [value for value in values if value.parsed.number is not None]
        with_currency = sum(value.parsed.unit is not None for value in values)
        distinct, distinct_parsed = (len({value.text for value in some}) for some in (values, parsed))
        print(f"{corpus.name}: {len(values):,} values")
        print(f"  with a number: {len(parsed):,} ({len(parsed) / len(values):.1%}); with a currency: {with_currency:,}")
        print(f"  distinct texts with a number somewhere: {distinct_parsed:,} of {distinct:,}")
        for value in values:
            if value.parsed.number is None:
                print(f"  left empty: {value.in_context!r}")
        for value in random.Random(0).sample(parsed, size):
            print(f"  {value.in_context!r} -> {value.parsed.number} {value.parsed.unit or '(no currency)'}")


if __name__ == "__main__":
    main()
