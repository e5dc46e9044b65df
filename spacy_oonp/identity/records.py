"""Write the ids into records."""

import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from ..errors import OonpWarning
from ..ontology.elements import Object, read_objects
from ..ontology.records import FORMAT_VERSION, Record
from ..ontology.records.derived import MatchedRecord
from ..text.keys import name_key
from .known import MIN_SCORE, KnownIndex, KnownThing
from .naming import names_to_look_up, own_name

_MOST_LISTED = 50  # suggestions


def link_records(
    records: Iterable[Any],
    known: Iterable[KnownThing] = (),
    *,
    min_score: float = MIN_SCORE,
    same_name: Collection[str] = (),
) -> Iterator[dict[str, Any]]:
    """Stream copies of records, in which each object that has the name of one known thing has its `kb_id`.

    A name that is only like a known one is never matched. If it reaches `min_score`, a warning suggests it. In the
    classes `same_name`, the other objects share an id where their names are equal. An id that an object or its
    mentions already have stays, unless it was saved from an earlier table for the same class.
    """
    things = list(known)
    linker = _Linker(things, min_score, [same_name] if isinstance(same_name, str) else same_name)
    for position, data in enumerate(records, 1):
        record = Record.from_dict(data, f"record {position}").to_dict()
        if not isinstance(data, MatchedRecord):  # if it is, the caller is applying one table after another
            linker.forget_earlier_matches(record)
        for entry, obj in zip(record.get("objects", ()), read_objects(record).values()):
            linker.unseen_classes.pop(name_key(obj.type), None)
            if obj.kb_id:
                entry["kb_id"] = obj.kb_id
            elif not any("kb_id" in record["mentions"][index] for index in entry.get("mentions", ())):
                entry |= linker.identify(obj)
        record["version"] = FORMAT_VERSION
        yield MatchedRecord(record) if things else record
    for message in linker.messages():
        warnings.warn(message, OonpWarning, stacklevel=1)


class _Linker:
    """Gives objects their ids, and keeps what there is to tell the user at the end."""

    def __init__(self, things: list[KnownThing], min_score: float, same_name: Collection[str]) -> None:
        self._index, self._known_count = KnownIndex(things, min_score), len(things)
        self._same_name = {name_key(type): type for type in same_name}
        self.unseen_classes = self._same_name | {name_key(thing.type): thing.type for thing in things if thing.type}
        self._known_classes = {name_key(thing.type) if thing.type else None for thing in things}  # None is any class
        self._ids_by_name: dict[tuple[str, str], str] = {}  # by class and the name's key
        self._suggestions: dict[str, KnownThing] = {}  # by the name in the document
        self._matched, self._tied, self._nameless = 0, 0, 0
        self._tied_example, self._nameless_example = "", ""

    def forget_earlier_matches(self, record: dict[str, Any]) -> None:
        """An id that has a score came from a table. The new table decides again, in the classes that it covers."""
        for entry in record.get("objects", ()):
            if "kb_score" in entry and self._known_classes & {None, name_key(entry["type"])}:
                del entry["kb_score"]
                entry.pop("kb_id", None)

    def identify(self, obj: Object) -> dict[str, Any]:
        """The keys to add to an object that has no id yet."""
        names = names_to_look_up(obj) if self._known_count else []
        ids = self._index.ids_of(names, obj.type)
        if len(ids) == 1:
            self._matched += 1
            return {"kb_id": ids.pop(), "kb_score": 1.0}
        if ids:
            self._tied += 1
            self._tied_example = self._tied_example or f"{str(obj)[:60]!r} ({', '.join(sorted(ids)[:5])})"
            return {}
        for name in names:
            if name.text not in self._suggestions and (thing := self._index.nearest(name, obj.type)):
                self._suggestions[name.text] = thing
        return self._identify_by_name(obj) if name_key(obj.type) in self._same_name else {}

    def _identify_by_name(self, obj: Object) -> dict[str, Any]:
        if name := own_name(obj):
            type = name_key(obj.type)
            return {"kb_id": self._ids_by_name.setdefault((type, name.key), f"{type}:{name.spelling}")}
        self._nameless += 1
        self._nameless_example = self._nameless_example or repr(str(obj)[:60])
        return {}

    def messages(self) -> Iterator[str]:
        if self._tied:
            yield (
                f"{self._tied:,} objects stay unmatched, since several known things fit alike, "
                f"such as {self._tied_example}."
            )
        if self._suggestions:
            yield self._list_suggestions()
        if self._nameless:
            yield (
                f"{self._nameless:,} objects are joined to no other, since they have no one name to go by, "
                f"such as {self._nameless_example}."
            )
        if self.unseen_classes:
            classes = " or ".join(map(repr, sorted(self.unseen_classes.values())[:10]))
            yield f"No object is of the class {classes}. Check its spelling."
        if self._known_count and not (self._matched or self._tied or self._suggestions):
            yield f"No object without an id matches any of the {self._known_count:,} known things."

    def _list_suggestions(self) -> str:
        lines = [
            f"{len(self._suggestions):,} names are like a known one, and were not matched. "
            "Where both name the same thing, add the first to its aliases:"
        ]
        for text, thing in list(self._suggestions.items())[:_MOST_LISTED]:
            lines.append(f"  {text[:60]!r} is like {thing.name!r} ({thing.id})")
        if len(self._suggestions) > _MOST_LISTED:
            lines.append(f"  and {len(self._suggestions) - _MOST_LISTED:,} more")
        return "\n".join(lines)
