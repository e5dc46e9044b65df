"""Objects as the nodes of a graph, with their properties as attributes."""

import json
import re

from ..ontology.records.versions import PARSED_KEYS
from .tables import COLUMNS, Row, Tables, is_one_of_many

_DOT_BEFORE_PART = re.compile(rf"\.(?=(({'|'.join(PARSED_KEYS)})s?|history)$)")
_ENTRY_KEYS = ("since", "until", "score", *PARSED_KEYS, "sentence")


def flat_objects(tables: Tables) -> list[Row]:
    """The objects, each with its property values as further columns.

    What `price` parses to is in `price.number`, `price.unit` and `price.date`. A property with many values is a list,
    and so are `price.numbers`, `price.units` and `price.dates`. Their names differ because a column has one type.
    """
    rows = {row["id"]: dict(row) for row in tables["objects"]}
    values: dict[tuple[str, str], list[Row]] = {}
    for prop in tables["properties"]:
        values.setdefault((prop["object_id"], _column_name(prop["name"])), []).append(prop)
    for (id, name), own in values.items():
        parts = [part for part in PARSED_KEYS if any(prop[part] is not None for prop in own)]
        if is_one_of_many(own[0]):
            rows[id][name] = [prop["value"] for prop in own]
            rows[id] |= {f"{name}.{part}s": [prop[part] for prop in own] for part in parts}
        else:
            rows[id][name] = own[0]["value"]
            rows[id] |= {f"{name}.{part}": own[0][part] for part in parts}
    return list(rows.values())


def history_attributes(tables: Tables) -> dict[str, Row]:
    """By object id, the attributes such as `price.history`. Each is a list of entries, and each entry has a `value`."""
    found: dict[str, Row] = {}
    for row in tables["property_history"]:
        entry = {"value": row["value"]} | {key: row[key] for key in _ENTRY_KEYS if row[key] is not None}
        found.setdefault(row["object_id"], {}).setdefault(f"{_column_name(row['name'])}.history", []).append(entry)
    return found


def with_lists_as_json(row: Row) -> Row:
    """For formats whose attributes are single values. Unlike a separator, JSON keeps any text whole."""
    return row | {key: json.dumps(value, ensure_ascii=False) for key, value in row.items() if isinstance(value, list)}


def _column_name(name: str) -> str:
    if name in COLUMNS["objects"] or name.startswith("property_") or not name:
        name = f"property_{name}"
    return _DOT_BEFORE_PART.sub("%2E", name)
