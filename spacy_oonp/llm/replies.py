"""Make a weak record of a reply. Whatever is not in the text, or not in the schema, is dropped and counted."""

import json
from collections import Counter
from typing import Any

from ..errors import RecordError
from ..ontology.schema import Schema
from ..text.search import TextSearch
from ..validation import find_name
from .reply_json import Reply, ReplyObject, find_reply


def read_reply(content: str, text: str, schema: Schema, dropped: Counter[str]) -> dict[str, Any]:
    """The record's objects and links. Raises RecordError if the reply does not have the form that was asked for."""
    reply = find_reply(content)
    classes = [name for name, items in reply.objects.items() if items]
    if classes and not any(find_name(name, schema.objects) for name in classes):
        # An empty record would teach that the text holds nothing, which the model did not say.
        raise RecordError("the reply uses none of the schema's classes. Try again, or use another model.")
    search = TextSearch(text)
    objects: list[dict[str, Any]] = []
    named: dict[str | None, list[dict[str, Any]]] = {}  # by the model's ids, which may repeat in each class
    for written, items in reply.objects.items():
        for item in items:
            if (type := find_name(written, schema.objects)) is None:
                dropped["objects of unknown classes"] += 1
            elif any(other["type"] == type for other in named.get(item.id, ())):
                dropped["objects whose id is taken"] += 1
            elif (properties := _properties(item, type, search, schema, dropped)) is not None:
                objects.append({"id": f"o{len(objects) + 1}", "type": type, "properties": properties})
                if item.id is not None:
                    named.setdefault(item.id, []).append(objects[-1])
    return {"objects": objects, "links": _links(reply, named, schema, dropped)}


def _properties(
    item: ReplyObject, type: str, search: TextSearch, schema: Schema, dropped: Counter[str]
) -> dict[str, Any] | None:
    """The properties to keep. A value that is dropped is left out, which marks it as unknown.

    Gives None if objects of this class have a name, and the text does not have this one's.
    """
    specs = schema.objects[type].properties
    properties: dict[str, str | None] = {}
    for written, given in item.values.items():
        value = json.dumps(given) if isinstance(given, bool) else given
        if (name := find_name(written, specs)) is None:
            dropped["unknown properties"] += 1
        elif not isinstance(value, str | None):
            dropped["values that are not one string"] += 1
        elif value is None or not value.strip():
            properties[name] = None
        elif specs[name].values and (category := find_name(value, specs[name].values)):
            properties[name] = category
        elif not specs[name].values and (places := search.find(value)):
            spellings = [search.layout.between(*place) for place in places]
            properties[name] = value if value in spellings else spellings[0]
        else:
            dropped["values outside their category" if specs[name].values else "values that are not in the text"] += 1
    names = [name for name, spec in specs.items() if spec.type == "text" and not spec.labels]
    if names and not any(map(properties.get, names)):
        dropped["objects with no name in the text"] += 1
        return None
    return {name: {"value": value} for name, value in properties.items()}


def _links(
    reply: Reply, named: dict[str | None, list[dict[str, Any]]], schema: Schema, dropped: Counter[str]
) -> list[dict[str, str]]:
    links: dict[tuple[str, str, str], None] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for written, item in ((written, item) for written, items in reply.links.items() for item in items):
        if (name := find_name(written, schema.links)) is None:
            dropped["links of unknown types"] += 1
            continue
        spec = schema.links[name]
        sources = [obj["id"] for obj in named.get(item.source, ()) if obj["type"] in spec.source]
        targets = [obj["id"] for obj in named.get(item.target, ()) if obj["type"] in spec.target]
        if len(sources) != 1 or len(targets) != 1 or sources == targets:
            dropped["links without two ends that the schema allows"] += 1
        elif (link := (name, sources[0], targets[0])) in links:
            continue
        elif spec.max_targets and counts[link[:2]] >= spec.max_targets:
            dropped["links beyond max_targets"] += 1
        else:
            links[link] = None
            counts[link[:2]] += 1
    return [{"type": type, "source": source, "target": target} for type, source, target in links]
