"""Fetch the public corpora into $OONP_DATA (default assets/downloads): python -m project.download

Untested against the real addresses: the tests fetch small local files in the same formats.
"""

import argparse
import hashlib
import io
import json
import re
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from project.folders import data_folder
from project.litbank import litbank_record
from project.propara import propara_records
from spacy_oonp import OonpError, Record, Schema, write_records
from spacy_oonp.convert.annotations.report import Report
from spacy_oonp.convert.event_tables.assembly import assemble
from spacy_oonp.convert.event_tables.muc import read_muc
from spacy_oonp.ontology.records.conformance import conform

BABI_URL = "https://s3.amazonaws.com/text-datasets/babi_tasks_1-20_v1-2.tar.gz"
BABI_SHA256 = "84f5296ab9a1ad0dc9464e08c491d65cd08830fca3acae9ab86f75e0fb81573c"
BABI_FILE = re.compile(r"(?:.*/)?en/(qa(?:[1-5]|1[1-3])_[\w-]+_(?:train|test)\.txt)")
BABI_FILE_COUNT = 16

DRUG_COMMIT = "2151a06cac096ce17dd75db11e71228795fc1767"
DRUG_URL = f"https://raw.githubusercontent.com/china-ai-law-challenge/CAIL2022/{DRUG_COMMIT}/xxcq"
DRUG_SCHEMA = Path(__file__).with_name("drug-zh.yml")
DRUG_LABELS = {"Nh": "PERSON", "NDR": "DRUG", "Ns": "PLACE", "NT": "TIME", "NW": "WEIGHT"}
DRUG_CLASSES = {"PERSON": "Person", "DRUG": "Drug"}

MUC_URL = "https://raw.githubusercontent.com/xinyadu/gtt/d829ed8/data/muc/processed"
MUC_SCHEMA = Path(__file__).with_name("muc4.yml")
MUC_ROLES = {
    "PerpInd": "perpetrator",
    "PerpOrg": "organisation",
    "Target": "target",
    "Victim": "victim",
    "Weapon": "weapon",
}

PROPARA_URL = "https://raw.githubusercontent.com/allenai/aristo-leaderboard/60d5be3/propara/data"
PROPARA_SCHEMA = Path(__file__).with_name("propara.yml")

LITBANK_URL = "https://raw.githubusercontent.com/dbamman/litbank/3e50db0/coref/tsv"
FOLD_COMMIT = "a0989939aa00d490555c0e969afe4f2d5c9eacb5"
FOLD_URL = f"https://raw.githubusercontent.com/dbamman/lrec2020-coref/{FOLD_COMMIT}/data/litbank_tenfold_splits/0"
LITBANK_SCHEMA = Path(__file__).with_name("litbank.yml")

FAILURES = (OonpError, OSError, HTTPException, EOFError, tarfile.TarError, zlib.error, ValueError, KeyError, TypeError)


def fetch(url: str) -> bytes:
    with urlopen(url, timeout=60) as response:
        return response.read()


def fetch_babi(url: str, folder: Path) -> None:
    """The English 1k files of the eight tasks."""
    (folder / "en").mkdir()
    data = fetch(url)
    if url == BABI_URL and hashlib.sha256(data).hexdigest() != BABI_SHA256:
        raise ValueError("the archive's checksum is not the published one")
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            if (
                (match := BABI_FILE.fullmatch(member.name))
                and member.isfile()
                and (file := archive.extractfile(member))
            ):
                (folder / "en" / match[1]).write_bytes(file.read())
    if (count := len(list((folder / "en").iterdir()))) != BABI_FILE_COUNT:
        raise ValueError(f"the archive has {count} of the {BABI_FILE_COUNT} files")


def fetch_drug(url: str, folder: Path) -> None:
    """A text is kept once, in the test split if it is there. Every tenth training record goes to dev."""
    seen: set[str] = set()
    test, train = (list(_drug_records(url, split, seen)) for split in ("test", "train"))
    if not (test and train):
        raise ValueError("a file has no records")
    write_records(folder / "train.jsonl", (record for i, record in enumerate(train) if i % 10))
    write_records(folder / "dev.jsonl", train[::10])
    write_records(folder / "test.jsonl", test)
    (folder / "schema.yml").write_bytes(DRUG_SCHEMA.read_bytes())


def _drug_records(url: str, split: str, seen: set[str]) -> Iterator[Record]:
    schema = Schema.from_file(DRUG_SCHEMA)
    for number, line in enumerate(filter(bytes.strip, fetch(f"{url}/{split}.json").splitlines())):
        data = json.loads(line)
        if data["sentText"] not in seen:
            seen.add(data["sentText"])
            yield conform(drug_record(data, f"drug-{split}-{number}", schema), schema)


