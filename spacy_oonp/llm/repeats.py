"""Find the events that two overlapping parts have both listed, where the model has not said so by their ids.

Equal values and links do not prove it, since Ann may borrow the same book twice. So the model reads the overlap alone,
and two events are joined only for each one that it finds there. The same goes for other objects without a name.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from .facts import Found, Link


class Description(NamedTuple):
    """What one reply says of an object, in terms that can be compared with another reply's."""

    type: str
    details: frozenset[tuple[str, str, str]]

    def is_within(self, other: "Description") -> bool:
        """Whether this may be the same object, seen in less of the text."""
        return self.type == other.type and self.details <= other.details


def describe(obj: Found, links: Iterable[Link], named: Mapping[str, str]) -> Description:
    """`named` has the whole text's id for each of the reply's objects that has a name."""
    details = {("value", name, key) for name, key in obj.value_keys}
    for link in links:
        if link.source == obj.id and link.target in named:
            details.add(("to", link.type, named[link.target]))
        elif link.target == obj.id and link.source in named:
            details.add(("from", link.type, named[link.source]))
    return Description(obj.type, frozenset(details))


def find_repeats(
    earlier: Mapping[str, Description], later: Mapping[str, Description], read_overlap: Callable[[], list[Description]]
) -> dict[str, str]:
    """For each id of the later part that repeats an object of the earlier part, the id of that object."""
    pairs = _possible_pairs(earlier, later)
    if not pairs:
        return {}
    # Objects that the model has joined itself explain some of what the overlap holds.
    pairs = [(id, id) for id in earlier if id in later] + pairs

    def preference(pair: tuple[str, str]) -> tuple[bool, int]:
        return pair[0] != pair[1], len(earlier[pair[0]].details) + len(later[pair[1]].details)

    repeats: dict[str, str] = {}
    for seen in sorted(read_overlap(), key=lambda description: -len(description.details)):
        fitting = [
            (old, new)
            for old, new in pairs
            if seen.is_within(earlier[old]) and (old == new or seen.is_within(later[new]))
        ]
        if fitting:
            old, new = min(fitting, key=preference)
            repeats[new] = old
            pairs = [pair for pair in pairs if pair[0] != old and pair[1] != new]
    return repeats


def _possible_pairs(earlier: Mapping[str, Description], later: Mapping[str, Description]) -> list[tuple[str, str]]:
    """An event in the overlap is whole in one part, unless it runs through both and is the only one of its class."""
    counts = Counter(description.type for description in (*earlier.values(), *later.values()))
    return [
        (old, new)
        for old, before in reversed(list(earlier.items()))  # those nearest to the overlap come first
        for new, after in later.items()
        if old not in later and new not in earlier and before.type == after.type
        if before.is_within(after) or after.is_within(before) or counts[before.type] == 2
    ]
