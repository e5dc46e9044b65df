"""What a weak record leaves unsaid: which objects are events, which property is a name, and where its values stand."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..ontology.records import ObjectRecord, Record
from ..ontology.schema import Schema
from ..text.search import Place, TextSearch
from ..validation import find_name

ValuePlaces = dict[tuple[str, str], list[Place]]  # by object id and property name


class Outline:
    """The part of a schema that is needed to show weak objects and to explain their errors.

    For a class that no schema declares, it is inferred: from the annotated or predicted objects of that class if the
    records have any, and otherwise from the weak objects themselves.
    """

    def __init__(self, records: Iterable[Record], schema: Schema | None = None) -> None:
        self._classes = schema.objects if schema else {}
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
                self._observe(obj)
        self._only_targets = targets - sources

    def _observe(self, obj: ObjectRecord) -> None:
        filled = {name: prop for name, prop in (obj.properties or {}).items() if prop.value or prop.mention is not None}
        self._filled[obj.type].update(filled)
        if not obj.is_weak:
            self._is_event[obj.type] = obj.event is not None
            for name, prop in filled.items():
                self._is_copied[obj.type, name] = self._is_copied.get((obj.type, name)) or prop.mention is not None

    def is_event(self, obj: ObjectRecord) -> bool:
        """Where nothing else tells, an event is what has no values, or has no name and is only ever linked to."""
        if not obj.is_weak:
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
        """The property whose value is a mention of the weak object itself. An event has none."""
        if self.is_event(obj):
            return None
        names = [
            name for name, prop in (obj.properties or {}).items() if prop.value and not self.is_category(obj, name)
        ]
        if spec := self._classes.get(obj.type):
            names = [name for name, prop in spec.properties.items() if name in names and not prop.labels]
        return find_name("name", names) or next(iter(names), None)

    def span_labels(self, obj: ObjectRecord, name: str) -> list[str]:
        """The labels of the spans that the property is copied from. Without a schema, none is known."""
        spec = self._classes.get(obj.type)
        return (spec.properties[name].labels or spec.mentions) if spec and name in spec.properties else []

    def place_values(self, record: Record) -> ValuePlaces:
        """Where each value of the record's weak objects stands. A value that the text lacks has an empty list."""
        objects = {obj.id: obj for obj in record.objects or ()}
        found = {
            (id, name): places
            for (id, name), places in find_values(record).items()
            if objects[id].is_weak and not self.is_category(objects[id], name)
        }
        return _outermost(found)


def find_values(record: Record) -> ValuePlaces:
    """Every place in the text of each value that points at no mention, and of its aliases."""
    spellings = {
        (obj.id, name): prop.spellings
        for obj in record.objects or ()
        for name, prop in (obj.properties or {}).items()
        if prop.value is not None and prop.mention is None
    }
    if not spellings:
        return {}
    search = TextSearch(record.text)
    places = {value: search.find(value) for value in set().union(*spellings.values())}
    return {key: sorted({place for value in values for place in places[value]}) for key, values in spellings.items()}


def _outermost(found: Mapping[tuple[str, str], list[Place]]) -> ValuePlaces:
    """Leave out "Lee" where it is part of the value "Ann Lee", unless it stands nowhere else."""
    inner, reach = set(), 0
    for start, end in sorted(set().union(*found.values()), key=lambda place: (place[0], -place[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return {key: [place for place in places if place not in inner] or places for key, places in found.items()}
