"""What the generated worlds with changing state share: writing a record sentence by sentence, and writing a corpus."""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy_oonp import Record, Schema, write_records

SPLITS = {"train": 400, "dev": 50, "test": 200}
SENTENCES = (6, 14)


class Notes:
    """A text and its objects, which are known by their names. A change is dated to the end of the last sentence."""

    def __init__(self, labels: dict[str, str]) -> None:
        """`labels` gives the span label of each slot that the sentences have. Other slots are plain words."""
        self.labels = labels
        self.text = ""
        self.snapshots = [0]
        self.mentions: list[dict[str, Any]] = []
        self.objects: dict[str, dict[str, Any]] = {}
        self.links: list[dict[str, Any]] = []
        self.changes: Counter[str] = Counter()
        self.named: dict[str, int] = {}  # the spans of the last sentence, with their positions in `mentions`

    def add(self, name: str, type: str, changing: tuple[str, ...] = (), **fixed: str) -> None:
        properties = {key: {"value": value} for key, value in {"name": name, **fixed}.items()}
        histories: dict[str, Any] = {key: {"history": []} for key in changing}
        id = f"o{len(self.objects) + 1}"
        self.objects[name] = {"id": id, "type": type, "mentions": [], "properties": properties | histories}

    def say(self, form: str, **slots: str) -> None:
        self.text += " " if self.text else ""
        start, self.named = len(self.text), {}
        for position, part in enumerate(re.split(r"[{}]", form)):
            words = slots[part] if position % 2 else part
            if position % 2 and part in self.labels:
                self._mention(words, self.labels[part])
            self.text += words[:1].upper() + words[1:] if len(self.text) == start else words
        self.snapshots.append(len(self.text))

    def _mention(self, words: str, label: str) -> None:
        self.named[words] = index = len(self.mentions)
        self.mentions.append({"start": len(self.text), "end": len(self.text) + len(words), "label": label})
        if obj := self.objects.get(words):
            if not obj["mentions"]:
                obj["properties"]["name"] = {"mention": index}
            obj["mentions"].append(index)

    def history(self, name: str, key: str) -> list[dict[str, Any]]:
        return self.objects[name]["properties"][key]["history"]

    def get(self, name: str, key: str) -> str | None:
        return next((entry["value"] for entry in self.history(name, key) if "until" not in entry), None)

    def imply(self, name: str, key: str, value: str) -> None:
        """The last sentence shows that this value has held from the start, unless the property had one before."""
        if not (history := self.history(name, key)):
            history.append({"value": value, "mention": self.named.get(value), "since": 0})

    def set(self, name: str, key: str, value: str | None) -> None:
        """With None, the property has no value from now on."""
        if value == (old := self.get(name, key)):
            return
        history = self.history(name, key)
        if old is not None:
            history[-1]["until"] = len(self.text)
        if value is not None:
            history.append({"value": value, "mention": self.named.get(value), "since": len(self.text)})
        self._count_change()

    def target(self, type: str, source: str) -> str | None:
        return next((link["target"] for link in self._holding(type, source)), None)

    def link(self, type: str, source: str, target: str | None) -> None:
        """Make this the source's only target. With None, it has none from now on."""
        if target == self.target(type, source):
            return
        for link in self._holding(type, source):
            link["until"] = len(self.text)
        if target is not None:
            self.links.append({"type": type, "source": source, "target": target, "since": len(self.text)})
        self._count_change()

    def _holding(self, type: str, source: str) -> list[dict[str, Any]]:
        return [link for link in self.links if (link["type"], link["source"]) == (type, source) and "until" not in link]

    def _count_change(self) -> None:
        self.changes["named" if self.named.keys() & self.objects.keys() else "unnamed"] += 1

    def to_record(self, id: str) -> Record:
        links = [link | {end: self.objects[link[end]]["id"] for end in ("source", "target")} for link in self.links]
        parts = {"mentions": self.mentions, "objects": list(self.objects.values()), "links": links}
        return Record.from_dict({"id": id, "text": self.text, "snapshots": self.snapshots} | parts)


def without_mentions(record: Record) -> Record:
    """The weak form that keeps ids, values and times."""
    weak = record.model_copy(update={"mentions": None}, deep=True)
    for obj in weak.objects or ():
        obj.mentions = None
        for prop in (obj.properties or {}).values():
            for value in prop.all_values:
                value.value, value.mention = record.value_of(value), None
    return weak


Teller = Callable[[random.Random, str], Notes]  # writes one text for the split that is named


def write_corpus(tell: Teller, schema: dict[str, Any], output: Path, seed: int = 0) -> float:
    """Gives the share of the changes that are in a sentence which names no object."""
    chance, changes = random.Random(seed), Counter[str]()
    seen: set[str] = set()
    for split, count in SPLITS.items():
        records: list[Record] = []
        while len(records) < count:
            if (notes := tell(chance, split)).text not in seen:
                seen.add(notes.text)
                changes += notes.changes
                records.append(notes.to_record(f"{split}-{len(records) + 1}"))
        write_records(output / f"{split}.jsonl", records)
        if split != "test":
            write_records(output / f"{split}-weak.jsonl", map(without_mentions, records))
    (output / "schema.yml").write_text(Schema.from_dict(schema).to_yaml(), encoding="utf-8")
    return changes["unnamed"] / changes.total()


def main(tell: Teller, schema: dict[str, Any], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("output", type=Path, help="gets the splits and schema.yml")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    try:
        share = write_corpus(tell, schema, args.output, args.seed)
    except OSError as error:
        sys.exit(str(error))
    print(f"Wrote {args.output}. {share:.1%} of the changes are in a sentence that names no object.")
