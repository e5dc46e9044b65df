"""Let values match by their meaning where gold gives data, and not words to copy.

That holds for the values of weak objects, for a document's fields, and for lists of values.
"""

import re
from collections.abc import Hashable, Iterator

from ..ontology.elements import Parsed
from ..ontology.records import ObjectRecord, Property, Record
from ..ontology.schema import PropertySpec, Schema
from ..text.keys import unpunctuated_key
from ..values.parsing import parsing_options, read_value
from ..values.texts import parse_value
from .matching import Graph, Node
from .weak_records import spec_of

_WRONG_BOUNDARY = re.compile(r"^[.,;:!?]*\s|\s$")  # as in ". Mary", which has the end of the sentence before it


def add_meanings(graph: Graph, record: Record, schema: Schema | None, *, is_gold: bool) -> None:
    """Give the record's graph the further keys by which its values match, and each list its values only once.

    Without a schema, only the parsed values that the record already has are known.
    """
    options = parsing_options(schema, record.meta) if schema else {}
    for obj, node, name, prop in _properties(graph, record):
        spec = spec_of(schema, obj, name)
        is_copied = is_gold and not (node.is_weak or node.is_document or name in node.many)
        if is_copied or (spec and spec.type == "category"):
            continue
        for entry, value in zip(prop.all_values, node.all_values_of(name)):
            aliases = (entry.aliases or []) if is_gold else []
            parsed = read_value(record, entry, spec, options)
            readings = [parsed, *(_parse(alias, spec, options) for alias in aliases)]
            if not is_gold:
                readings.append(parsed._replace(unit=None))  # 4,000 euros is right for 4000
            keys: list[Hashable] = [reading for reading in readings if reading != Parsed()]
            if is_gold or not _WRONG_BOUNDARY.search(value):
                keys += [("unpunctuated", unpunctuated_key(spelling)) for spelling in (value, *aliases)]
            node.meanings.setdefault((name, value), keys)
    for node in graph.nodes.values() if is_gold else ():
        node.merge_equal_values()


def _properties(graph: Graph, record: Record) -> Iterator[tuple[ObjectRecord, Node, str, Property]]:
    for obj in record.objects or ():
        for name, prop in (obj.properties or {}).items():
            yield obj, graph.nodes[obj.id], name, prop


def _parse(text: str, spec: PropertySpec | None, options: dict) -> Parsed:
    return parse_value(text, spec.parse, **options) if spec and spec.parse else Parsed()
