"""Make a weak record of a document's rows, as a schema has their types and columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...errors import RecordError
from ...ontology.records import Record
from ...ontology.records.conformance import conform
from ...ontology.schema import ClassSpec, Schema
from ...text.keys import name_key, value_key
from ...validation import find_name, unknown
from ..annotations.report import Report
from .columns import NAME, property_columns, schema_of_columns
from .rows import EventRow, Filler, TableDocument, type_name

Properties = dict[str, dict[str, Any]]


class Role(NamedTuple):
    link: str
    type: str  # the class of its fillers
    is_source: bool  # whether the link runs from them to the event


def assemble(documents: Sequence[TableDocument], schema: Schema | None, report: Report) -> list[Record]:
    schema = schema or schema_of_columns(documents, report)
    return [_Assembler(document, schema, report).run() for document in documents]


def _property(filler: Filler) -> dict[str, Any]:
    prop: dict[str, Any] = {"value": filler[0] if filler else None}
    return prop | ({"aliases": filler[1:]} if filler[1:] else {})


def _name_property(spec: ClassSpec) -> str | None:
    """The property that a role's own column fills: one that is copied from the object's own mentions."""
    own = [
        name
        for name, prop in spec.properties.items()
        if prop.type == "text" and (not prop.labels or any(find_name(label, spec.mentions) for label in prop.labels))
    ]
    own.sort(key=lambda name: (bool(spec.properties[name].labels), name_key(name) != NAME))
    return own[0] if own and not spec.event else None


class _Assembler:
    def __init__(self, document: TableDocument, schema: Schema, report: Report) -> None:
        self.document, self.schema, self.report = document, schema, report
        self.event_classes = [name for name, spec in schema.objects.items() if spec.event]
        self.events: list[dict[str, Any]] = []
        self.things: list[dict[str, Any]] = []
        self.links: dict[tuple[str, str, str], None] = {}
        self.namesakes: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)  # by class and name
        self.target_counts: Counter[tuple[str, str]] = Counter()  # by link and source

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
        own = self.schema.objects[event["type"]].properties
        parts = property_columns(row.cells)
        details: dict[str, dict[str, str]] = defaultdict(dict)  # for each role, its properties by their columns
        for column, (role_column, prop) in parts.items():
            details[role_column][column] = prop
        for column, fillers in row.cells.items():
            if name := find_name(column, own):
                first, *further = list(filter(None, fillers)) or [[]]
                event["properties"][name] = _property(first)
                for filler in further:
                    self.report.drop("further values of a property", row.where, f"{column}: {filler[0]}")
            elif not fillers:
                continue
            elif column in parts and not find_name(column, self.schema.links):
                owners = row.cells[parts[column][0]]
                if len(fillers) != len(owners) or any(value and not owner for value, owner in zip(fillers, owners)):
                    self.report.drop(
                        f"values that do not pair up with those of {parts[column][0]!r}", row.where, column
                    )
            else:
                role = self._role(column, event["type"], row.where)
                for position, filler in enumerate(fillers):
                    if filler:
                        properties = self._properties(role, column, details[column], row, position)
                        self._link(event["id"], role, filler[0], properties)

    def _role(self, column: str, event: str, where: str) -> Role:
        if (link := find_name(column, self.schema.links)) is None:
            names = [*self.schema.links, *self.schema.objects[event].properties]
            raise RecordError(f"{where}: {unknown('column', column, names)} To pass over it, use --ignore.")
        spec = self.schema.links[link]
        ends = [*(spec.source if event in spec.target else ()), *(spec.target if event in spec.source else ())]
        types = [type for type in ends if _name_property(self.schema.objects[type])]
        if not types:
            found = f"the link {link!r} joins no {event} to a class that has a property for the cell's value"
            raise RecordError(f"{where}: {found}. In the schema, give the class one such as name: {{type: text}}.")
        if len(set(types)) > 1:
            self.report.guess("roles that several classes can fill, given the first", where, f"{link}: {types[0]}")
        return Role(link, types[0], event in spec.target and types[0] in spec.source)

    def _properties(self, role: Role, column: str, details: dict[str, str], row: EventRow, position: int) -> Properties:
        """The properties of the filler at `position` in a role's cell. `details` has the columns that hold them."""
        spec = self.schema.objects[role.type]
        properties = {str(_name_property(spec)): _property(row.cells[column][position])}
        for other, written in details.items():
            fillers = row.cells[other]
            if (name := find_name(written, spec.properties)) is None:
                raise RecordError(f"{row.where}: {other}: {unknown(f'{role.type} property', written, spec.properties)}")
            if name in properties and fillers:
                self.report.drop("properties that the role's own column gives", row.where, other)
            elif len(fillers) in (0, len(row.cells[column])):
                properties.setdefault(name, _property(fillers[position] if fillers else []))
        return properties

    def _link(self, event: str, role: Role, called: str, properties: Properties) -> None:
        """Fillers with one name are one thing, unless their other values differ or the link has no room."""
        limit = self.schema.links[role.link].max_targets if role.is_source else None

        def has_room(id: str) -> bool:
            return not limit or self.target_counts[role.link, id] < limit or (role.link, id, event) in self.links

        namesakes = self.namesakes[role.type, value_key(called)]
        thing = next((thing for thing in namesakes if has_room(thing["id"]) and _agree(thing, properties)), None)
        if thing is None:
            thing = {"id": f"o{len(self.things) + 1}", "type": role.type, "properties": {}}
            self.things.append(thing)
            namesakes.append(thing)
        for name, prop in properties.items():
            known = thing["properties"].get(name, {})
            value = known.get("value") or prop["value"]
            aliases = dict.fromkeys([*known.get("aliases", ()), *prop.get("aliases", ())])
            thing["properties"][name] = _property([value, *aliases] if value else [])
        source, target = (thing["id"], event) if role.is_source else (event, thing["id"])
        if (role.link, source, target) not in self.links:
            self.links[role.link, source, target] = None
            self.target_counts[role.link, source] += 1


def _agree(thing: dict[str, Any], properties: Properties) -> bool:
    pairs = ((prop["value"], thing["properties"].get(name, {}).get("value")) for name, prop in properties.items())
    return all(value_key(one) == value_key(other) for one, other in pairs if one and other)
