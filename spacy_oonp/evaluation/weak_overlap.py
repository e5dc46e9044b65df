"""Match spans by overlap where gold gives a value and no span for it."""

from collections import defaultdict
from collections.abc import Iterator

from ..ontology.records import Record
from ..ontology.schema import Schema
from ..text.keys import value_key
from .matching import Offsets, closest_span, has_only_values
from .weak_records import find_values, unplaced_values


def overlapped_values(gold: Record, predicted: Record, schema: Schema | None) -> Iterator[tuple[str, str, int, str]]:
    """The predicted values that stand for a gold one: an object id, a property, a position in it and the gold value.

    A value does so if its span overlaps a place in the text of a gold value of the same class and property. One that
    is equal to such a gold value is right already, and stays as it is.
    """
    # Where gold has a mention of the value, predicted spans are matched to that mention, as in an annotated record.
    mentioned = {value_key(gold.text[mention.start : mention.end]) for mention in gold.mentions or ()}
    found = find_values(gold, schema, history=True)
    places: dict[tuple[str, str], dict[Offsets, str]] = defaultdict(dict)
    right: dict[tuple[str, str], set[str]] = defaultdict(set)
    for obj, name, spellings in unplaced_values(gold, history=True):
        right[obj.type, name].update(map(value_key, spellings))
        if has_only_values(gold, obj) and mentioned.isdisjoint(map(value_key, spellings)):
            places[obj.type, name].update(dict.fromkeys(found[obj.id, name, spellings[0]], spellings[0]))
    for obj in predicted.objects or ():
        for name, prop in (obj.properties or {}).items():
            for position, entry in enumerate(prop.all_values):
                if entry.mention is None or not predicted.mentions or not (wanted := places.get((obj.type, name))):
                    continue
                mention, value = predicted.mentions[entry.mention], predicted.value_of(entry) or ""
                if value_key(value) in right[obj.type, name]:
                    yield obj.id, name, position, value
                elif place := closest_span((mention.start, mention.end), wanted):
                    yield obj.id, name, position, wanted[place]
