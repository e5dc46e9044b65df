"""What some files of records hold, and what in them would spoil training or its scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import RecordError
from ..ontology.records import Record
from ..ontology.records.conformance import violations
from ..ontology.records.draft import drafting_fault
from ..ontology.records.files import parse_record, read_lines
from ..ontology.schema import Schema
from ..text.keys import words_key

RARE = 10  # a label with fewer examples than this is unlikely to be learnt
_HELD_OUT = re.compile(r"(?<![a-z])(dev|devel|development|test|testing|val|valid|validation|eval)(?![a-z])")


@dataclass
class Split:
    """One file. `records` holds the records that could be read, by their file and line."""

    path: Path
    records: dict[str, Record] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by kind and name

    @classmethod
    def read(cls, path: Path, schema: Schema | None) -> "Split":
        """Unlike `read_records`, this goes on after a fault, so that one run finds them all."""
        split = cls(path)
        lines: dict[str, int] = {}
        for number, line in read_lines(path):
            where = f"{path}, line {number}"
            try:
                record = split.records[where] = parse_record(line, path, number)
            except RecordError as error:
                split.faults.append(str(error))
                continue
            if (first := lines.setdefault(str(record.id), number)) != number:
                split.faults.append(f"{where}: id: {record.id!r} is also the id of line {first}. Give each its own.")
            split.faults += [f"{where}: {message}" for message in (violations(record, schema) if schema else ())]
            split.counts.update(_counted_names(record))
        if not split.records and not split.faults:
            split.faults.append(f"{path}: the file is empty. Name a file of records.")
        return split


def _counted_names(record: Record) -> Iterator[tuple[str, str]]:
    for mention in record.mentions or ():
        yield "mention", mention.label
    for obj in record.objects or ():
        yield "class", obj.type
        for name, prop in (obj.properties or {}).items():
            for _ in prop.history or prop.entries:  # an empty cell of a table is no example of the property
                yield "property", f"{obj.type}.{name}"
    for link in record.links or ():
        yield "link", link.type


def count_table(splits: list[Split], schema: Schema | None) -> dict[tuple[str, str], list[int]]:
    """Each split's count of every class, property, link and mention label. What the schema declares is listed too."""
    names = {name for split in splits for name in split.counts}
    if schema:
        names.update(("link", name) for name in schema.links)
        for name, spec in schema.objects.items():
            names.update([("class", name), *(("property", f"{name}.{prop}") for prop in spec.properties)])
    kinds = ["class", "property", "link", "mention"]
    ordered = sorted(names, key=lambda name: (kinds.index(name[0]), name[1]))
    return {name: [split.counts[name] for split in splits] for name in ordered}


def findings(splits: list[Split], schema: Schema | None, drafted: Schema | None = None) -> dict[str, list[str]]:
    """The things in the records that are valid but likely to hurt training, grouped by topic."""
    found = defaultdict(list)
    training = training_splits(splits)
    names = " and ".join(split.path.name for split in training)
    for kind, name in count_table(splits, schema):
        if kind != "mention" and (count := sum(split.counts[kind, name] for split in training)) < RARE:
            found[f"rare labels, with under {RARE} examples in {names}"].append(f"{kind} {name}: {count}")
    seen: dict[str, dict[Path, str]] = defaultdict(dict)
    for split in splits:
        for where, record in split.records.items():
            places = seen[words_key(record.text)]
            if split.path in places:
                found["texts repeated within a file"].append(f"{where} repeats {places[split.path]}")
            elif places:
                first = next(iter(places.values()))
                found["texts shared between splits, which inflate scores"].append(f"{where} repeats {first}")
            places.setdefault(split.path, where)
            if record.objects is None:
                found["records with no 'objects', which teach the reader nothing"].append(where)
            elif not (record.objects or record.mentions or record.event_spans):
                found["texts without spans, which teach that there is nothing to find"].append(where)
    known = schema or drafted
    has_fields = known and any(spec.document for spec in known.objects.values())
    records = [record for split in splits for record in split.records.values()]
    has_links = any(kind == "link" for split in splits for kind, _ in split.counts)
    if not (has_fields or has_links or any(record.has_histories for record in records)):
        found["files with no links at all"] = [str(split.path) for split in splits]
    if not schema and any(record.objects for record in records) and (fault := drafting_fault(records)):
        found["what keeps `oonp init` from drafting a schema"].append(fault)
    return found


def training_splits(splits: list[Split]) -> list[Split]:
    """The files that are named for training, or else the largest of those that are not named for anything else."""
    rest = [split for split in splits if not _HELD_OUT.search(split.path.stem.lower())] or splits
    named = [split for split in rest if "train" in split.path.stem.lower()]
    return named or [max(rest, key=lambda split: len(split.records))]
