"""Check a record against a schema."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from ...errors import RecordError
from ...validation import find_name, unknown
from ..schema import ClassSpec, PropertySpec, Schema
from .properties import Property, Value
from .record import LinkRecord, ObjectRecord, Record


def conform(record: Record, schema: Schema, where: str | None = None) -> Record:
    """The record, with its names spelled as in the schema. Raises RecordError for the first violation."""
    for message in violations(record, schema):
        raise RecordError(f"{where or f'record {record.id!r}'}: {message}")
    return record


def respell(record: Record, schema: Schema) -> Record:
    """The record, with its names spelled as in the schema. What the schema forbids stays, to be scored as missed."""
    deque(violations(record, schema), maxlen=0)
    return record


def violations(record: Record, schema: Schema) -> Iterator[str]:
    """Everything in the record that the schema forbids. Other spellings of its names are put right."""
    labels = schema.span_labels(events=True)
    spelled = {label: find_name(label, labels) for label in {mention.label for mention in record.mentions or ()}}
    for mention in record.mentions or ():
        mention.label = spelled[mention.label] or mention.label
    for i, obj in enumerate(record.objects or ()):
        if (name := find_name(obj.type, schema.objects)) is None:
            yield f"objects[{i}].type: {unknown('class', obj.type, schema.objects)}"
            continue
        obj.type = name
        for key, message in _object_faults(record, obj, schema.objects[name]):
            yield f"objects[{i}].{key}: {message}"
    for name, count in Counter(obj.type for obj in record.objects or ()).items():
        if count > 1 and name in schema.objects and schema.objects[name].document:
            yield f"objects: {name} is a document class, and the record has {count} of them. Keep one."
    _respell_trace(record, schema)
    yield from _link_faults(record, schema)


def _respell_trace(record: Record, schema: Schema) -> None:
    """An action finds its entry of a history by the property's name, so both must be spelled alike."""
    specs = {obj.id: schema.objects.get(obj.type) for obj in record.objects or ()}
    for action in record.actions or ():
        if action.entry is not None and action.property and (spec := specs.get(action.object or "")):
            action.property = find_name(action.property, spec.properties) or action.property


def _object_faults(record: Record, obj: ObjectRecord, spec: ClassSpec) -> Iterator[tuple[str, str]]:
    mentions = record.mentions or []
    if spec.document and (obj.mentions or obj.event is not None):
        key = "mentions" if obj.mentions else "event"
        yield key, f"{obj.type} is a document class, whose object stands for the whole text. Remove '{key}'."
    elif obj.document and not spec.document:
        yield "document", f"{obj.type} is not a document class. Remove 'document', or declare it with document: true."
    elif spec.event and obj.mentions:
        yield "mentions", f"{obj.type} is an event class. Put the span in event_spans, and give its index as 'event'."
    elif obj.event is not None and not spec.event:
        yield "event", f"{obj.type} is not an event class. Remove 'event', or declare it with event: true."
    else:
        for label in dict.fromkeys(mentions[index].label for index in obj.mentions or ()):
            if not find_name(label, spec.mentions):
                yield "mentions", f"{obj.type} is not mentioned by {label!r}. Add that label to its 'mentions'."
    if obj.properties:
        names = [find_name(name, spec.properties) or name for name in obj.properties]
        for name in (name for name, count in Counter(names).items() if count > 1):
            yield f"properties.{name}", "it is given twice, in two spellings. Remove one."
        obj.properties = dict(zip(names, obj.properties.values()))
    for name, prop in (obj.properties or {}).items():
        key, declared = f"properties.{name}", spec.properties.get(name)
        if declared is None:
            yield key, unknown(f"{obj.type} property", name, spec.properties)
            continue
        if prop.history is not None and not declared.changes:
            yield f"{key}.history", f"{name} cannot change. Remove 'history', or declare it with changes: true."
        if declared.many:
            prop = (obj.properties or {})[name] = prop if prop.values is not None else Property(values=prop.entries)
        elif prop.values is not None and len(prop.values) <= 1:
            prop = (obj.properties or {})[name] = next(iter(prop.values), Property())
        elif prop.values is not None:
            yield key, f"it has {len(prop.values)} values. Keep one, or declare the property with many: true."
        yield from ((key, fault) for value in prop.all_values if (fault := _value_fault(record, obj, value, declared)))
    if spec.document and obj.is_unplaced and _says_where(record, obj, spec):
        obj.document = True
    elif spec.document and record.mentions is None and _texts(obj, spec):
        obj.document = None  # It has only values, so it is weak, and they must be looked for in the text.


