"""Collect what the views need to know of each class, from the schema and from the rows: its properties and roles."""

from collections import defaultdict
from dataclasses import dataclass, field

from ...ontology.records.versions import PARSED_KEYS
from ...ontology.schema import Schema
from ..tables import Tables, is_one_of_many

_PARTS = {None: [], "number": ["number"], "money": ["number", "unit"], "quantity": ["number", "unit"], "date": ["date"]}


@dataclass
class Members:
    is_event: bool = False
    properties: dict[str, set[str]] = field(default_factory=dict)  # each with the parsed parts that it may have
    many: set[str] = field(default_factory=set)  # the properties that hold a list of values
    roles: list[str] = field(default_factory=list)


class Classes:
    def __init__(self, schema: Schema | None) -> None:
        self.members: dict[str, Members] = defaultdict(Members)
        if schema:
            for name, spec in schema.objects.items():
                properties = {key: set(_PARTS[prop.parse]) for key, prop in spec.properties.items()}
                many = {key for key, prop in spec.properties.items() if prop.many}
                self.members[name] = Members(spec.event, properties, many)
            for name, link in schema.links.items():
                for source in link.source:
                    for target in link.target:
                        self._add_link(name, source, target)

    def add(self, tables: Tables) -> None:
        """Take note of one document."""
        types = {row["id"]: row["type"] for row in tables["objects"] if row["type"] is not None}
        for row in tables["objects"]:
            if row["id"] in types:
                self.members[row["type"]].is_event |= row["event"] is not None
        for row in tables["properties"]:
            if row["object_id"] in types:
                members = self.members[types[row["object_id"]]]
                parts = members.properties.setdefault(row["name"], set())
                parts.update(part for part in PARSED_KEYS if row[part] is not None)
                if is_one_of_many(row):
                    members.many.add(row["name"])
        for row in tables["links"]:
            if row["source_id"] in types and row["target_id"] in types:
                self._add_link(row["type"], types[row["source_id"]], types[row["target_id"]])

    def _add_link(self, name: str, source: str, target: str) -> None:
        """A link is a role of the event at either end. Between two events, it is a role of its source."""
        owner = self.members[source if self.members[source].is_event else target]
        if owner.is_event and name not in owner.roles:
            owner.roles.append(name)
