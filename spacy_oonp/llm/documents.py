"""A document class has exactly one object, even if a reply lists none or several."""

from collections import Counter
from collections.abc import Sequence

from ..ontology.schema import Schema
from .facts import Facts, Found, changing_properties, distinct
from .timelines import Timeline


def one_per_document_class(
    listed: Sequence[Found], known: Sequence[Found], schema: Schema, dropped: Counter[str]
) -> dict[str, Found]:
    """The object of each document class. It has the id of the `known` one only if the reply has used that id."""
    known_ids = {obj.id for obj in known}
    documents: dict[str, Found] = {}
    for type, spec in schema.objects.items():
        if spec.document:
            own = [obj for obj in listed if obj.type == type]
            id = next((obj.id for obj in own if obj.id in known_ids), f"document-{len(documents) + 1}")
            documents[type] = Found(id, type, spec, _fields(own, dropped))
            for name in changing_properties(spec):
                timeline = documents[type].timelines[name] = Timeline()
                for obj in own:
                    timeline.extend(obj.timelines[name])
    return documents


def facts_of_blank_text(schema: Schema) -> Facts:
    specs = ((type, spec) for type, spec in schema.objects.items() if spec.document)
    return Facts([Found(type, type, spec, {name: [] for name in spec.properties}) for type, spec in specs])


def _fields(listed: Sequence[Found], dropped: Counter[str]) -> dict[str, list[str]]:
    """Lists are united. A single value on which the objects disagree is unknown."""
    if not listed:
        dropped["replies without the document's fields, which are then unknown"] += 1
        return {}
    fields = {}
    for name, spec in listed[0].spec.properties.items():
        given = [obj.values[name] for obj in listed if name in obj.values]
        values = distinct(value for own in given for value in own)
        if len(values) > 1 and not spec.many:
            dropped["fields for which one reply gives several values"] += 1
        elif values or len(given) == len(listed):
            fields[name] = values
    return fields
