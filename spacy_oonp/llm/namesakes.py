"""Decide which of the earlier parts' objects a later part means by a name."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..text.keys import value_key
from .facts import Found, name_properties

_Name = tuple[str, str, str]  # a class, the property that holds the name, and the name's key


class Namesakes:
    """The objects of the earlier parts, by their names."""

    def __init__(self) -> None:
        self._objects: dict[_Name, dict[str, Found]] = defaultdict(dict)

    def add(self, obj: Found) -> None:
        """Call this again whenever the object may have gained a name."""
        for name in _names(obj):
            self._objects[name][obj.id] = obj

    def of(self, obj: Found) -> list[Found]:
        """The earlier objects that share a name with this one."""
        return list({id: other for name in _names(obj) for id, other in self._objects[name].items()}.values())

    def candidates(
        self, objects: list[Found], taken: set[str], *, uses_known_ids: bool
    ) -> Iterator[tuple[Found, list[Found]]]:
        """Each of a part's objects, with the earlier ones that fit it best. There may be none, one or several.

        `taken` has the ids of the earlier objects that the part's other objects stand for. The caller adds to it.
        """
        counts = Counter(name for obj in objects for name in _names(obj))
        contested = {obj.id for obj in objects if any(counts[name] > 1 for name in _names(obj))}

        def likeness(obj: Found) -> int:
            return max((_shared(obj, other) for other in self.of(obj)), default=0)

        # Of two namesakes in this part, the one that is more like an earlier object chooses first.
        for obj in sorted(objects, key=lambda obj: -likeness(obj) if obj.id in contested else 0):
            namesakes = self.of(obj)
            free = [other for other in namesakes if other.id not in taken]
            if uses_known_ids or len(namesakes) > 1 or obj.id in contested:
                # The model has told namesakes apart, or could have. So other values mean another thing.
                free = [other for other in free if not _differ(obj, other)]
            most = max((_shared(obj, other) for other in free), default=0)
            yield obj, [other for other in free if _shared(obj, other) == most]


def _names(obj: Found) -> list[_Name]:
    """The values of the first naming property that has any."""
    name = next((name for name in name_properties(obj.spec) if obj.values.get(name)), None)
    return [] if name is None else [(obj.type, name, value_key(value)) for value in obj.values[name]]


def _shared(one: Found, other: Found) -> int:
    return len(one.value_keys & other.value_keys)


def _differ(one: Found, other: Found) -> bool:
    """Whether a property has another value in each. Two lists never conflict, since each may be a part of one list."""
    theirs = dict(other.value_keys)
    return any(not one.spec.properties[name].many and theirs.get(name, key) != key for name, key in one.value_keys)
