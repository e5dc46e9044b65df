"""Take the facts from a reply. Whatever is not in the text, or not in the schema, is dropped and counted."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import RecordError
from ..ontology.schema import PropertySpec, Schema
from ..text.search import Place, TextSearch
from ..text.sentences import after_punctuation
from ..validation import find_name
from .documents import one_per_document_class
from .facts import Facts, Found, Link, changing_properties, distinct, name_properties
from .parts import Part
from .reply_json import Reply, ReplyLink, ReplyObject, find_reply
from .timelines import HISTORIES, UNNAMED, Timeline

_Named = dict[str | None, list[Found]]  # by the model's ids, which may repeat in each class


@dataclass
class ReplyReader:
    """Reads the replies about one text."""

    search: TextSearch  # in the whole text, since a reply may repeat a value of an earlier part
    schema: Schema
    dropped: Counter[str]

    def read(self, content: str, part: Part, known: Sequence[Found] = ()) -> Facts:
        """Raises RecordError if the reply does not have the form that was asked for.

        `known` are the objects of earlier parts that the model was shown. They keep their ids.
        """
        reply = find_reply(content)
        classes = [name for name, items in reply.objects.items() if items]
        if classes and not any(find_name(name, self.schema.objects) for name in classes):
            # An empty record would teach that the text holds nothing, which the model did not say.
            raise RecordError("the reply uses none of the schema's classes. Try again, or use another model.")
        objects: list[Found] = []
        named: _Named = {}
        known_ids: dict[tuple[str, str | None], str] = {(obj.type, obj.id): obj.id for obj in known}
        for written, item in ((written, item) for written, items in reply.objects.items() for item in items):
            if (type := find_name(written, self.schema.objects)) is None:
                self.dropped["objects of unknown classes"] += 1
                continue
            spec = self.schema.objects[type]
            if not spec.document and any(other.type == type for other in named.get(item.id, ())):
                self.dropped["objects whose id is taken"] += 1
                continue
            values, names = self._values(item, type, part, reply), name_properties(spec)
            known_id = known_ids.get((type, item.id))
            if names and not any(map(values.get, names)) and not known_id:
                self.dropped["objects with no name in the text"] += 1
                continue
            timelines = {name: self._timeline(item, type, name, part, reply) for name in changing_properties(spec)}
            objects.append(Found(known_id or f"o{len(objects) + 1}", type, spec, values, timelines))
            if item.id is not None:
                named.setdefault(item.id, []).append(objects[-1])
        for obj in known:
            named.setdefault(obj.id, [obj])  # a link may use a known object that the reply does not list again
        documents = one_per_document_class(objects, known, self.schema, self.dropped)
        objects = [*documents.values(), *(obj for obj in objects if obj.type not in documents)]
        named = {id: [documents.get(obj.type, obj) for obj in found] for id, found in named.items()}
        return Facts(objects, self._within_limits(self._links(reply.links, named)), self._links(reply.ended, named))

    def _values(self, item: ReplyObject, type: str, part: Part, reply: Reply) -> dict[str, list[str]]:
        """The values to keep. A property that loses all its values is left out, which marks it as unknown."""
        spec = self.schema.objects[type]
        specs = spec.properties
        values: dict[str, list[str]] = {}
        for written, given in item.values.items():
            if written == HISTORIES and written not in (item.properties or {}) and changing_properties(spec):
                continue
            if (name := find_name(written, specs)) is None:
                self.dropped["unknown properties"] += 1
                continue
            listed = given if specs[name].many and isinstance(given, list) else [given]
            empty = ("", UNNAMED) if specs[name].changes else ("",)
            listed = [one for one in listed if one is not None and str(one).strip() not in empty]
            kept = [value for one in listed if (value := self._checked(one, specs[name], part, reply))]
            if kept or not listed:
                values[name] = distinct(kept)
        return values

    def _timeline(self, item: ReplyObject, type: str, name: str, part: Part, reply: Reply) -> Timeline:
        histories = (item.model_extra or {}).get(HISTORIES)
        listed = histories.get(find_name(name, histories)) if isinstance(histories, dict) else None
        timeline = Timeline(is_broken=not isinstance(listed, list | None))
        for change in listed if isinstance(listed, list) else ():
            if not isinstance(change, dict) or not change.keys() >= {"sentence", "value"}:
                return Timeline(is_broken=True)
            value, offset = change["value"], self._end_of(change["sentence"], part)
            if value not in (None, UNNAMED):
                value = self._checked(value, self.schema.objects[type].properties[name], part, reply)
                timeline.is_broken |= value is None
            if offset is None:
                timeline.is_broken = True
            else:
                timeline.add(offset, value)
        return timeline

    def _end_of(self, sentence: Any, part: Part) -> int | None:
        """Where a quoted sentence ends, if it stands once in the part. No sentence means before the first."""
        if sentence is None:
            return 0
        places = self.search.find(sentence.strip().rstrip(".。")) if isinstance(sentence, str) else []
        ends = [end for start, end in places if part.reaches(start, end)]
        closed = {end: after_punctuation(self.search.layout.source, end) for end in ends}
        ends = [end for end in ends if closed[end] > end] or ends  # a short sentence may also begin a longer one
        return closed[ends[0]] if len(ends) == 1 else None

    def _checked(self, given: Any, spec: PropertySpec, part: Part, reply: Reply) -> str | None:
        """One value, as the schema or the text spells it. None if it is dropped."""
        value = json.dumps(given) if isinstance(given, bool) else given
        if not isinstance(value, str):
            self.dropped["values that are not one string"] += 1
        elif spec.values and (category := find_name(value, spec.values)):
            return category
        elif spec.values:
            self.dropped["values outside their category"] += 1
        elif not (places := self.search.find(value)):
            self.dropped["values that are not in the text"] += 1
        elif self._may_be_cut_short(value, places, part, reply):
            self.dropped["values at the very edge of a part, which the part beside it reads whole"] += 1
        else:
            spellings = [self.search.layout.between(*place) for place in places]
            return value if value in spellings else spellings[0]
        return None

    def _may_be_cut_short(self, value: str, places: list[Place], part: Part, reply: Reply) -> bool:
        """A cut inside a sentence may leave "Ann" of "Ann Lee". The neighbouring part has the whole name.

        The value is believed if the part also has it away from the cuts, other than inside a longer value.
        """
        inside = [place for place in places if part.reaches(*place)]
        clear = [place for place in inside if not part.may_cut_short(self.search.layout.source, *place)]
        if clear == inside:
            return False
        given = (one for items in reply.objects.values() for item in items for one in item.values.values())
        others = {str(other) for one in given for other in (one if isinstance(one, list) else [one])}
        longer = [place for other in others - {value} if value in other for place in self.search.find(other)]
        return all(any(first <= start and end <= last for first, last in longer) for start, end in clear)

    def _links(self, listed: Mapping[str, list[ReplyLink]], named: _Named) -> list[Link]:
        links: list[Link] = []
        for written, item in ((written, item) for written, items in listed.items() for item in items):
            if (name := find_name(written, self.schema.links)) is None:
                self.dropped["links of unknown types"] += 1
                continue
            spec = self.schema.links[name]
            sources = {obj.id for obj in named.get(item.source, ()) if obj.type in spec.source}
            targets = {obj.id for obj in named.get(item.target, ()) if obj.type in spec.target}
            if len(sources) != 1 or len(targets) != 1 or sources == targets:
                self.dropped["links without two ends that the schema allows"] += 1
            else:
                links.append(Link(name, sources.pop(), targets.pop()))
        return list(dict.fromkeys(links))

    def _within_limits(self, links: list[Link]) -> list[Link]:
        kept: list[Link] = []
        counts: Counter[tuple[str, str]] = Counter()
        for link in links:
            counts[link.type, link.source] += 1
            limit = self.schema.links[link.type].max_targets
            if limit and counts[link.type, link.source] > limit:
                self.dropped["links beyond max_targets"] += 1
            else:
                kept.append(link)
        return kept
