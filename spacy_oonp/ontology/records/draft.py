"""Draft the narrowest schema that some records fit."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ...errors import SchemaError
from ...text.keys import name_key
from ...text.search import TextSearch
from ..schema import Schema
from ..schema.specs import MAX_ENTRIES, MAX_NAME_LENGTH, MAX_NAMES
from .properties import Value
from .record import ObjectRecord, Record

MAX_CATEGORIES = 30  # values
FEW = 3  # up to this many values can be a category, even if they do not repeat
MISSING_SHARE = 0.1  # a property is text if no more than this share of its values are missing from the documents

_search = lru_cache(maxsize=1)(TextSearch)  # a record's text, once for all its values


class _Names:
    """Names seen so far. The spellings of one name count together, under the commonest."""

    def __init__(self) -> None:
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, name: str) -> str:
        """Count the name, and give the key that all its spellings share."""
        key = name_key(name)
        self._spellings[key][name.strip()] += 1
        return key

    def __getitem__(self, key: str) -> str:
        return self._spellings[key].most_common(1)[0][0]

    def to_list(self) -> list[str]:
        return [self[key] for key in sorted(self._spellings)]


@dataclass
class _PropertyUse:
    values: _Names = field(default_factory=_Names)
    labels: _Names = field(default_factory=_Names)  # of the spans that it is copied from
    points_at_mention: bool = False
    comes_from_elsewhere: bool = False
    is_name: bool = False
    is_many: bool = False
    changes: bool = False
    count: int = 0
    outside_text: int = 0  # of its values, how many are not in their texts
    is_annotated: bool = False  # some record that has it also has mentions

    @property
    def is_text(self) -> bool:
        """In weak records, even a text's values may be missing from the documents. A category has few, which repeat."""
        if self.points_at_mention or not self.outside_text:
            return True
        is_few = len(self.values.to_list()) <= min(MAX_CATEGORIES, max(self.count // 2, FEW))
        is_mostly_found = self.outside_text <= MISSING_SHARE * self.count
        return not self.is_annotated and (self.is_name or is_mostly_found or not is_few)


@dataclass
class _ClassUse:
    event_in: str | None = None  # the id of a record in which it is an event
    mentioned_in: str | None = None
    document_in: str | None = None
    labels: _Names = field(default_factory=_Names)
    names: _Names = field(default_factory=_Names)
    properties: dict[str, _PropertyUse] = field(default_factory=lambda: defaultdict(_PropertyUse))


@dataclass
class _LinkUse:
    sources: set[str] = field(default_factory=set)
    targets: set[str] = field(default_factory=set)
    changes: bool = False


def draft_schema(records: Iterable[Record]) -> Schema:
    """The classes, properties and links that the records use. Limits and rules are left for the user to add."""
    class_names, link_names = _Names(), _Names()
    classes: dict[str, _ClassUse] = defaultdict(_ClassUse)
    links: dict[str, _LinkUse] = defaultdict(_LinkUse)
    sizes: Counter[int] = Counter()  # how many records have each number of objects
    for record in records:
        if record.objects is None:
            for mention in record.mentions or ():
                class_names.add(mention.label)
        else:
            sizes[len(record.objects)] += 1
        keys = {obj.id: class_names.add(obj.type) for obj in record.objects or ()}
        for obj in record.objects or ():
            _observe_object(classes[keys[obj.id]], obj, record)
        for link in record.links or ():
            use = links[link_names.add(link.type)]
            use.sources.add(keys[link.source])
            use.targets.add(keys[link.target])
            use.changes |= link.since is not None or link.until is not None
    is_alone = len(classes) == 1 and sizes.keys() == {1} and sizes[1] > 1
    objects = {
        class_names[key]: _class_spec(class_names[key], use, is_alone=is_alone) for key, use in sorted(classes.items())
    }
    # Where no record has objects, each label is a class.
    objects = objects or {label: {"mentions": [label]} for label in class_names.to_list()}
    if not objects:
        raise SchemaError("The records have no objects or mentions to draft a schema from. Use annotated records.")
    link_specs = {
        link_names[key]: {
            "source": [class_names[end] for end in sorted(use.sources)],
            "target": [class_names[end] for end in sorted(use.targets)],
            "changes": use.changes,
        }
        for key, use in sorted(links.items())
    }
    _check_sizes(objects, link_specs)
    return Schema.from_dict({"objects": objects, "links": link_specs})


def drafting_fault(records: Iterable[Record]) -> str | None:
    """Why no schema can be drafted for the records, or None if one can."""
    try:
        draft_schema(records)
    except SchemaError as error:
        return str(error)
    return None


def _check_sizes(classes: dict[str, Any], links: dict[str, Any]) -> None:
    """Refuse more names than a schema holds, in terms of the data, since the user has written no schema yet."""
    join = "Label each span with its kind of thing, and join those of one thing by a relation, with convert --same-as"
    _check_names(classes, "classes", MAX_ENTRIES, f"Labels that are ids of clusters cause this. {join}")
    _check_names(links, "link types", MAX_ENTRIES, "Label each relation with its kind, and not with an id or free text")
    for name, spec in classes.items():
        properties = spec.get("properties", {})
        _check_names(spec.get("mentions", ()), f"labels of {name!r}", MAX_NAMES, f"Such labels are ids. {join}")
        _check_names(properties, f"properties of {name!r}", MAX_ENTRIES, "Name each by its kind, and not by its value")
        for key, prop in properties.items():
            remedy = "It is no category: point it at a mention, or move it to 'meta'"
            _check_names(prop.get("values", ()), f"values of {name}.{key}", MAX_NAMES, remedy)


def _check_names(names: Collection[str], what: str, limit: int, remedy: str) -> None:
    if len(names) > limit:
        examples = ", ".join(repr(name[:40]) for name in list(names)[:3])
        found = f"{len(names):,} {what}, such as {examples}"
        raise SchemaError(f"The records have {found}, and a schema holds {limit:,}. {remedy}.")
    if long := next((name for name in names if len(name) > MAX_NAME_LENGTH), None):
        raise SchemaError(f"One of the {what}, {long[:40]!r}..., has over {MAX_NAME_LENGTH:,} characters. Shorten it.")


def _observe_object(use: _ClassUse, obj: ObjectRecord, record: Record) -> None:
    mentions = record.mentions or []
    if obj.document:
        use.document_in = repr(record.id)
    if obj.event is not None:
        use.event_in = repr(record.id)
        for span in record.events():
            if span.index == obj.event and span.label:
                use.labels.add(span.label)
    for index in obj.mentions or ():
        use.mentioned_in = repr(record.id)
        use.labels.add(mentions[index].label)
    for name, prop in (obj.properties or {}).items():
        seen = use.properties[use.names.add(name)]
        seen.is_name = name == "name"
        seen.is_many |= prop.values is not None
        seen.changes |= prop.history is not None
        if seen.is_many and seen.changes:
            found = f"{obj.type}.{name} has both a list of values and a history, as record {record.id!r} shows"
            raise SchemaError(f"{found}. A property that changes holds one value at a time: give it only one of them.")
        for entry in prop.history or prop.entries:
            if value := record.value_of(entry):
                _observe_property(seen, entry, value, obj, record)


def _observe_property(use: _PropertyUse, prop: Value, value: str, obj: ObjectRecord, record: Record) -> None:
    mentions = record.mentions or []
    use.values.add(value)
    use.count += 1
    use.is_annotated |= record.mentions is not None
    if prop.mention is not None:
        use.points_at_mention = True
        sources = [prop.mention]
    else:
        sources = [i for i, mention in enumerate(mentions) if record.text[mention.start : mention.end] == value]
        has_only_values = obj.is_unplaced or (obj.document and record.mentions is None)
        is_in_text = has_only_values and any(map(_search(record.text).find, prop.spellings))
        # The name of a thing that is followed may have been given, in words that the text never uses.
        is_followed = obj.given or any(other.history is not None for other in (obj.properties or {}).values())
        use.outside_text += not sources and not is_in_text and not (use.is_name and is_followed)
    own = [index for index in sources if index in (obj.mentions or ())]
    for index in own or sources[:1]:
        use.labels.add(mentions[index].label)
    use.comes_from_elsewhere |= bool(sources) and not own and (not obj.is_unplaced or prop.mention is not None)


def _class_spec(name: str, use: _ClassUse, *, is_alone: bool) -> dict[str, Any]:
    """`is_alone` says that there are several records, and that each has one object of this class and no other."""
    kinds = {"is an event": use.event_in, "has mentions": use.mentioned_in, "is the document": use.document_in}
    found = [f"{kind} in record {where}" for kind, where in kinds.items() if where]
    if len(found) > 1:
        raise SchemaError(f"The class {name!r} {found[0]} and {found[1]}. It cannot be both: rename one of the two.")
    has_name = any(prop.is_name for prop in use.properties.values())
    if use.document_in or (is_alone and not found and use.properties and not has_name):
        fields = {use.names[key]: _field_spec(f"{name}.{use.names[key]}", prop) for key, prop in use.properties.items()}
        return {"document": True, "properties": fields}
    labels = use.labels.to_list()
    copied = [prop for prop in use.properties.values() if prop.is_text and prop.values.to_list()]
    # A weak object has no mentions. Its name, or else its first text, stands for them, and an event has no text.
    copied.sort(key=lambda prop: (not prop.is_name, prop.changes))
    is_event = bool(use.event_in) or not (labels or copied)
    if is_event:
        labels = [label for label in labels if name_key(label) != name_key(name)]
    elif not labels:
        labels = copied[0].labels.to_list() or [name]
    properties: dict[str, dict[str, Any]] = {}
    for key, prop in use.properties.items():
        sources = prop.labels.to_list()
        spec: dict[str, Any]
        if not prop.is_text or (is_event and not sources):
            spec = {"type": "category", "values": prop.values.to_list() or ["true"]}
        elif is_event or prop.comes_from_elsewhere or not set(sources) <= set(labels):
            spec = {"type": "text", "from": sources}
        elif not prop.is_annotated and not sources and copied and prop is not copied[0]:
            spec = {"type": "text", "from": [f"{name}.{use.names[key]}"]}
        else:
            spec = {"type": "text"}
        properties[use.names[key]] = spec | {"many": prop.is_many, "changes": prop.changes}
    return {"event": is_event, "mentions": labels, "properties": properties}


def _field_spec(label: str, use: _PropertyUse) -> dict[str, Any]:
    """A property of a document class. It is copied from spans with `label`, unless the records show other labels."""
    form = {"many": use.is_many, "changes": use.changes}
    if use.is_text:
        return {"type": "text", "from": use.labels.to_list() or [label]} | form
    return {"type": "category", "values": use.values.to_list()} | form
