"""Make a weak record of a document's rows, as a schema has their types and columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ...errors import RecordError
from ...ontology.records import Record
from ...ontology.records.conformance import conform
from ...ontology.schema import Schema
from ...text.keys import name_key, value_key
from ...validation import find_name, unknown
from ..annotations.report import Report
from .columns import property_columns, schema_of_columns
from .layout import Role, class_columns, name_property, named_roles
from .lists import SEPARATOR, split_parts
from .rows import EventRow, Filler, TableDocument, type_name

Values = dict[str, list[Filler]]  # by property
Homes = dict[str, tuple[str, str]]  # by the key of a column, the document class and the name that it has there


def assemble(documents: Sequence[TableDocument], schema: Schema | None, report: Report) -> list[Record]:
    schema = schema or schema_of_columns(documents, report)
    homes = {
        name_key(column): (type, name)
        for type, columns in class_columns(schema).items()
        for name, column in columns.items()
        if schema.objects[type].document
    }
    return [_Assembler(document, schema, homes, report).run() for document in documents]


def _different(fillers: Iterable[Filler]) -> list[Filler]:
    """Each value once, with all its aliases."""
    found: dict[str, Filler] = {}
    for value, *aliases in filter(None, fillers):
        first, *known = found.get(value_key(value), [value])
        found[value_key(value)] = [first, *dict.fromkeys([*known, *aliases])]
    return list(found.values())


class _Assembler:
    """Until the record is made, each property of an object is a list of fillers."""

    def __init__(self, document: TableDocument, schema: Schema, homes: Homes, report: Report) -> None:
        self.document, self.schema, self.homes, self.report = document, schema, homes, report
        self.event_classes = [name for name, spec in schema.objects.items() if spec.event]
        types = [name for name, spec in schema.objects.items() if spec.document]
        self.fields = {type: {"id": f"d{n}", "type": type, "properties": {}} for n, type in enumerate(types, 1)}
        self.events: list[dict[str, Any]] = []
        self.things: list[dict[str, Any]] = []
        self.links: dict[tuple[str, str, str], None] = {}
        self.namesakes: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)  # by class and name
        self.target_counts: Counter[tuple[str, str]] = Counter()  # by link and source

    def run(self) -> Record:
        for row in self.document.rows:
            rest = self._fill_fields(row)
            if not rest.is_empty and (event := self._event(rest)):
                self._fill(event, rest)
        objects = [self._written(obj) for obj in (*self.fields.values(), *self.events, *self.things)]
        links = [{"type": type, "source": source, "target": target} for type, source, target in self.links]
        document = self.document
        data = {"id": document.id, "text": document.text, "objects": objects, "links": links}
        return conform(Record.from_dict(data | {"meta": document.meta}, f"document {document.id!r}"), self.schema)

    def _written(self, obj: dict[str, Any]) -> dict[str, Any]:
        properties: dict[str, Any] = {}
        for name, fillers in obj["properties"].items():
            entries = [{"value": value, "aliases": aliases or None} for value, *aliases in fillers]
            spec = self.schema.objects[obj["type"]].properties[name]
            if spec.changes and len(fillers) > 1:
                topic = "several values of a property that changes, since a table does not say which holds at the end"
                values = "; ".join(filler[0] for filler in fillers)
                self.report.drop(topic, f"document {self.document.id!r}", f"{name}: {values}")
            else:
                properties[name] = {"values": entries} if spec.many else next(iter(entries), {})
        return obj | {"properties": properties}

    def _fill_fields(self, row: EventRow) -> EventRow:
        """Give the document's own columns to its objects, and return the rest of the row."""
        own = {type: EventRow(row.where, None, {}) for type in self.fields}
        rest = EventRow(row.where, row.type, {}, row.unread)
        for column, fillers in row.cells.items():
            role, _, prop = column.rpartition(".")
            if home := self.homes.get(name_key(column)):
                type, name = home
                # A field that is absent is unknown, whereas an empty one would be learnt as "none".
                if column not in row.unread or name not in self.schema.objects[type].properties:
                    own[type].cells[name] = fillers
            elif (home := self.homes.get(name_key(role))) and home[1] in self.schema.links:
                own[home[0]].cells[f"{home[1]}.{prop}"] = fillers
            elif fillers and self.fields and not self.event_classes:
                raise self._unknown_column(column, next(iter(self.fields)), row.where)
            else:
                rest.cells[column] = fillers
        for type, part in own.items():
            self._fill(self.fields[type], part)
        return rest

    def _event(self, row: EventRow) -> dict[str, Any] | None:
        """A type is an event class, or else a value of a category of one."""
        meanings: dict[str, tuple[str, Values]] = {}
        for type in self.event_classes:
            for name, spec in self.schema.objects[type].properties.items():
                meanings |= {value: (type, {name: [[value]]}) for value in spec.values}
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

    def _fill(self, owner: dict[str, Any], row: EventRow) -> None:
        """`owner` is an event, or the object of a document class."""
        spec = self.schema.objects[owner["type"]]
        parts = property_columns(row.cells)
        details: dict[str, dict[str, str]] = defaultdict(dict)  # for each role, its properties by their columns
        for column, (role_column, prop) in parts.items():
            if not find_name(column, spec.properties) and not find_name(column, self.schema.links):
                details[role_column][column] = prop
        for column, fillers in row.cells.items():
            if name := find_name(column, spec.properties):
                self._set(owner, name, fillers, row.where)
            elif not fillers:
                continue
            elif column in parts and column in details[parts[column][0]]:
                if not row.cells[parts[column][0]]:
                    self._drop_unpaired(row, parts[column][0], column)
                elif find_name(parts[column][0], spec.properties):
                    raise self._unknown_column(column, owner["type"], row.where)
            else:
                role = self._role(column, owner["type"], row.where)
                for filler, values in zip(fillers, self._values(role, column, details[column], row)):
                    if filler:
                        self._link(owner["id"], role, filler[0], values)

    def _set(self, owner: dict[str, Any], name: str, fillers: list[Filler], where: str) -> None:
        """An empty cell takes away no value that the row's type or an earlier row of the document gave."""
        spec = self.schema.objects[owner["type"]]
        known = owner["properties"].get(name, [])
        values = _different([*known, *fillers] if spec.document else fillers or known)
        if not spec.properties[name].many and not spec.properties[name].changes:
            for filler in values[1:]:
                self.report.drop("further values of a property that lacks `many`", where, f"{name}: {filler[0]}")
            del values[1:]
        owner["properties"][name] = values

    def _unknown_column(self, column: str, owner: str, where: str) -> RecordError:
        names = [*self.schema.links, *self.schema.objects[owner].properties]
        return RecordError(f"{where}: {unknown('column', column, names)} To pass over it, use --ignore.")

    def _drop_unpaired(self, row: EventRow, role_column: str, column: str) -> None:
        self.report.drop(f"values that do not pair up with those of {role_column!r}", row.where, column)

    def _role(self, column: str, owner: str, where: str) -> Role:
        if (link := find_name(column, self.schema.links)) is None:
            raise self._unknown_column(column, owner, where)
        if not (roles := named_roles(self.schema, link, owner)):
            found = f"the link {link!r} joins no {owner} to a class that has a property for the cell's value"
            raise RecordError(f"{where}: {found}. In the schema, give the class one such as name: {{type: text}}.")
        if len({role.type for role in roles}) > 1:
            self.report.guess("roles that several classes can fill, given the first", where, f"{link}: {roles[0].type}")
        return roles[0]

    def _values(self, role: Role, column: str, details: dict[str, str], row: EventRow) -> list[Values]:
        """The properties of each filler in a role's cell. `details` has the columns that hold them."""
        spec, owners = self.schema.objects[role.type], row.cells[column]
        found: list[Values] = [{str(name_property(spec)): [owner]} for owner in owners]
        for other, written in details.items():
            fillers, name = row.cells[other], find_name(written, spec.properties)
            if name is None and fillers:
                raise RecordError(f"{row.where}: {other}: {unknown(f'{role.type} property', written, spec.properties)}")
            if name is None:  # in other rows, the role may be filled by another class
                continue
            if name in found[0]:
                if fillers:
                    self.report.drop("properties that the role's own column gives", row.where, other)
                continue
            takes_several = spec.properties[name].many or spec.properties[name].changes
            shares = _shares(fillers, len(owners), is_many=takes_several)
            if shares is None or any(share and not owner for share, owner in zip(shares, owners)):
                self._drop_unpaired(row, column, other)
            for values, share in zip(found, shares or ()):
                values[name] = share
        return found

    def _link(self, owner: str, role: Role, called: str, values: Values) -> None:
        """Fillers with one name are one thing, unless values that cannot change differ, or the link has no room."""
        limit = self.schema.links[role.link].max_targets if role.is_source else None

        def has_room(id: str) -> bool:
            return not limit or self.target_counts[role.link, id] < limit or (role.link, id, owner) in self.links

        namesakes = self.namesakes[role.type, value_key(called)]
        specs = self.schema.objects[role.type].properties
        lasting = {name: fillers for name, fillers in values.items() if not specs[name].changes}
        thing = next((thing for thing in namesakes if has_room(thing["id"]) and _agree(thing, lasting)), None)
        if thing is None:
            thing = {"id": f"o{len(self.things) + 1}", "type": role.type, "properties": {}}
            self.things.append(thing)
            namesakes.append(thing)
        for name, fillers in values.items():
            thing["properties"][name] = _different([*thing["properties"].get(name, ()), *fillers])
        source, target = (thing["id"], owner) if role.is_source else (owner, thing["id"])
        if (role.link, source, target) not in self.links:
            self.links[role.link, source, target] = None
            self.target_counts[role.link, source] += 1


def _shares(fillers: list[Filler], owners: int, *, is_many: bool) -> list[list[Filler]] | None:
    """A property's values, shared out among the fillers of its role, or None if they do not pair up.

    If the property has many values and the role several fillers, each filler has a list of its own, in quotes.
    """
    if not fillers:
        return [[] for _ in range(owners)]
    if is_many and owners == 1:
        return [fillers]
    if len(fillers) != owners:
        return None
    if is_many:
        lists = (split_parts(filler[0], SEPARATOR) if filler else [] for filler in fillers)
        return [[[part.text.strip()] for part in parts if part.text.strip()] for parts in lists]
    return [[filler] if filler else [] for filler in fillers]


def _agree(thing: dict[str, Any], values: Values) -> bool:
    def keys(fillers: Iterable[Filler]) -> set[str]:
        return {value_key(filler[0]) for filler in fillers if filler}

    pairs = ((keys(fillers), keys(thing["properties"].get(name, ()))) for name, fillers in values.items())
    return all(one == other for one, other in pairs if one and other)