def _value_fault(record: Record, obj: ObjectRecord, prop: Value, declared: PropertySpec) -> str | None:
    if declared.type == "category":
        value = record.value_of(prop)
        prop.value = value and (find_name(value, declared.values) or value)
        return None if prop.value in declared.values else unknown("value", prop.value or "", declared.values)
    if prop.mention is None:
        return None
    if declared.labels and not find_name(label := (record.mentions or [])[prop.mention].label, declared.labels):
        return f"mention {prop.mention} is labelled {label!r}. Add that label to the property's 'from'."
    if not declared.labels and prop.mention not in (obj.mentions or ()):
        return f"mention {prop.mention} is not one of the object's own. Add it, or give the property a 'from'."
    return None


def _texts(obj: ObjectRecord, spec: ClassSpec) -> list[Value]:
    """The values of the object's text properties."""
    names = {name for name, declared in spec.properties.items() if declared.type == "text"}
    return [value for name, prop in (obj.properties or {}).items() if name in names for value in prop.all_values]


def _says_where(record: Record, obj: ObjectRecord, spec: ClassSpec) -> bool:
    """Whether a document's object is annotated: each of its texts has a mention, and nothing else is weak."""
    return (
        record.mentions is not None
        and all(entry.mention is not None for entry in _texts(obj, spec))
        and not any(other.is_unplaced for other in record.objects or () if other is not obj)
    )


def _link_faults(record: Record, schema: Schema) -> Iterator[str]:
    classes = {obj.id: obj.type for obj in record.objects or ()}
    for i, link in enumerate(record.links or ()):
        if (name := find_name(link.type, schema.links)) is None:
            yield f"links[{i}].type: {unknown('link', link.type, schema.links)}"
            continue
        link.type, spec = name, schema.links[name]
        for end, found, allowed in (
            ("source", classes[link.source], spec.source),
            ("target", classes[link.target], spec.target),
        ):
            if found in schema.objects and found not in allowed:
                yield f"links[{i}].{end}: {name} takes {' or '.join(allowed)} here, not {found}. Correct either one."
        if link.until is not None and not spec.changes:
            yield f"links[{i}].until: {name} cannot end. Remove 'until', or declare it with changes: true."
    groups = defaultdict(list)
    for link in record.links or ():
        groups[link.type, link.source].append(link)
    for (name, source), links in groups.items():
        limit = schema.links[name].max_targets if name in schema.links else None
        if limit and len(links) > limit:
            count, offset = _most_targets(links)
            if count > limit:
                found = f"{source!r} has {count} {name} links" + (f" at offset {offset}" if offset else "")
                yield f"links: {found}, but max_targets is {limit}. Remove one, or raise it."


def _most_targets(links: list[LinkRecord]) -> tuple[int, int]:
    """The most targets that these links have at one time, and an offset at which they do."""
    changes = [(link.since or 0, 1, link.target) for link in links if link.until != (link.since or 0)]
    changes += [(link.until, -1, link.target) for link in links if link.until and link.until != link.since]
    holding: Counter[str] = Counter()
    most = (0, 0)
    for offset, step, target in sorted(changes):
        holding[target] += step
        if not holding[target]:
            del holding[target]
        if len(holding) > most[0]:
            most = (len(holding), offset)
    return most
