"""Make a weak record of a document's rows, as a schema has their types and columns."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...errors import RecordError
from ...ontology.records import Record
from ...ontology.records.conformance import conform
from ...ontology.schema import Schema
from ...text.keys import value_key
from ...validation import find_name, unknown
from ..annotations.report import Report
from .columns import schema_of_columns, split_column
from .rows import EventRow, Filler, TableDocument, type_name

Properties = dict[str, dict[str, Any]]


class Role(NamedTuple):
    link: str
    type: str  # the class of its fillers
    is_source: bool  # whether the link runs from them to the event


def assemble(documents: Sequence[TableDocument], schema: Schema | None, report: Report) -> list[Record]:
    schema = schema or schema_of_columns(documents, report)
    return [_Assembler(document, schema, report).run() for document in documents]


def _property(filler: Filler | None) -> dict[str, Any]:
    return {"value": filler and filler[0]} | ({"aliases": filler[1:]} if filler and filler[1:] else {})


class _Assembler:
    def __init__(self, document: TableDocument, schema: Schema, report: Report) -> None:
        self.document, self.schema, self.report = document, schema, report
        self.event_classes = [name for name, spec in schema.objects.items() if spec.event]
        self.events: list[dict[str, Any]] = []
        self.things: list[dict[str, Any]] = []
        self.links: dict[tuple[str, str, str], None] = {}

    def run(self) -> Record:
        for row in self.document.rows:
            if event := self._event(row):
                self._fill(event, row)
        links = [{"type": type, "source": source, "target": target} for type, source, target in self.links]
        document = self.document
        data = {"id": document.id, "text": document.text, "objects": self.events + self.things, "links": links}
        return conform(Record.from_dict(data | {"meta": document.meta}, f"document {document.id!r}"), self.schema)

    def _event(self, row: EventRow) -> dict[str, Any] | None:
        """A type is an event class, or else a value of a category of one."""
        meanings: dict[str, tuple[str, Properties]] = {}
        for type in self.event_classes:
            for name, spec in self.schema.objects[type].properties.items():
                meanings |= {value: (type, {name: {"value": value}}) for value in spec.values}
        meanings |= {label: (type, {}) for type in self.event_classes for label in self.schema.objects[type].mentions}
        meanings |= {type: (type, {}) for type in self.event_classes}
        if row.type is None and len(self.event_classes) != 1:
            self.report.drop("rows with roles but no type", row.where)
            return None
        written = row.type or self.event_classes[0]
        if (found := find_name(written, meanings) or find_name(type_name(written), meanings)) is None:
            raise RecordError(f"{row.where}: {unknown('type of event', written, meanings)}")
        type, properties = meanings[found]
        self.events.append({"id": f"e{len(self.events) + 1}", "type": type, "properties": properties})
        return self.events[-1]

    def _fill(self, event: dict[str, Any], row: EventRow) -> None:
        columns, own = list(row.cells), self.schema.objects[event["type"]].properties
        for column, fillers in row.cells.items():
            if name := find_name(column, own):
                event["properties"][name] = _property(fillers[0] if fillers else None)
                for filler in fillers[1:]:
                    self.report.drop("further values of a property", row.where, f"{column}: {filler[0]}")
            elif not fillers:
                continue
            elif not find_name(column, self.schema.links) and (parts := split_column(column, columns)):
                if len(fillers) != len(row.cells[parts[0]]):
                    self.report.drop(f"values that do not pair up with those of {parts[0]!r}", row.where, column)
            else:
                role = self._role(column, event["type"], row.where)
                for position in range(len(fillers)):
                    self._link(event["id"], role, self._properties(role, column, row, position))

    def _role(self, column: str, event: str, where: str) -> Role:
        if (link := find_name(column, self.schema.links)) is None:
            names = [*self.schema.links, *self.schema.objects[event].properties]
            raise RecordError(f"{where}: {unknown('column', column, names)} To pass over it, use --ignore.")
        spec = self.schema.links[link]
        ends = [*(spec.source if event in spec.target else ()), *(spec.target if event in spec.source else ())]
        types = [type for type in ends if self._name_of(type)]
        if not types:
            raise RecordError(
                f"{where}: the link {link!r} joins no {event} to a class with a text. Correct the schema."
            )
        if len(set(types)) > 1:
            self.report.guess("roles that several classes can fill, given the first", where, f"{link}: {types[0]}")
        return Role(link, types[0], event in spec.target and types[0] in spec.source)

    def _name_of(self, type: str) -> str | None:
        spec = self.schema.objects[type]
        return None if spec.event else next((name for name, p in spec.properties.items() if p.type == "text"), None)

    def _properties(self, role: Role, column: str, row: EventRow, position: int) -> Properties:
        declared = self.schema.objects[role.type].properties
        properties = {str(self._name_of(role.type)): _property(row.cells[column][position])}
        for other, fillers in row.cells.items():
            if (parts := split_column(other, list(row.cells))) and parts[0] == column:
                if (name := find_name(parts[1], declared)) is None:
                    raise RecordError(f"{row.where}: {other}: {unknown(f'{role.type} property', parts[1], declared)}")
                if name in properties and fillers:
                    self.report.drop("properties that the role's own column gives", row.where, other)
                elif len(fillers) in (0, len(row.cells[column])):
                    properties.setdefault(name, _property(fillers[position] if fillers else None))
        return properties

    def _link(self, event: str, role: Role, properties: Properties) -> None:
        """Fillers with one name are one thing, unless their other values differ or the link has no room."""
        limit = self.schema.links[role.link].max_targets if role.is_source else None
        counts = Counter(source for link, source, target in self.links if link == role.link and target != event)
        alike = (thing for thing in self.things if thing["type"] == role.type and _agree(thing, properties))
        thing = next((thing for thing in alike if not limit or counts[thing["id"]] < limit), None)
        if thing is None:
            self.things.append(thing := {"id": f"o{len(self.things) + 1}", "type": role.type, "properties": {}})
        for name, prop in properties.items():
            known = thing["properties"].get(name, {})
            aliases = list(dict.fromkeys([*known.get("aliases", ()), *prop.get("aliases", ())]))
            thing["properties"][name] = _property(
                [value, *aliases] if (value := known.get("value") or prop["value"]) else None
            )
        self.links[(role.link, thing["id"], event) if role.is_source else (role.link, event, thing["id"])] = None


def _agree(thing: dict[str, Any], properties: Properties) -> bool:
    pairs = ((prop["value"], thing["properties"].get(name, {}).get("value")) for name, prop in properties.items())
    return all(value_key(one) == value_key(other) for one, other in pairs if one and other)
