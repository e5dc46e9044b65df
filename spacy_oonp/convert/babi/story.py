"""Write a record sentence by sentence, keeping the history of its links."""

from collections.abc import Iterable
from typing import Any

from ...ontology.records import Record


class Story:
    """Objects are known by their names. Each has a `name` property, and its class in capitals is its label."""

    def __init__(self) -> None:
        self.text = ""
        self._mentions: list[dict[str, Any]] = []
        self._objects: dict[str, dict[str, Any]] = {}
        self._links: list[dict[str, Any]] = []
        self._holding: dict[tuple[str, str, str], dict[str, Any]] = {}
        self._snapshots: list[int] = []

    def say(self, sentence: str, spans: Iterable[tuple[int, int, str]]) -> list[str]:
        """Add a sentence, with the (start, end, class) of its mentions in order. Gives their objects' ids."""
        shift = len(self.text) + bool(self.text)
        self.text = self.text.ljust(shift) + sentence
        self._snapshots.append(len(self.text))
        ids = []
        for start, end, type in spans:
            name, index = sentence[start:end], len(self._mentions)
            self._mentions.append({"start": shift + start, "end": shift + end, "label": type.upper()})
            new = {"id": name, "type": type, "mentions": [], "properties": {"name": {"mention": index}}}
            obj = self._objects.setdefault(name.casefold(), new)
            if obj["type"] != type:
                raise ValueError(f"{name!r} is a {obj['type']} earlier in the story, but a {type} here. Rename one.")
            obj["mentions"].append(index)
            ids.append(obj["id"])
        return ids

    def targets(self, type: str, source: str) -> list[str]:
        return [key[2] for key in self._holding if key[:2] == (type, source)]

    def add(self, type: str, source: str, target: str, *, changes: bool = True) -> None:
        """Make a link hold from the last mention on, unless it holds already."""
        if (type, source, target) not in self._holding:
            link = {"type": type, "source": source, "target": target, "since": self._now if changes else None}
            self._holding[type, source, target] = link
            self._links.append(link)

    def set(self, type: str, source: str, *targets: str) -> None:
        """Make these the source's only targets."""
        for target in self.targets(type, source):
            if target not in targets:
                self._holding.pop((type, source, target))["until"] = self._now
        for target in targets:
            self.add(type, source, target)

    def to_record(self, id: str, meta: Any = None) -> Record:
        return Record.from_dict(
            {
                "id": id,
                "text": self.text,
                "mentions": self._mentions,
                "objects": list(self._objects.values()),
                "links": self._links,
                "snapshots": self._snapshots,
                "meta": meta,
            }
        )

    @property
    def _now(self) -> int:
        return self._mentions[-1]["end"]
