"""How many of the weak records' values can be found in their texts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..ontology.records import Record
from ..ontology.schema import Schema
from ..text.search import TextSearch


@dataclass
class Column:
    found: int = 0
    missing: list[str] = field(default_factory=list)  # each value, after the file and line of its record


def count_found(records: Mapping[str, Record], schema: Schema | None) -> dict[str, Column]:
    """The counts for each column, named as in a table of events.

    A participant's first text property is counted under its role, and any other under "role.property".
    """
    columns: dict[str, Column] = defaultdict(Column)
    for where, record in records.items():
        if not record.is_weak:
            continue
        search = TextSearch(record.text)
        roles: dict[str, dict[str, None]] = defaultdict(dict)
        for link in record.links or ():
            roles[link.source][link.type] = roles[link.target][link.type] = None
        for obj in (obj for obj in record.objects or () if obj.is_weak):
            spec = schema.objects.get(obj.type) if schema else None
            categories = {name for name, prop in spec.properties.items() if prop.values} if spec else ()
            texts = [(name, prop) for name, prop in (obj.properties or {}).items() if name not in categories]
            is_role = roles[obj.id] and not (spec and spec.event)
            for position, (name, prop) in enumerate(texts):
                if prop.value is None:
                    continue
                is_found = any(map(search.find, prop.spellings))
                for owner in roles[obj.id] if is_role else [obj.type]:
                    column = columns[owner if is_role and not position else f"{owner}.{name}"]
                    if is_found:
                        column.found += 1
                    else:
                        column.missing.append(f"{where}: {prop.value!r}")
    return dict(sorted(columns.items()))
