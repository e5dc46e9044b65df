"""How well the untrained reader joins gold mentions: python -m project.benchmarks.joining

It counts pairs of mentions within a document. Precision is the share of the joined pairs that name one thing, and
recall is the share of the pairs that name one thing that were joined.
"""

import json
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate
from math import comb
from pathlib import Path
from typing import NamedTuple

import spacy

from spacy_oonp import OonpWarning, parse_records, read_records

from ..baselines.equal_strings import join_equal_strings
from ..folders import data_folder

THEFTS = Path("assets/theft-en")


class Text(NamedTuple):
    text: str
    owners: dict[tuple[int, int, str], Hashable]  # the gold thing of each mention, by its start, end and label


class Pairs(NamedTuple):
    right: int
    joined: int
    gold: int


def theft_people(path: Path) -> Iterator[Text]:
    for record in read_records(path):
        mentions = record.mentions or []
        people = (obj for obj in record.objects or () if obj.type == "Person")
        spans = ((mentions[index], obj.id) for obj in people for index in obj.mentions or ())
        yield Text(record.text, {(span.start, span.end, span.label): id for span, id in spans})


def redocred_names(path: Path) -> Iterator[Text]:
    """People and organisations. A span that is listed for two things counts for the first."""
    for article in json.loads(path.read_text(encoding="utf-8")):
        tokens = [token for sentence in article["sents"] for token in sentence]
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
        firsts = list(accumulate(map(len, article["sents"]), initial=0))
        owners: dict[tuple[int, int, str], Hashable] = {}
        for thing, mentions in enumerate(article["vertexSet"]):
            for mention in mentions:
                if mention["type"] in ("PER", "ORG"):
                    start, stop = (starts[firsts[mention["sent_id"]] + token] for token in mention["pos"])
                    owners.setdefault((start, stop - 1, mention["type"]), thing)
        yield Text(" ".join(tokens), owners)


def by_equal_strings(texts: Sequence[Text]) -> Iterator[list[Hashable]]:
    """For each text, the thing that each of its mentions is taken for, in the order of `sorted(owners)`."""
    for text, owners in texts:
        yield join_equal_strings([(label, text[start:end]) for start, end, label in sorted(owners)])


def by_the_reader(texts: Sequence[Text]) -> Iterator[list[Hashable]]:
    nlp = spacy.blank("en")
    nlp.add_pipe("oonp", config={"actions": False})
    records = (
        {"text": text, "mentions": [{"start": a, "end": b, "label": label} for a, b, label in sorted(owners)]}
        for text, owners in texts
    )
    for record in parse_records(nlp, records, given=["mentions"]):
        ids = {index: obj["id"] for obj in record["objects"] for index in obj["mentions"]}
        yield [ids[index] for index in range(len(record["mentions"]))]


def count_pairs(texts: Sequence[Text], joinings: Iterable[list[Hashable]]) -> Pairs:
    right = joined = gold = 0
    for (_, owners), found in zip(texts, joinings, strict=True):
        things = [owners[place] for place in sorted(owners)]
        right += _equal_pairs(zip(found, things, strict=True))
        joined += _equal_pairs(found)
        gold += _equal_pairs(things)
    return Pairs(right, joined, gold)


def _equal_pairs(things: Iterable[Hashable]) -> int:
    return sum(comb(count, 2) for count in Counter(things).values())


def main() -> None:
    warnings.filterwarnings("ignore", ".*is untrained", OonpWarning)
    corpora = [
        ("theft-en train, people", theft_people, THEFTS / "train.jsonl"),
        ("theft-en dev, people", theft_people, THEFTS / "dev.jsonl"),
        ("theft-en test, people", theft_people, THEFTS / "test.jsonl"),
        ("Re-DocRED dev, people and organisations", redocred_names, data_folder() / "redocred" / "dev_revised.json"),
    ]
    print("| Mentions | Gold pairs | Joined by | Precision | Recall |\n|---|---|---|---|---|")
    for name, read, path in corpora:
        if not path.exists():
            print(f"| {name} | {path} is absent | | | |")
            continue
        texts = list(read(path))
        for method, join in (("Equal strings", by_equal_strings), ("The untrained reader", by_the_reader)):
            right, joined, gold = count_pairs(texts, join(texts))
            print(f"| {name} | {gold:,} | {method} | {100 * right / joined:.1f} | {100 * right / gold:.1f} |")


if __name__ == "__main__":
    main()
