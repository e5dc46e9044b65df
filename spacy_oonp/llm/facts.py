"""What a model has said of a text or a part of it, once that has been checked against the text and the schema."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..ontology.schema import ClassSpec
from ..text.keys import value_key


@dataclass
class Found:
    """An object. A value of None says that it has no such property, and a property that is left out is unknown."""

    id: str
    type: str
    values: dict[str, str | None]

    @property
    def value_keys(self) -> dict[str, str]:
        return {name: value_key(value) for name, value in self.values.items() if value}


class Link(NamedTuple):
    type: str
    source: str
    target: str


@dataclass
class Facts:
    objects: list[Found] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    ended: list[Link] = field(default_factory=list)  # links of earlier parts that this part has ended

    def to_record(self) -> dict[str, Any]:
        """The objects and links of a weak record."""
        ids = {obj.id: f"o{number}" for number, obj in enumerate(self.objects, 1)}
        objects = [
            {"id": ids[obj.id], "type": obj.type, "properties": {k: {"value": v} for k, v in obj.values.items()}}
            for obj in self.objects
        ]
        links = [{"type": type, "source": ids[source], "target": ids[target]} for type, source, target in self.links]
        return {"objects": objects, "links": links}


def name_properties(spec: ClassSpec) -> list[str]:
    """The properties that are copied from an object's own mentions. An event has none."""
    return [name for name, prop in spec.properties.items() if prop.type == "text" and not prop.labels]
