"""What the columns of a table of events mean where no schema says so."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

from ...ontology.schema import Schema
from ...text.keys import name_key, value_key
from ...text.search import TextSearch
from ..annotations.report import Report
from .layout import NAME
from .rows import TableDocument, type_name

UNTYPED = "Event"
FEWEST_REMARKS = 3  # with fewer values, a real role may be missing from its texts by chance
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


def leave_out_remarks(documents: Sequence[TableDocument], report: Report) -> None:
    """Remove the columns, such as notes, that have no value in any text. Nothing could be learnt for them as roles."""
    counts: Counter[str] = Counter()
    found: set[str] = set()
    for document in documents:
        values = [
            (column, filler[0])
            for row in document.rows
            for column, fillers in row.cells.items()
            for filler in fillers
            if filler and column not in found
        ]
        if values:
            search = TextSearch(document.text)
            counts.update(column for column, _ in values)
            found.update(column for column, value in values if column not in found and search.find(value))
    if not found:  # then the fault lies with the texts, and `oonp check` says so
        return
    parts = property_columns(counts)
    kept = {*found, *parts, *(role for role, _ in parts.values())}
    remarks = [column for column, count in counts.items() if count >= FEWEST_REMARKS and column not in kept]
    for column in remarks:
        topic = "columns with no value in any text, taken for remarks and left out; a --schema can keep one as a role"
        report.guess(topic, column, f"{counts[column]:,} values")
    for document in documents:
        for row in document.rows:
            row.cells = {column: fillers for column, fillers in row.cells.items() if column not in remarks}


def schema_of_columns(documents: Sequence[TableDocument], report: Report) -> Schema:
    """Each type is an event class, and each role is a link to it from a class that has a name."""
    rows = [row for document in documents for row in document.rows if not row.is_empty]
    columns = dict.fromkeys(column for row in rows for column in row.cells)
    spellings = Counter(type_name(row.type) for row in rows if row.type) or Counter([UNTYPED])
    # The commonest spelling of a type names its class. In a tie, plain letters win over full-width or decomposed ones.
    ranked = sorted(spellings, key=lambda type: (-spellings[type], not unicodedata.is_normalized("NFKC", type)))
    types = {name_key(type): type for type in reversed(ranked)}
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
