"""The classes, properties and links that an export knows. Records do not name their schema, so these stand for it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

from ...ontology.schema import Schema
from ...text.keys import name_key
from ..tables import Tables

Name = tuple[str, ...]  # a class; a class and its property; or a type of link and the classes at its two ends


@dataclass(frozen=True)
class Vocabulary:
    classes: frozenset[Name] = frozenset()
    properties: frozenset[Name] = frozenset()
    links: frozenset[Name] = frozenset()

    @classmethod
    def of_schema(cls, schema: Schema) -> Self:
        classes = [(name,) for name in schema.objects]
        properties = [(name, key) for name, spec in schema.objects.items() for key in spec.properties]
        links = [(name, *ends) for name, link in schema.links.items() for ends in product(link.source, link.target)]
        return cls(_keys(classes), _keys(properties), _keys(links))

    @classmethod
    def of_rows(cls, tables: Tables) -> Self:
        types = {row["id"]: row["type"] for row in tables["objects"]}
        classes = [(type,) for type in types.values()]
        properties = [(types.get(row["object_id"]), row["name"]) for row in tables["properties"]]
        links = [(row["type"], types.get(row["source_id"]), types.get(row["target_id"])) for row in tables["links"]]
        return cls(_keys(classes), _keys(properties), _keys(links))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**{kind: frozenset(map(tuple, names)) for kind, names in json.loads(text).items()})

    def to_json(self) -> str:
        return json.dumps({kind: sorted(names) for kind, names in vars(self).items()})

    def __or__(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary(self.classes | other.classes, self.properties | other.properties, self.links | other.links)

    def is_apart_from(self, other: "Vocabulary") -> bool:
        """Whether these are two schemas, rather than two versions or two samples of one.

        Each must have a class that the other lacks. A shared link suggests that a class was only renamed.
        """
        return bool(self.classes - other.classes and other.classes - self.classes) and not self.links & other.links

    def likeness(self, other: "Vocabulary") -> float:
        """The share of the names in either that are in both."""
        own, others = (one.classes | one.properties | one.links for one in (self, other))
        return len(own & others) / max(len(own | others), 1)

    def unknown_among(self, used: "Vocabulary", earlier: "Vocabulary", *, is_complete: bool) -> list[str]:
        """The names in `used`, which an export with the vocabulary `earlier` wrote, that may be another schema's.

        Unless a schema completes it, a small export lacks some properties and links by chance. That is believed if it
        has some of them, and none that the earlier export lacked.
        """
        unknown = [name for (name,) in used.classes - self.classes]
        if is_complete or not (self.properties and self.properties <= earlier.properties):
            unknown += [".".join(name) for name in used.properties - self.properties]
        types, earlier_types, used_types = ({link[0] for link in one.links} for one in (self, earlier, used))
        if is_complete or not (types and types <= earlier_types):
            unknown += used_types - types
        return sorted(unknown)


def _keys(names: Iterable[tuple[Any, ...]]) -> frozenset[Name]:
    return frozenset(tuple(name_key(str(part)) for part in name) for name in set(names))
