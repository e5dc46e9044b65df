"""What a weak record leaves unsaid: which objects are events, which property is a name, and where its values stand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..ontology.records import ObjectRecord, Record
from ..ontology.schema import PropertySpec, Schema
from ..text.search import Place
from ..validation import find_name
from ..values.search import ValueSearch
from .matching import has_only_values

ValuePlaces = dict[tuple[str, str, str], list[Place]]  # by object id, property name and value


class Outline:
    """The part of a schema that is needed to show weak objects and to explain their errors.

    For a class that no schema declares, it is inferred: from the annotated or predicted objects of that class if the
    records have any, and otherwise from the weak objects themselves.
    """

    def __init__(self, records: Iterable[Record], schema: Schema | None = None) -> None:
        self.schema = schema
        self._classes = schema.objects if schema else {}
        self._documents = {name for name, spec in self._classes.items() if spec.document}
        self._is_event: dict[str, bool] = {}
        self._is_copied: dict[tuple[str, str], bool] = {}
        self._filled: dict[str, set[str]] = defaultdict(set)  # by class, the properties that have a value somewhere
        sources: set[str] = set()
        targets: set[str] = set()
        for record in records:
            classes = {obj.id: obj.type for obj in record.objects or ()}
            sources.update(classes[link.source] for link in record.links or ())
            targets.update(classes[link.target] for link in record.links or ())
            for obj in record.objects or ():
                self._observe(record, obj)
        self._only_targets = targets - sources

    def _observe(self, record: Record, obj: ObjectRecord) -> None:
        filled = {name: prop for name, prop in (obj.properties or {}).items() if any(record.values_of(prop))}
        self._filled[obj.type].update(filled)
        if obj.document:
            self._documents.add(obj.type)
        if not has_only_values(record, obj):
            self._is_event[obj.type] = obj.event is not None
            for name, prop in filled.items():
                is_copied = any(entry.mention is not None for entry in prop.entries)
                self._is_copied[obj.type, name] = self._is_copied.get((obj.type, name)) or is_copied

    def is_document(self, obj: ObjectRecord) -> bool:
        return obj.type in self._documents

    def is_event(self, obj: ObjectRecord) -> bool:
        """Where nothing else tells, an event is what has no values, or has no name and is only ever linked to."""
        if not obj.is_weak or self.is_document(obj):
            return obj.event is not None
        if spec := self._classes.get(obj.type):
            return spec.event
        if obj.type in self._is_event:
            return self._is_event[obj.type]
        filled = self._filled[obj.type]
        return not filled or (obj.type in self._only_targets and not find_name("name", filled))

    def is_category(self, obj: ObjectRecord, name: str) -> bool:
        """Whether the property's value is chosen from a list, so that the text need not contain it."""
        if (spec := self._classes.get(obj.type)) and name in spec.properties:
            return spec.properties[name].type == "category"
        return name != "name" and not self._is_copied.get((obj.type, name), True)

    def naming_property(self, obj: ObjectRecord) -> str | None:
        """The property whose value is a mention of the weak object itself. An event or a document has none."""
        if self.is_event(obj) or self.is_document(obj):
            return None
        names = [
            name for name, prop in (obj.properties or {}).items() if prop.entries and not self.is_category(obj, name)
        ]
        if spec := self._classes.get(obj.type):
            names = [name for name, prop in spec.properties.items() if name in names and not prop.labels]
        return find_name("name", names) or next(iter(names), None)

    def span_labels(self, obj: ObjectRecord, name: str) -> list[str]:
        """The labels of the spans that the property is copied from. Without a schema, none is known."""
        spec = self._classes.get(obj.type)
        return (spec.properties[name].labels or spec.mentions) if spec and name in spec.properties else []

    def place_each_value(self, record: Record, *, history: bool = False) -> ValuePlaces:
        """Where each value of the record's weak objects stands. A value that the text lacks has an empty list."""
        objects = {obj.id: obj for obj in record.objects or ()}
        found = {
            (id, name, value): places
            for (id, name, value), places in find_values(record, self.schema, history=history).items()
            if has_only_values(record, objects[id]) and not self.is_category(objects[id], name)
        }
        return _outermost(found)

    def place_values(self, record: Record) -> dict[tuple[str, str], list[Place]]:
        """The same by object id and property name, with the places of a property's many values together."""
        found = defaultdict(set)
        for (id, name, _), places in self.place_each_value(record).items():
            found[id, name].update(places)
        return {key: sorted(places) for key, places in found.items()}


def lacks_places(record: Record) -> bool:
    """Whether some object is known only by its values, be it the document's or another."""
    return any(has_only_values(record, obj) for obj in record.objects or ())


def spec_of(schema: Schema | None, obj: ObjectRecord, name: str) -> PropertySpec | None:
    return schema.objects[obj.type].properties.get(name) if schema and obj.type in schema.objects else None


def unplaced_values(record: Record, *, history: bool = False) -> Iterator[tuple[ObjectRecord, str, list[str]]]:
    """Each value that points at no mention: its object, its property, and the value followed by its aliases."""
    for obj in record.objects or ():
        for name, prop in (obj.properties or {}).items():
            entries = prop.all_values if history else prop.entries
            yield from ((obj, name, entry.spellings) for entry in entries if entry.mention is None)


def find_values(record: Record, schema: Schema | None = None, *, history: bool = False) -> ValuePlaces:
    """Every place in the text of each value that points at no mention, and of its aliases.

    With `history`, the values that held earlier in the text are looked for too.
    """
    if not (values := list(unplaced_values(record, history=history))):
        return {}
    search = ValueSearch(record.text, schema or Schema(objects={}), meta=record.meta)
    found = {}
    for obj, name, spellings in values:
        spec = spec_of(schema, obj, name) or PropertySpec(type="text")
        found[obj.id, name, spellings[0]] = sorted({place for one in spellings for place in search.find(one, spec)})
    return found


def _outermost(found: ValuePlaces) -> ValuePlaces:
    """Leave out "Lee" where it is part of the value "Ann Lee", unless it stands nowhere else."""
    inner, reach = set(), 0
    for start, end in sorted(set().union(*found.values()), key=lambda place: (place[0], -place[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return {key: [place for place in places if place not in inner] or places for key, places in found.items()}
