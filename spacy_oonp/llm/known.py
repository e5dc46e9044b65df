"""Choose what a part is told of the earlier ones, so that its request stays short however long the text is."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from ..text.keys import words_key
from .facts import Facts, Found, Link, name_properties
from .joining import Whole
from .prompt import show_link, show_object

_LEAST_ROOM = 2_000  # characters


def room_for_known(part_size: int) -> int:
    """How many characters of a request may tell of earlier parts."""
    return max(part_size // 2, _LEAST_ROOM)


def choose_known(whole: Whole, part_text: str, room: int) -> Facts:
    """As many of the objects as fit in `room` characters, with the links between them."""
    links: dict[str, list[Link]] = defaultdict(list)  # by each of their ends
    for link in whole.links:
        links[link.source].append(link)
        links[link.target].append(link)
    chosen: dict[str, Found] = {}
    between: list[Link] = []
    for obj in _by_relevance(whole, links, part_text):
        if obj.id in chosen:
            continue
        own = [link for link in links[obj.id] if link.source in chosen or link.target in chosen]
        size = len(json.dumps([show_object(obj), *map(show_link, own)], ensure_ascii=False))
        if size <= room:
            room -= size
            chosen[obj.id] = obj
            between += own
    return Facts(list(chosen.values()), between)


def _by_relevance(whole: Whole, links: dict[str, list[Link]], part_text: str) -> Iterator[Found]:
    """First any object that is alone in its class, as a judgment's case is. Then those named here, and the latest."""
    latest, words = list(reversed(whole.objects.values())), words_key(part_text)
    class_sizes = Counter(obj.type for obj in latest)

    def is_named_here(obj: Found) -> bool:
        return any(words_key(name) in words for key in name_properties(obj.spec) for name in obj.values.get(key, ()))

    yield from (obj for obj in latest if class_sizes[obj.type] == 1)
    for obj in sorted(latest, key=lambda obj: not is_named_here(obj)):
        yield obj
        # An event is recognised by its participants, and a link can be ended only if it is shown.
        for link in links[obj.id]:
            if obj.is_nameless or whole.schema.links[link.type].changes:
                yield whole.objects[link.target if link.source == obj.id else link.source]
