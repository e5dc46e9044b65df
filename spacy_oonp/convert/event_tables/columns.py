"""What the columns of a table mean where no schema says so."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

from ...ontology.schema import Schema
from ...text.keys import name_key, value_key
from ..annotations.report import Report
from .rows import TableDocument, type_name

UNTYPED = "Event"
NAME = "name"
SHARED = 0.02  # two roles are one class if this share of the rarer one's values fill both in the same document


def property_columns(columns: Collection[str]) -> dict[str, tuple[str, str]]:
    """For each column such as "stolen.value", the column of its role and the name of its property."""
    by_key = {name_key(column): column for column in reversed(list(columns))}
    found = {}
    for column in columns:
        role, _, name = column.rpartition(".")
        if (owner := by_key.get(name_key(role))) and name.strip():
            found[column] = owner, name.strip()
    return found


def schema_of_columns(documents: Sequence[TableDocument], report: Report) -> Schema:
    """Each type is an event class, and each role is a link to it from a class that has a name."""
    rows = [row for document in documents for row in document.rows]
    columns = dict.fromkeys(column for row in rows for column in row.cells)
    spellings = Counter(type_name(row.type) for row in rows if row.type) or Counter([UNTYPED])
    types = {name_key(type): type for type, _ in reversed(spellings.most_common())}
    parts = property_columns(columns)
    objects: dict[str, dict] = {type: {"event": True} for type in types.values()}
    links: dict[str, dict] = {}
    taken = set(types)
    for group in _classes(documents, [column for column in columns if column not in parts]):
        name = "Or".join(role[0].upper() + role[1:] for role in group[:3])
        while name_key(name) in taken:
            name += "Role"
        taken.add(name_key(name))
        if len(group) > 1:
            report.choose("roles that share values, and so a class", name, ", ".join(group))
        properties: dict[str, str] = {}
        for prop in (NAME, *(prop for role, prop in parts.values() if role in group)):
            properties.setdefault(name_key(prop), prop)
        objects[name] = {"mentions": [name], "properties": {prop: {"type": "text"} for prop in properties.values()}}
        links |= {role: {"source": [name], "target": list(types.values())} for role in group}
    return Schema.from_dict({"objects": objects, "links": links})


def _classes(documents: Sequence[TableDocument], roles: list[str]) -> list[list[str]]:
    """The roles, in groups that are filled by the same kind of thing."""
    values: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for document in documents:
        for column, fillers in (item for row in document.rows for item in row.cells.items()):
            values[column].update((document.id, value_key(filler[0])) for filler in fillers if filler)
    groups = {role: [role] for role in roles}
    for a, b in combinations(roles, 2):
        shared = groups[a] is not groups[b] and len(values[a] & values[b])
        if shared and shared >= SHARED * min(len(values[a]), len(values[b])):
            members = {*groups[a], *groups[b]}
            joined = [role for role in roles if role in members]
            groups |= dict.fromkeys(joined, joined)
    return [group for role, group in groups.items() if group[0] == role]
