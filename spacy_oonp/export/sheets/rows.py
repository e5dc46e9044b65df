"""The rows of one record: one for each event, or else one for the document."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ...convert.event_tables.layout import name_property, named_roles, possible_roles
from ...convert.event_tables.lists import quote
from ...ontology.records import LinkRecord, Mention, ObjectRecord, Property, Record
from ...ontology.schema import Schema
from ...text.keys import name_key, value_key
from .cells import Cell, joined, text_cell
from .values import ValueWriter

Cells = dict[str, Cell]  # by column
_GAPS = ("n/a", "-", "?", "--")  # placeholders


class RowWriter:
    def __init__(
        self, record: Record, schema: Schema, columns: Mapping[str, Mapping[str, str]], values: ValueWriter
    ) -> None:
        """`columns` is the schema's `class_columns`."""
        self._record, self._schema, self._columns, self._values = record, schema, columns, values
        self._objects = {obj.id: obj for obj in record.objects or () if obj.type in schema.objects}
        self._links: dict[tuple[str, str], list[LinkRecord]] = defaultdict(list)  # by type and either end
        for link in record.links or ():
            if link.until is None and link.source in self._objects and link.target in self._objects:
                self._links[link.type, link.source].append(link)
                self._links[link.type, link.target].append(link)
        self._written_links: set[int] = set()
        self._things: dict[str, Cells] = {}  # the cells of each object that fills a role, by the ending of the column

    def rows(self) -> list[tuple[Cell, Cells]]:
        """Each row's type and other cells. The document's fields are in every row, so that any row can be deleted."""
        specs = self._schema.objects
        documents = {obj.type: obj for obj in reversed(self._objects.values()) if specs[obj.type].document}
        events = [obj for obj in self._objects.values() if specs[obj.type].event]
        fields = {column: cell for obj in documents.values() for column, cell in self.cells(obj).items()}
        rows = [(self._type(event), fields | self.cells(event)) for event in events]
        self._name_losses([*documents.values(), *events])
        return rows or [(Cell(), fields)]

    def cells(self, owner: ObjectRecord) -> Cells:
        """A cell for every column of an event's or a document's class, be it empty or not."""
        cells: Cells = {}
        for name, column in self._columns[owner.type].items():
            is_property = name in self._schema.objects[owner.type].properties
            found = self._values.cells(owner, name) if is_property else self._role(owner, name)
            cells |= {column + ending: cell for ending, cell in found.items()}
        return cells

    def _type(self, event: ObjectRecord) -> Cell:
        span = next((span for span in self._record.events() if span.index == event.event), None)
        return self._values.checked(Cell(event.type), [event.score], span)

    def _role(self, owner: ObjectRecord, link_type: str) -> Cells:
        roles = possible_roles(self._schema, link_type, owner.type)
        read_as = named_roles(self._schema, link_type, owner.type)[:1]
        fillers: dict[str, Cells] = {}
        for link in self._links[link_type, owner.id]:
            is_source = link.target == owner.id
            thing = self._objects[link.source if is_source else link.target]
            if (link_type, thing.type, is_source) in roles and (cells := self._thing(thing))[""].text:
                if [(link_type, thing.type, is_source)] != read_as:
                    self._values.lose("the class of a role's filler, where the schema leaves it open", link_type)
                name = self._values.checked(cells[""], self._scores(thing, link), self._mention(thing, link))
                fillers[thing.id] = cells | {"": name}
                self._written_links.add(id(link))
        blanks = (self._thing_cells(ObjectRecord(id="", type=role.type)) for role in roles)
        endings = dict.fromkeys(ending for cells in blanks for ending in cells)
        return {ending: self._paired(fillers, ending) for ending in endings}

    def _paired(self, fillers: Mapping[str, Cells], ending: str) -> Cell:
        """One column of a role, with a part for each filler. A filler's own list becomes one part."""
        cells, declared = [], set()
        for id, own in fillers.items():
            cell = own.get(ending, Cell())
            spec = self._schema.objects[self._objects[id].type].properties.get(ending[1:])
            declared |= set(map(name_key, spec.values if spec else ()))
            cells.append(cell._replace(text=quote(cell.text)) if spec and spec.many and len(fillers) > 1 else cell)
        return joined(cells, gap=next((gap for gap in _GAPS if gap not in declared), _GAPS[0]))

    def _thing(self, thing: ObjectRecord) -> Cells:
        if thing.id not in self._things:
            self._things[thing.id] = self._thing_cells(thing)
        return self._things[thing.id]

    def _thing_cells(self, thing: ObjectRecord) -> Cells:
        spec = self._schema.objects[thing.type]
        name = name_property(spec)
        names = self._record.values_of(self._name(thing))
        if names[1:]:
            self._values.lose("the further names of a role's filler", thing.type)
        if not names and thing.mentions:  # a person would rather see its first mention than nothing
            self._values.lose("that a role's filler has no name, so its first mention stands for one", thing.type)
            names = self._record.values_of(Property(mention=thing.mentions[0]))
        if any(entry.aliases for entry in self._name(thing).entries):
            self._values.lose("aliases", f"{thing.type}.{name}")
        cells = {"": text_cell(names[0]) if names else Cell()}
        for other in (other for other in spec.properties if other != name):
            cells |= {f".{other}{end}": cell for end, cell in self._values.cells(thing, other, is_role=True).items()}
        return cells

    def _name(self, thing: ObjectRecord) -> Property:
        return (thing.properties or {}).get(name_property(self._schema.objects[thing.type]) or "") or Property()

    def _scores(self, thing: ObjectRecord, link: LinkRecord) -> list[float | None]:
        return [link.score, thing.score, *(entry.score for entry in self._name(thing).entries[:1])]

    def _mention(self, thing: ObjectRecord, link: LinkRecord) -> Mention | None:
        """The mention that shows the filler in this role, or else the one that its name was copied from."""
        own = thing.mentions or []
        named = [entry.mention for entry in self._name(thing).entries if entry.mention is not None]
        indices = [*(index for index in link.evidence or () if index in own), *named, *own]
        return (self._record.mentions or [])[indices[0]] if indices else None

    def _name_losses(self, owners: Sequence[ObjectRecord]) -> None:
        record, lose = self._record, self._values.lose
        if record.objects is None:
            lose("that a text is unlabelled, since an empty row says that it has nothing")
        things = [self._objects[id] for id, cells in self._things.items() if cells[""].text]
        written = {obj.id for obj in (*owners, *things)}
        for obj in record.objects or ():
            if obj.id not in written:
                lose("objects that fill no role of an event or a document", obj.type)
                continue
            for name in (obj.properties or {}).keys() - self._schema.objects[obj.type].properties.keys():
                lose("properties that the schema lacks", f"{obj.type}.{name}")
            for name, prop in (obj.properties or {}).items():
                if not prop.history:
                    continue
                lose("histories, so a property that changes has only its value at the end", f"{obj.type}.{name}")
                if prop.history[-1].until is None and not prop.entries:
                    lose("values that are unnamed, since an empty cell says that there is none", f"{obj.type}.{name}")
            if record.kb_id_of(obj):
                lose("the ids of known things", obj.type)
        for link in record.links or ():
            if link.until is not None:
                lose("links that have ended", link.type)
            elif id(link) not in self._written_links:
                lose("links that are no role of an event or a document", link.type)
        names = Counter((thing.type, value_key(self._things[thing.id][""].text)) for thing in things)
        for (type, _), count in names.items():
            if count > 1:
                lose("that objects with one name are different, unless their other values differ", type)