def drug_record(data: dict[str, Any], id: str, schema: Schema) -> Record:
    """One line of CAIL 2022's extraction task. Equal strings are taken as one object."""
    text = data["sentText"]
    spans = sorted({(span["start"], span["end"], DRUG_LABELS[span["label"]]) for span in data["entityMentions"]})
    objects: dict[tuple[str, str], dict[str, Any]] = {}
    starts = {}
    for i, (start, end, label) in enumerate(spans):
        if type := DRUG_CLASSES.get(label):
            new = {"id": f"{type[0].lower()}{len(objects) + 1}", "type": type, "mentions": []}
            obj = objects.setdefault((type, text[start:end]), new | {"properties": {"name": {"mention": i}}})
            obj["mentions"].append(i)
            starts[start] = obj
    links = []
    for relation in data["relationMentions"]:
        if relation["label"] == "NA":
            continue
        name = relation["label"].replace("posess", "possess")
        spec, source, target = schema.links[name], starts.get(relation["e1start"]), starts.get(relation["e21start"])
        if source and target and source != target and source["type"] in spec.source and target["type"] in spec.target:
            link = {"type": name, "source": source["id"], "target": target["id"]}
            links += [] if link in links else [link]
        else:
            print(f"{id}: left out a {name} link whose ends the schema does not allow", file=sys.stderr)
    mentions = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    record = {"id": id, "text": text, "mentions": mentions, "objects": list(objects.values()), "links": links}
    return Record.from_dict(record, id)


def fetch_muc(url: str, folder: Path) -> None:
    schema = Schema.from_file(MUC_SCHEMA)
    for split in ("train", "dev", "test"):
        source = folder / f"{split}.json"
        source.write_bytes(fetch(f"{url}/{source.name}"))
        report = Report()
        if not (records := assemble(read_muc(source, report, MUC_ROLES), schema, report)):
            raise ValueError("a file has no records")
        write_records(folder / f"{split}.jsonl", records)
        source.unlink()
    (folder / "schema.yml").write_bytes(MUC_SCHEMA.read_bytes())


def fetch_propara(url: str, folder: Path) -> None:
    def read(split: str) -> Iterator[Record]:
        return propara_records(*(fetch(f"{url}/{split}/{name}.tsv").decode() for name in ("sentences", "answers")))

    _write_splits(read, PROPARA_SCHEMA, folder)


def fetch_litbank(url: str, folder: Path, *, fold_url: str) -> None:
    def read(split: str) -> Iterator[Record]:
        for file in fetch(f"{fold_url}/{split}.ids").decode().split():
            id = file.removesuffix("_brat.tsv")
            yield litbank_record(id, *(fetch(f"{url}/{id}_brat.{ending}").decode() for ending in ("txt", "ann")))

    _write_splits(read, LITBANK_SCHEMA, folder)


def _write_splits(read: Callable[[str], Iterator[Record]], schema_file: Path, folder: Path) -> None:
    schema = Schema.from_file(schema_file)
    for split in ("train", "dev", "test"):
        records = [conform(record, schema) for record in read(split)]
        if not records or not all(record.objects for record in records):
            raise ValueError("a file has no annotations")
        write_records(folder / f"{split}.jsonl", records)
    (folder / "schema.yml").write_bytes(schema_file.read_bytes())


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["babi", "drug-zh", "muc4", "propara", "litbank"])
    parser.add_argument("--babi-url", default=BABI_URL, help="the archive; a file:// address will do")
    parser.add_argument("--drug-url", default=DRUG_URL, help="the folder that holds train.json and test.json")
    parser.add_argument("--muc-url", default=MUC_URL, help="the folder that holds train.json, dev.json and test.json")
    parser.add_argument("--propara-url", default=PROPARA_URL, help="the folder that holds train/, dev/ and test/")
    parser.add_argument("--litbank-url", default=LITBANK_URL, help="the folder that holds the .txt and .ann files")
    parser.add_argument(
        "--fold-url", default=FOLD_URL, help="the folder with LitBank's train.ids, dev.ids and test.ids"
    )
    args = parser.parse_args(argv)
    data = data_folder()
    failures = []
    sources: list[tuple[str, str, Callable[[str, Path], None]]] = [
        ("babi", args.babi_url, fetch_babi),
        ("drug-zh", args.drug_url, fetch_drug),
        ("muc4", args.muc_url, fetch_muc),
        ("propara", args.propara_url, fetch_propara),
        ("litbank", args.litbank_url, partial(fetch_litbank, fold_url=args.fold_url)),
    ]
    for name, url, fill in sources:
        folder = data / name
        if args.only not in (None, name):
            continue
        if folder.is_dir() and any(folder.iterdir()):
            print(f"{folder} is there already")
            continue
        try:
            data.mkdir(parents=True, exist_ok=True)
            # The folder appears only once it is whole, so that a failed download is never taken for a finished one.
            with tempfile.TemporaryDirectory(dir=data) as scratch:
                (Path(scratch) / name).mkdir()
                fill(url, Path(scratch) / name)
                (Path(scratch) / name).replace(folder)
            print(f"Wrote {folder}")
        except FAILURES as error:
            failures.append(f"Cannot fetch {name} from {url}: {error!r}. Give another address, or fill {folder}.")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
