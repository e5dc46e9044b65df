"""Join the facts of a text's parts, in their order, into the facts of the whole.

Each part has ids of its own, except where the model has used the id of an earlier object that it was shown. So joining
first finds the whole's id for each of the part's objects, and then adds the part's values and links under those ids.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from ..ontology.schema import Schema
from ..text.keys import same_value
from .facts import Facts, Found, Link, distinct, name_properties
from .namesakes import Namesakes
from .repeats import Description, describe, find_repeats
from .timelines import Timeline

Ids = dict[str, str]  # from a part's ids to the whole's


class Whole:
    """What the parts so far have said. Nothing is settled by a guess, and whatever is lost is counted in `dropped`."""

    def __init__(self, schema: Schema, dropped: Counter[str]) -> None:
        self.schema, self._dropped = schema, dropped
        self.objects: dict[str, Found] = {}  # in the order in which they were last listed
        self._found: list[Found] = []  # the same, in the order in which they were found
        self._links: dict[tuple[str, str], list[Link]] = defaultdict(list)  # by type and source, the oldest first
        self._namesakes = Namesakes()
        self._disputed: set[tuple[str, str]] = set()  # an object's id, and a property on which parts disagree
        self._previous: dict[str, Description] = {}  # the nameless objects of the latest part

    @property
    def links(self) -> list[Link]:
        return [link for links in self._links.values() for link in links]

    def facts(self) -> Facts:
        return Facts(self._found, self.links)

    def add(self, part: Facts, read_overlap: Callable[[], Facts]) -> None:
        """`read_overlap` gives the facts of the text that this part shares with the one before, at a request's cost."""
        ids = {id: id for id in self.objects}  # A link may use an earlier object that the part does not list.
        ids |= self._identify_documents(part) | self._identify_named(part)
        ids |= self._identify_nameless(part, ids, read_overlap)
        for obj in part.objects:
            if obj.id in ids:
                earlier = self.objects[ids[obj.id]] = self.objects.pop(ids[obj.id])
                self._add_values(obj, earlier)
                self._namesakes.add(earlier)
        self._end_links(self._translate(part.ended, ids))
        self._add_links(self._translate(part.links, ids))

    def _create(self, obj: Found) -> str:
        id = f"known-{len(self.objects) + 1}"  # unlike the ids that a model makes up, so that none matches by chance
        self.objects[id] = replace(obj, id=id, values=dict(obj.values), timelines={})
        self._found.append(self.objects[id])
        self._namesakes.add(self.objects[id])
        return id

    def _identify_documents(self, part: Facts) -> Ids:
        """A document class has one object, whatever ids the parts give it."""
        earlier = {obj.type: obj.id for obj in self._found if obj.spec.document}
        return {obj.id: earlier.get(obj.type) or self._create(obj) for obj in part.objects if obj.spec.document}

    def _identify_named(self, part: Facts) -> Ids:
        """An object is the earlier one whose id it has, or else the one whose name it has, or else a new one."""
        named = [obj for obj in part.objects if name_properties(obj.spec)]
        ids = {obj.id: obj.id for obj in named if self._has_known_id(obj)}
        rest, taken = [obj for obj in named if obj.id not in ids], set(ids)
        uses_known_ids = self._uses_known_ids(part)
        for obj, candidates in self._namesakes.candidates(rest, taken, uses_known_ids=uses_known_ids):
            if len(candidates) > 1 and not uses_known_ids:
                self._dropped["objects whose name fits several of an earlier part"] += 1
            else:
                ids[obj.id] = candidates[0].id if len(candidates) == 1 else self._create(obj)
                taken.add(ids[obj.id])
        return ids

    def _uses_known_ids(self, part: Facts) -> bool:
        """If the model uses earlier ids at all, then a new id is a sign of a new object."""
        used = {obj.id for obj in part.objects} | {end for link in part.links for end in (link.source, link.target)}
        return any(id in self.objects for id in used)

    def _has_known_id(self, obj: Found) -> bool:
        """An id is not believed if it comes with the name of another known object."""
        namesakes = [other.id for other in self._namesakes.of(obj)]
        return obj.id in self.objects and (not namesakes or obj.id in namesakes)

    def _identify_nameless(self, part: Facts, ids: Ids, read_overlap: Callable[[], Facts]) -> Ids:
        """Such an object is the earlier one whose id it has, or one that the overlap repeats, or else a new one."""
        current = self._describe_nameless(part, ids)
        # One that has the id of an object from further back cannot also be an object of the previous part.
        open_to_doubt = {id: one for id, one in current.items() if id in self._previous or id not in self.objects}
        repeats = find_repeats(self._previous, open_to_doubt, lambda: self._describe_overlap(read_overlap()))
        nameless = (obj for obj in part.objects if obj.is_nameless)
        found = {obj.id: ids.get(obj.id) or repeats.get(obj.id) or self._create(obj) for obj in nameless}
        self._previous = {found[id]: description for id, description in current.items()}
        return found

    def _describe_nameless(self, part: Facts, ids: Ids) -> dict[str, Description]:
        named = {own: id for own, id in ids.items() if not self.objects[id].is_nameless}
        return {obj.id: describe(obj, part.links, named) for obj in part.objects if obj.is_nameless}

    def _describe_overlap(self, overlap: Facts) -> list[Description]:
        namesakes = {obj.id: self._namesakes.of(obj) for obj in overlap.objects}
        ids = {id: found[0].id for id, found in namesakes.items() if len(found) == 1}
        return list(self._describe_nameless(overlap, ids).values())

    def _add_values(self, later: Found, earlier: Found) -> None:
        for name, spec in earlier.spec.properties.items():
            if spec.changes:
                self._add_changes(name, later, earlier)
                continue
            old, new = earlier.values.get(name), later.values.get(name)
            if new is None and not old:
                earlier.values.pop(name, None)  # This part may have a value, so "none" is no longer sure.
            if not new or (earlier.id, name) in self._disputed:
                continue
            if spec.many or not old:
                earlier.values[name] = distinct([*(old or ()), *new])
            elif not same_value(old[0], new[0]):
                self._settle_conflict(name, later, earlier)

    def _add_changes(self, name: str, later: Found, earlier: Found) -> None:
        """For a property that changes, another value is no conflict. Null is a change only if a sentence is quoted."""
        new, changes = later.values.get(name), later.timelines.get(name, Timeline())
        if new is None and (changes.changes or changes.is_broken or not earlier.values.get(name)):
            earlier.values.pop(name, None)
        elif new is not None and (new or changes.changes):
            earlier.values[name] = new
        timeline = earlier.timelines.setdefault(name, Timeline())
        timeline.extend(changes)
        timeline.check_ending(earlier.values.get(name))

    def _settle_conflict(self, name: str, later: Found, earlier: Found) -> None:
        """Two parts give different values for a property that holds only one."""
        if name in name_properties(earlier.spec):
            self._dropped["other names for objects that an earlier part has named"] += 1
        elif later.id == earlier.id:  # The model was shown the earlier value, and has changed it.
            earlier.values[name] = later.values[name]
            self._dropped["values that a later part has replaced"] += 1
        else:
            del earlier.values[name]
            self._disputed.add((earlier.id, name))
            self._dropped["values on which two parts disagree"] += 1

    def _translate(self, links: list[Link], ids: Ids) -> list[Link]:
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
