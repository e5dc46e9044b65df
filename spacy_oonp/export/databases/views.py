"""A view for each class, and a second for the roles of each event class.

The table oonp_views says which views are ours and what their columns hold. Columns are only ever added, at the end, so
what users build on a view outlives later exports. A view is replaced only if it still has the query that its stored
columns give. Otherwise the user has redefined it, so do not reword the queries without a migration.
"""

import json
import re
import warnings
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...errors import OonpWarning
from ...ontology.schema.specs import MAX_ENTRIES
from .classes import Classes, Members
from .connection import Database

_OWN_COLUMNS = ["id", "document_id", "label", "score", "kb_id"]
_MAX_NAME_BYTES = 50  # PostgreSQL cuts names at 63, and suffixes need room
_HOLDING_ROLE = (
    "links AS l JOIN objects AS f ON f.id = CASE WHEN l.source_id = o.id THEN l.target_id ELSE l.source_id END "
    "WHERE (l.source_id = o.id OR l.target_id = o.id) AND (l.source_id = o.id OR f.event IS NULL) AND l.until IS NULL"
)


class Column(NamedTuple):
    name: str
    member: str  # a property, a type of link or a column of `objects`
    part: str  # for these three in turn: the column of `properties` that it shows, "role" or "object"
    is_joined: bool = False  # whether the property holds many values. It stays so, since stored documents have them.


def update_views(db: Database, classes: Classes, *, had_rows: bool) -> None:
    layouts = {type: json.loads(layout) for type, layout in db.execute("SELECT class, layout FROM oonp_views")}
    taken = db.names()
    types = list(dict.fromkeys([*layouts, *classes.members]))
    if len(types) > MAX_ENTRIES:
        _warn(f"Only {MAX_ENTRIES:,} of the {len(types):,} classes get a view. The tables hold the rest.")
    for type in types[:MAX_ENTRIES]:
        if type not in layouts:
            layouts[type] = {"views": {}, "columns": []}
            db.insert("oonp_views", [{"class": type, "layout": json.dumps(layouts[type])}])
        members, views = classes.members[type], layouts[type]["views"]
        old = [Column(*column) for column in layouts[type]["columns"]]
        columns = _with_lists_joined(_columns(type, old, members), members)
        builders = {"": _class_query}
        if members.is_event or "_roles" in views:
            builders["_roles"] = _roles_query
        for suffix, build in builders.items():
            query, old_query = build(db, type, columns), build(db, type, old)
            is_there = taken.get(views.get(suffix, "").lower(), False)  # False too if a table has taken its name
            if is_there and query == old_query:
                continue
            if not is_there or not db.is_defined_as(views[suffix], old_query):
                views[suffix] = _view_name(type, suffix, taken)
                taken[views[suffix].lower()] = True
            db.put_view(views[suffix], query, only_grows=bool(suffix) or _keeps_types(old, columns))
        layout = json.dumps({"views": views, "columns": columns})
        db.execute("UPDATE oonp_views SET layout = ? WHERE class = ?", [layout, type])
        if had_rows:
            _report_empty_cells(db, type, set(columns) - set(old))


def _columns(type: str, old: list[Column], members: Members) -> list[Column]:
    columns = list(old)
    places = {(column.member, column.part): i for i, column in enumerate(columns)}
    names = {*_OWN_COLUMNS, *(column.name.lower() for column in columns)}
    for member, part, suffix in _wanted(members, places):
        if (member, part) in places:
            continue
        if len(columns) > MAX_ENTRIES and part != "object":
            _warn(f"The view of {type[:60]!r} shows only {MAX_ENTRIES:,} columns. The tables hold the rest.")
            break
        name = _free_name(_shorten(member), suffix, names)
        if not suffix and part in ("number", "date") and (member, "value") in places:
            # The property was text until now. Its name passes to the typed column, and the text moves to the end.
            place = places[member, "value"]
            columns[place], places[member, part] = columns[place]._replace(part=part), place
            name, part = _free_name(_shorten(member), "_text", names), "value"
        places[member, part] = len(columns)
        columns.append(Column(name, member, part))
        names.add(name.lower())
    return columns


def _with_lists_joined(columns: list[Column], members: Members) -> list[Column]:
    many = members.many | {column.member for column in columns if column.is_joined}
    return [
        column._replace(is_joined=column.member in many and column.part not in ("role", "object")) for column in columns
    ]


