"""Which column of a table holds what, under a schema. Reading a sheet and writing one both follow this."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ...ontology.schema import ClassSpec, PropertySpec, Schema
from ...text.keys import name_key
from ...validation import find_name

NAME = "name"
CURRENCY = ".currency"  # after the name of a column of amounts


class Role(NamedTuple):
    link: str
    type: str  # the class of its fillers
    is_source: bool  # whether the link runs from them to the event or document


def has_rows(spec: ClassSpec) -> bool:
    """Whether its objects are what a row stands for. Others fill roles."""
    return spec.event or spec.document


def name_property(spec: ClassSpec) -> str | None:
    """The property that a role's own column fills: one that is copied from the object's own mentions."""
    own = [
        name
        for name, prop in spec.properties.items()
        if prop.type == "text" and (not prop.labels or any(find_name(label, spec.mentions) for label in prop.labels))
    ]
    own.sort(key=lambda name: (bool(spec.properties[name].labels), name_key(name) != NAME))
    return own[0] if own and not has_rows(spec) else None


def possible_roles(schema: Schema, link: str, owner: str) -> list[Role]:
    """The ways in which a link joins the class `owner` to a class that has no rows."""
    spec = schema.links[link]
    roles = [Role(link, type, True) for type in spec.source if owner in spec.target]
    roles += [Role(link, type, False) for type in spec.target if owner in spec.source]
    return [role for role in roles if not has_rows(schema.objects[role.type])]


def named_roles(schema: Schema, link: str, owner: str) -> list[Role]:
    """Those whose class has a property for the cell's value. A cell is read as the first."""
    return [role for role in possible_roles(schema, link, owner) if name_property(schema.objects[role.type])]


def class_columns(schema: Schema) -> dict[str, dict[str, str]]:
    """For each class that has rows, the column of each of its properties and roles.

    A document's fields share their row with an event. So where another class has the same name, a field's column is
    called Class.field.
    """
    names = {
        type: [*spec.properties, *(link for link in schema.links if possible_roles(schema, link, type))]
        for type, spec in schema.objects.items()
        if has_rows(spec)
    }
    uses = Counter(key for own in names.values() for key in set(map(name_key, own)))
    return {
        type: {
            name: f"{type}.{name}" if schema.objects[type].document and uses[name_key(name)] > 1 else name
            for name in own
        }
        for type, own in names.items()
    }


def column_specs(schema: Schema) -> dict[str, list[PropertySpec]]:
    """The properties that a column can hold, by the key of its name. A role's own column has none."""
    specs = defaultdict(list)
    for type, columns in class_columns(schema).items():
        for name, column in columns.items():
            if own := schema.objects[type].properties.get(name):
                specs[name_key(column)].append(own)
                continue
            for role in possible_roles(schema, name, type):
                for prop, spec in schema.objects[role.type].properties.items():
                    specs[name_key(f"{column}.{prop}")].append(spec)
    return dict(specs)
