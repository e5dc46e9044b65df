"""What the columns of a table mean where no schema says so."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from ...ontology.schema import Schema
from ...text.keys import name_key, value_key
from ..annotations.report import Report
from .rows import TableDocument, type_name

UNTYPED = "Event"
NAME = "name"
SHARED = 0.02  # two roles are one class if this share of the rarer one's values fill both in the same document


def split_column(column: str, columns: Sequence[str]) -> tuple[str, str] | None:
    """The role's column and the property of one such as "stolen.value"."""
    role, _, name = column.rpartition(".")
    owner = next((other for other in columns if name_key(other) == name_key(role)), None)
    return (owner, name.strip()) if owner and name.strip() else None


def schema_of_columns(documents: Sequence[TableDocument], report: Report) -> Schema:
    """Each type is an event class, and each role a link to it from a class with a name."""
    rows = [row for document in documents for row in document.rows]
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    spellings = Counter(type_name(row.type) for row in rows if row.type) or Counter([UNTYPED])
    types = {name_key(type): type for type, _ in reversed(spellings.most_common())}
    roles = [column for column in columns if not split_column(column, columns)]
    objects: dict[str, dict] = {type: {"event": True} for type in types.values()}
    links: dict[str, dict] = {}
    for group in _classes(documents, roles):
        name = "Or".join(role[0].upper() + role[1:] for role in group[:3])
        while name_key(name) in map(name_key, objects):
            name += "Role"
        if len(group) > 1:
            report.choose("roles that share values, and so a class", name, ", ".join(group))
        parts = filter(None, (split_column(column, columns) for column in columns))
        properties = [NAME, *(prop for role, prop in parts if role in group)]
        unique = {name_key(prop): prop for prop in reversed(properties)}
        kept = [prop for prop in dict.fromkeys(properties) if prop in unique.values()]
        objects[name] = {"mentions": [name], "properties": {prop: {"type": "text"} for prop in kept}}
        links |= {role: {"source": [name], "target": list(types.values())} for role in group}
    return Schema.from_dict({"objects": objects, "links": links})


def _classes(documents: Sequence[TableDocument], roles: list[str]) -> list[list[str]]:
    values: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for document in documents:
        for column, fillers in (item for row in document.rows for item in row.cells.items()):
            values[column].update((document.id, value_key(filler[0])) for filler in fillers)
    groups = {role: [role] for role in roles}
    for a, b in combinations(roles, 2):
        shared = len(values[a] & values[b])
        if shared and shared >= SHARED * min(len(values[a]), len(values[b])):
            joined = [role for role in roles if role in groups[a] or role in groups[b]]
            groups |= dict.fromkeys(joined, joined)
    return [group for role, group in groups.items() if group[0] == role]