def _keeps_types(old: list[Column], new: list[Column]) -> bool:
    """Whether each column still shows the same part, in the same type. Numbers become text when they are joined."""
    return all(a == b or (a.part == b.part != "number") for a, b in zip(old, new))


def _wanted(members: Members, present: Collection[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    """The member and part of each column, and the suffix of its name. A property's first column has no suffix."""
    yield "kb_score", "object", ""  # It is not among _OWN_COLUMNS, since views of version 2 must gain it at their end.
    for member, parts in members.properties.items():
        typed = [part for part in ("number", "date") if (member, part) in present]
        typed += [part for part in ("number", "date") if part in parts and part not in typed]
        for i, part in enumerate([*typed, "value", *({"unit"} & parts)]):
            yield member, part, "" if not i else "_text" if part == "value" else f"_{part}"
    yield from ((role, "role", "") for role in members.roles)


def _class_query(db: Database, type: str, columns: list[Column]) -> str:
    cells = [f"o.{column}" for column in _OWN_COLUMNS]
    for name, member, part, is_joined in columns:
        if part == "object":
            cell = f"o.{member}"
        elif part == "role":
            labels = f"SELECT f.label FROM {_HOLDING_ROLE} AND l.type = {db.literal(member)} ORDER BY f.label"
            cell = f"SELECT {db.join_texts('label', '; ')} FROM ({labels}) AS fillers"
        elif is_joined:  # The ids differ only in their last number, so this is the order of the record.
            texts = f"SELECT CAST(p.{part} AS TEXT) AS entry FROM {_rows_of(db, member)} ORDER BY length(p.id), p.id"
            cell = f"SELECT {db.join_texts('entry', '; ')} FROM ({texts}) AS entries"
        else:
            cell = f"SELECT p.{part} FROM {_rows_of(db, member)}"
        cells.append(f"({cell}) AS {db.quote(name)}")
    return f"SELECT {', '.join(cells)} FROM objects AS o WHERE o.type = {db.literal(type)}"


def _rows_of(db: Database, member: str) -> str:
    return f"properties AS p WHERE p.object_id = o.id AND p.name = {db.literal(member)}"


def _roles_query(db: Database, type: str, columns: list[Column]) -> str:
    cells = "o.id AS event_id, o.document_id, l.type AS role, f.id AS object_id, f.type, f.label, f.kb_id, l.score"
    cells += "".join(f", f.{column.member}" for column in columns if column.part == "object")
    return " UNION ALL ".join(
        f"SELECT {cells} FROM objects AS o JOIN links AS l ON l.{near} = o.id JOIN objects AS f ON f.id = l.{far} "
        f"WHERE o.type = {db.literal(type)} AND l.until IS NULL{condition}"
        for near, far, condition in [("source_id", "target_id", ""), ("target_id", "source_id", " AND f.event IS NULL")]
    )


def _view_name(type: str, suffix: str, taken: Collection[str]) -> str:
    name = _shorten(type)
    if (name + suffix).lower() not in taken and not re.match("(?i)sqlite_|pg_|oonp_", name):
        return name + suffix
    other = _free_name(_shorten(f"class_{name}"), suffix, taken)
    _warn(f"The name {name + suffix!r} is taken in the database, so that view is called {other!r}.")
    return other


def _shorten(name: str) -> str:
    return re.sub("[\0-\x1f]", "_", name).encode()[:_MAX_NAME_BYTES].decode(errors="ignore") or "_"


def _free_name(stem: str, suffix: str, taken: Collection[str]) -> str:
    name, number = stem + suffix, 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}{suffix}_{number}"
    return name


def _report_empty_cells(db: Database, type: str, added: set[Column]) -> None:
    """When a column becomes typed, rows of earlier exports have no value in it, and a sum would miss them."""
    for _, member, part, _ in sorted(added):
        if part in ("number", "date"):
            ((count,),) = db.execute(
                "SELECT count(*) FROM properties AS p JOIN objects AS o ON o.id = p.object_id "
                f"WHERE o.type = ? AND p.name = ? AND p.value IS NOT NULL AND p.{part} IS NULL",
                [type, member],
            )
            if count:
                remedy = "If they are from an earlier export, export those documents again with --schema."
                _warn(f"In {db.name}, {count:,} values of {type}.{member} have no {part}. {remedy}")


def _warn(message: str) -> None:
    warnings.warn(message, OonpWarning, stacklevel=1)
