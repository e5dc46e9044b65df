"""What a model has said of a text or a part of it, once that has been checked against the text and the schema."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..ontology.schema import ClassSpec
from ..text.keys import value_key
from .timelines import Timeline


@dataclass
class Found:
    """An object. Each property is a list, with at most one value unless the schema declares it with `many`.

    An empty list says that the object has no such value, and a property that is left out is unknown.
    """

    id: str
    type: str
    spec: ClassSpec
    values: dict[str, list[str]]
    timelines: dict[str, Timeline] = field(default_factory=dict)  # of the properties that change

    @property
    def value_keys(self) -> set[tuple[str, str]]:
        """Each value's key, with the name of its property. Values that change do not tell objects apart."""
        lasting = {name: values for name, values in self.values.items() if not self.spec.properties[name].changes}
        return {(name, value_key(value)) for name, values in lasting.items() for value in values}

    @property
    def is_nameless(self) -> bool:
        """Whether only its values and links can show which object it is, as with an event."""
        return not self.spec.document and not name_properties(self.spec)

    def written_values(self) -> dict[str, str | list[str] | None]:
        """The properties as replies have them: a list for one with `many`, and otherwise a text or None."""
        return {
            name: list(values) if self.spec.properties[name].many else next(iter(values), None)
            for name, values in self.values.items()
        }


class Link(NamedTuple):
    type: str
    source: str
    target: str


@dataclass
class Facts:
    objects: list[Found] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    ended: list[Link] = field(default_factory=list)  # links of earlier parts that this part has ended

    @property
    def broken_histories(self) -> int:
        return sum(timeline.is_broken for obj in self.objects for timeline in obj.timelines.values())

    def to_record(self) -> dict[str, Any]:
        """The objects and links of a weak record."""
        ids = {obj.id: f"o{number}" for number, obj in enumerate(self.objects, 1)}
        objects = []
        for obj in self.objects:
            properties = {name: _as_property(value) for name, value in obj.written_values().items()}
            for name, timeline in obj.timelines.items():
                if history := timeline.to_history():
                    properties[name]["history"] = history
            objects.append({"id": ids[obj.id], "type": obj.type, "properties": properties})
        links = [{"type": type, "source": ids[source], "target": ids[target]} for type, source, target in self.links]
        return {"objects": objects, "links": links}


def _as_property(value: str | list[str] | None) -> dict[str, Any]:
    return {"values": [{"value": one} for one in value]} if isinstance(value, list) else {"value": value}


def distinct(values: Iterable[str]) -> list[str]:
    """The values, each in the first of its spellings."""
    firsts: dict[str, str] = {}
    for value in values:
        firsts.setdefault(value_key(value), value)
    return list(firsts.values())


def name_properties(spec: ClassSpec) -> list[str]:
    """The properties that are copied from an object's own mentions. An event or a document has none."""
    return [name for name, prop in spec.properties.items() if prop.type == "text" and not prop.labels]


def changing_properties(spec: ClassSpec) -> list[str]:
    return [name for name, prop in spec.properties.items() if prop.changes]
