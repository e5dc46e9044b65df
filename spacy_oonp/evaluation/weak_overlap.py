"""Match spans by overlap where gold gives a value and no span for it."""

from collections import defaultdict
from collections.abc import Iterator

from ..ontology.records import Record
from ..text.keys import value_key
from .matching import Offsets, closest_span
from .weak_records import find_values


def overlapped_values(gold: Record, predicted: Record) -> Iterator[tuple[str, str, str]]:
    """The predicted values that stand for a gold one, each as an object id, a property name and that gold value.

    A value does so if its span overlaps a place in the text of a gold value of the same class and property. One that
    is equal to such a gold value is right already, and stays as it is.
    """
    objects = {obj.id: obj for obj in gold.objects or ()}
    # Where gold has a mention of the value, predicted spans are matched to that mention, as in an annotated record.
    mentioned = {value_key(gold.text[mention.start : mention.end]) for mention in gold.mentions or ()}
    places: dict[tuple[str, str], dict[Offsets, str]] = defaultdict(dict)
    right: dict[tuple[str, str], set[str]] = defaultdict(set)
    for (id, name), found in find_values(gold).items():
        spellings = (objects[id].properties or {})[name].spellings
        right[objects[id].type, name].update(map(value_key, spellings))
        if objects[id].is_weak and mentioned.isdisjoint(map(value_key, spellings)):
            places[objects[id].type, name].update(dict.fromkeys(found, spellings[0]))
    for obj in predicted.objects or ():
        for name, prop in (obj.properties or {}).items():
            if prop.mention is None or not predicted.mentions or not (wanted := places.get((obj.type, name))):
                continue
            mention, value = predicted.mentions[prop.mention], predicted.value_of(prop) or ""
            if value_key(value) in right[obj.type, name]:
                yield obj.id, name, value
            elif place := closest_span((mention.start, mention.end), wanted):
                yield obj.id, name, wanted[place]
