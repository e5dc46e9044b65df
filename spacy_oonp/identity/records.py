"""Write the ids into records."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from ..errors import OonpWarning
from ..ontology.elements import Object, read_objects
from ..ontology.records import FORMAT_VERSION, Record
from ..text.keys import name_key
from .known import MIN_SCORE, KnownIndex, KnownThing
from .names import Name, fullest, to_name


def link_records(
    records: Iterable[Any],
    known: Iterable[KnownThing] = (),
    *,
    min_score: float = MIN_SCORE,
    same_name: Collection[str] = (),
) -> Iterator[dict[str, Any]]:
    """Stream copies of records, in which each object that fits one known thing has its `kb_id` and a `kb_score`.

    In the classes `same_name`, objects that fit none share an id where their names are equal. An id that an object or
    its mentions have already stays.
    """
    things = list(known)
    index = KnownIndex(things, min_score)
    by_name = {name_key(type): type for type in ([same_name] if isinstance(same_name, str) else same_name)}
    unseen = by_name | {name_key(thing.type): thing.type for thing in things if thing.type}
    counts: Counter[str] = Counter()
    example = ""
    for position, data in enumerate(records, 1):
        record = Record.from_dict(data, f"record {position}").to_dict()
        for entry, obj in zip(record.get("objects", ()), read_objects(record).values()):
            unseen.pop(name_key(obj.type), None)
            if obj.kb_id:
                entry["kb_id"] = obj.kb_id
            has_id = obj.kb_id or any("kb_id" in record["mentions"][i] for i in entry.get("mentions", ()))
            if has_id or not (names := _names(obj)):
                continue
            found = index.best(names, obj.type)
            if len(found) == 1:
                ((entry["kb_id"], score),) = found.items()
                entry["kb_score"] = round(score, 3)
                counts["matched"] += 1
            elif found:
                counts["tied"] += 1
                example = example or f"{str(obj)[:60]!r} ({', '.join(sorted(found)[:5])})"
            elif name_key(obj.type) in by_name:
                entry["kb_id"] = f"{name_key(obj.type)}:{' '.join(names[0])}"
        yield record | {"version": FORMAT_VERSION}
    if counts["tied"]:
        _warn(f"{counts['tied']:,} objects stay unmatched, since several known things fit alike, such as {example}.")
    if unseen:
        classes = " or ".join(map(repr, sorted(unseen.values())[:10]))
        _warn(f"No object is of the class {classes}. Check its spelling.")
    if things and not counts:
        _warn(f"No object without an id matches any of the {len(things):,} known things.")


def _names(obj: Object) -> list[Name]:
    """An event has none. An object without mentions goes by its first property."""
    if obj.event is not None:
        return []
    texts = [span.text for span in obj.mentions] or list(filter(None, obj.properties.values()))[:1]
    return fullest(map(to_name, texts))


def _warn(message: str) -> None:
    warnings.warn(message, OonpWarning, stacklevel=1)
