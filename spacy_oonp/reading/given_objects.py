"""The things that a user lists for the reader to follow."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import RecordError
from ..ontology.records import Record
from ..text.names import NameSearch
from ..validation import find_name, unknown
from .action_space import ActionSpace
from .kinds import is_pronoun


class GivenObject(NamedTuple):
    id: str
    type_id: int
    values: dict[str, list[str]]  # of its unchanging properties
    names: list[str]  # what its mentions may say
    categories: list[str]  # each as `ActionSpace.category_name` has it


def with_given_objects(record: Record) -> Record:
    """A given object may have no mention. If a training record is annotated, that does not make it weak."""
    objects = record.objects or []
    is_annotated = any(obj.mentions for obj in objects) or all(obj.mentions == [] for obj in objects if obj.is_weak)
    if record.mentions is None or not is_annotated:
        return record
    objects = [obj.model_copy(update={"given": True}) if obj.is_weak else obj for obj in objects]
    return record.model_copy(update={"objects": objects})


def list_objects(record: Record) -> list[dict[str, Any]]:
    """The record's objects, without their histories or anything that points into the text."""
    return [
        {
            "id": obj.id,
            "type": obj.type,
            "properties": {
                name: [[record.value_of(entry), *(entry.aliases or ())] for entry in prop.entries]
                for name, prop in (obj.properties or {}).items()
                if prop.history is None
            },
        }
        for obj in record.objects or ()
    ]


def read_given(listed: Iterable[Mapping[str, Any]], action_space: ActionSpace) -> list[GivenObject]:
    """From what `list_objects` gave. Events are left out, since nothing but its place in the text tells one apart."""
    found: list[GivenObject] = []
    for obj in listed:
        type_id = action_space.classes.index(_spelled("class", obj["type"], action_space.classes, obj["id"]))
        specs = action_space.specs[type_id].properties
        own_texts = [name for name, spec in specs.items() if not (spec.values or spec.labels or spec.changes)]
        naming = find_name("name", own_texts) or next(iter(own_texts), None)
        given = GivenObject(obj["id"], type_id, {}, [], [])
        for name, entries in obj["properties"].items():
            spec = specs[name := _spelled("property", name, specs, given.id)]
            if spec.changes:
                continue
            if len(entries) > 1 and not spec.many:
                raise RecordError(f"The given object {given.id!r} has {len(entries)} values for {name!r}. Keep one.")
            values = [value for value, *_ in entries]
            given.values[name] = (
                [_spelled("value", v, spec.values, given.id) for v in values] if spec.values else values
            )
            if spec.values:
                given.categories.extend(action_space.category_name(type_id, name, v) for v in given.values[name])
            elif name == naming:
                given.names.extend(spelling for spellings in entries for spelling in spellings)
        if type_id in action_space.document_classes and any(other.type_id == type_id for other in found):
            raise RecordError(f"{obj['type']} is a document class, and two of its objects are given. Keep one.")
        if type_id not in action_space.event_classes:
            found.append(given)
    return found


def _spelled(what: str, name: str, names: Iterable[str], id: str) -> str:
    if (found := find_name(name, names := list(names))) is None:
        raise RecordError(f"The given object {id!r}: {unknown(what, name, names)}")
    return found


def find_names(
    objects: Sequence[GivenObject], text: str, pronouns: Collection[str]
) -> dict[tuple[int, int], list[GivenObject]]:
    """Each place where a given name stands, with the objects that have it. One inside a longer name does not count."""
    search = NameSearch(text)
    claims: dict[tuple[int, int], dict[str, GivenObject]] = defaultdict(dict)
    for obj in objects:
        for place in (place for name in obj.names if not is_pronoun(name, pronouns) for place in search.find(name)):
            claims[place][obj.id] = obj
    found, reach = {}, 0
    for start, end in sorted(claims, key=lambda place: (place[0], -place[1])):
        if end > reach:
            found[start, end], reach = list(claims[start, end].values()), end
    return found


def find_given_values(objects: Sequence[GivenObject], text: str) -> dict[str, list[int]]:
    """By each object's id, the offsets at which the text says one of its values, other than its name."""
    search = NameSearch(text)
    values = {obj.id: {value for own in obj.values.values() for value in own}.difference(obj.names) for obj in objects}
    starts = {value: [start for start, _ in search.find(value)] for value in set().union(*values.values())}
    return {id: [start for value in own for start in starts[value]] for id, own in values.items()}
