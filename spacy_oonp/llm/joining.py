"""Join the facts of a text's parts, in their order, into the facts of the whole."""

from collections import Counter, defaultdict
from collections.abc import Callable

from ..ontology.schema import Schema
from .facts import Facts, Found, Link, name_properties
from .repeats import Description, describe, find_repeats

_Name = tuple[str, str, str]  # a class, the property that holds the name, and the name's key


class Whole:
    """What the parts so far have said. Nothing is settled by a guess, and whatever is lost is counted in `dropped`."""

    def __init__(self, schema: Schema, dropped: Counter[str]) -> None:
        self.schema, self._dropped = schema, dropped
        self.objects: dict[str, Found] = {}  # in the order in which they were last listed
        self._found: list[Found] = []  # the same, in the order in which they were found
        self._links: dict[tuple[str, str], list[Link]] = defaultdict(list)  # by type and source, the oldest first
        self._namesakes: dict[_Name | None, list[Found]] = defaultdict(list)
        self._disputed: set[tuple[str, str]] = set()  # an object's id, and a property on which parts disagree
        self._previous: dict[str, Description] = {}  # the nameless objects of the latest part

    @property
    def links(self) -> list[Link]:
        return [link for links in self._links.values() for link in links]

    def facts(self) -> Facts:
        return Facts(self._found, self.links)

    def is_nameless(self, obj: Found) -> bool:
        return not name_properties(self.schema.objects[obj.type])

    def add(self, part: Facts, read_overlap: Callable[[], Facts]) -> None:
        """`read_overlap` gives the facts of the text that this part shares with the one before, at a request's cost."""
        ids = {id: id for id in self.objects} | self._identify_named(part)  # from the part's ids to the whole's
        current = self._describe_nameless(part, ids)
        repeats = find_repeats(self._previous, current, lambda: self._describe_overlap(read_overlap()))
        for obj in filter(self.is_nameless, part.objects):
            ids[obj.id] = ids.get(obj.id) or repeats.get(obj.id) or self._create(obj)
        self._previous = {ids[id]: description for id, description in current.items()}
        for obj in part.objects:
            if obj.id in ids:
                self._add_values(obj, ids[obj.id])
                self.objects[ids[obj.id]] = self.objects.pop(ids[obj.id])
        self._end_links(self._translate(part.ended, ids))
        self._add_links(self._translate(part.links, ids))

    def _create(self, obj: Found) -> str:
        id = f"known-{len(self.objects) + 1}"  # unlike the ids that a model makes up, so that none matches by chance
        self.objects[id] = Found(id, obj.type, dict(obj.values))
        self._found.append(self.objects[id])
        self._index_name(self.objects[id])
        return id

    def _index_name(self, obj: Found) -> None:
        if (name := self._name(obj)) and obj not in self._namesakes[name]:
            self._namesakes[name].append(obj)

    def _name(self, obj: Found) -> _Name | None:
        keys = obj.value_keys
        names = name_properties(self.schema.objects[obj.type])
        return next(((obj.type, name, keys[name]) for name in names if name in keys), None)

    def _identify_named(self, part: Facts) -> dict[str, str]:
        """The whole's id for each of the part's objects that has a name. New ones are created."""
        named = [obj for obj in part.objects if not self.is_nameless(obj)]
        ids = {obj.id: obj.id for obj in named if self._has_known_id(obj)}
        ends = {end for link in part.links for end in (link.source, link.target)}
        uses_known_ids = any(id in self.objects for id in ends | {obj.id for obj in part.objects})
        rest = [obj for obj in named if obj.id not in ids]
        counts = Counter(map(self._name, rest))
        # Of two namesakes in this part, the one that is more like an earlier object chooses first.
        for obj in sorted(rest, key=lambda obj: -self._likeness(obj) if counts[self._name(obj)] > 1 else 0):
            namesakes = self._namesakes[self._name(obj)]
            candidates = [other for other in namesakes if other.id not in ids.values()]
            if uses_known_ids or len(namesakes) > 1 or counts[self._name(obj)] > 1:
                # The model has told namesakes apart, or could have. Other values then show another thing.
                candidates = [other for other in candidates if not _differ(obj, other)]
            most = max((_shared(obj, other) for other in candidates), default=0)
            candidates = [other for other in candidates if _shared(obj, other) == most]
            if len(candidates) == 1:
                ids[obj.id] = candidates[0].id
            elif not candidates or uses_known_ids:
                ids[obj.id] = self._create(obj)
            else:
                self._dropped["objects whose name fits several of an earlier part"] += 1
        return ids

    def _has_known_id(self, obj: Found) -> bool:
        """An id is not believed if it comes with the name of another known object."""
        if obj.id not in self.objects:
            return False
        namesakes = self._namesakes[name] if (name := self._name(obj)) else []
        return not namesakes or self.objects[obj.id] in namesakes

    def _likeness(self, obj: Found) -> int:
        return max((_shared(obj, other) for other in self._namesakes[self._name(obj)]), default=0)

    def _describe_nameless(self, part: Facts, ids: dict[str, str]) -> dict[str, Description]:
        named = {own: id for own, id in ids.items() if not self.is_nameless(self.objects[id])}
        return {obj.id: describe(obj, part.links, named) for obj in filter(self.is_nameless, part.objects)}

    def _describe_overlap(self, overlap: Facts) -> list[Description]:
        namesakes = {obj.id: self._namesakes[name] for obj in overlap.objects if (name := self._name(obj))}
        ids = {id: found[0].id for id, found in namesakes.items() if len(found) == 1}
        return list(self._describe_nameless(overlap, ids).values())

    def _add_values(self, obj: Found, id: str) -> None:
        values = self.objects[id].values
        earlier_keys, keys = self.objects[id].value_keys, obj.value_keys
        names = name_properties(self.schema.objects[obj.type])
        for name in self.schema.objects[obj.type].properties:
            if (id, name) in self._disputed:
                continue
            if name not in obj.values:
                if name not in earlier_keys:
                    values.pop(name, None)  # this part may have a value, so "none" is no longer sure
            elif name not in keys or keys[name] == earlier_keys.get(name):
                continue
            elif name not in earlier_keys:
                values[name] = obj.values[name]
                self._index_name(self.objects[id])
            elif name in names:
                self._dropped["other names for objects that an earlier part has named"] += 1
            elif obj.id == id:  # the model was shown the earlier value, and has changed it
                values[name] = obj.values[name]
                self._dropped["values that a later part has replaced"] += 1
            else:
                del values[name]
                self._disputed.add((id, name))
                self._dropped["values on which two parts disagree"] += 1

    def _translate(self, links: list[Link], ids: dict[str, str]) -> list[Link]:
        kept = [
            Link(type, ids[source], ids[target]) for type, source, target in links if {source, target} <= ids.keys()
        ]
        kept = [link for link in kept if link.source != link.target]
        if len(kept) < len(links):
            self._dropped["links without two ends that the schema allows"] += len(links) - len(kept)
        return kept

    def _end_links(self, ended: list[Link]) -> None:
        for link in ended:
            if not self.schema.links[link.type].changes:
                self._dropped["ends of links that cannot change"] += 1
            elif link in (held := self._links[link.type, link.source]):
                held.remove(link)

    def _add_links(self, links: list[Link]) -> None:
        for link in links:
            spec, held = self.schema.links[link.type], self._links[link.type, link.source]
            if link in held:
                continue
            if spec.max_targets and len(held) >= spec.max_targets:
                replaceable = [old for old in held if spec.changes and old not in links]
                if not replaceable:
                    self._dropped["links beyond max_targets"] += 1
                    continue
                held.remove(replaceable[0])
            held.append(link)


def _shared(one: Found, other: Found) -> int:
    return len(one.value_keys.items() & other.value_keys.items())


def _differ(one: Found, other: Found) -> bool:
    return _shared(one, other) < len(one.value_keys.keys() & other.value_keys.keys())
