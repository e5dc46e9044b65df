"""Which mentions earlier components take for one thing: by a `kb_id`, by a ruler's `id` or by a coreference cluster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..reading.spans import KB_ID, Identity, Place, place_of
from .span_groups import current_spans

MAX_LEAD = 2  # tokens that a cluster's span may have in front of its mention, as "her friend Ann" has
MAX_NESTED = 8  # mentions that end at one place, of which only so many are compared with a span

_NUMBERED = re.compile(r"(.+)_\d+")
_POSSESSIVE = re.compile(r"['’]\w?\Z")

Member = tuple[int, int, str | None]  # a span of a cluster; without a label, it fits a mention of any
Cluster = list[Member]


class Clustered(NamedTuple):
    identities: dict[Place, Identity]
    added: list[Place]  # the spans of coreference clusters, such as pronouns, that were no mentions


def numbered_keys(doc: Doc) -> set[str]:
    """What comes before the number in the names of span groups, such as "coref_clusters"."""
    return {match[1] for key in doc.spans if (match := _NUMBERED.fullmatch(key))}


def coreference_clusters(doc: Doc, key: str | None) -> list[Cluster]:
    """Each of the groups `key_1`, `key_2` and so on is a cluster. In the group `key`, spans that share an id are."""
    clusters: dict[object, Cluster] = defaultdict(list)
    for name in doc.spans if key else ():
        match = _NUMBERED.fullmatch(name)
        if name == key or (match and match[1] == key):
            for span in filter(len, current_spans(doc, doc.spans[name])):
                if name != key or span.id:
                    clusters[span.id if name == key else name].append((span.start_char, span.end_char, None))
    return list(clusters.values())


def find_identities(
    doc: Doc,
    text: str,
    mentions: Iterable[Mapping[str, Any]],
    *,
    by_id: Sequence[Cluster],
    by_coreference: Sequence[Cluster],
    may_add: bool,
) -> Clustered:
    """Where they disagree, a `kb_id` outweighs a ruler's `id`, and that outweighs a cluster."""
    kb_ids = {place_of(mention): mention.get("kb_id") for mention in mentions}
    matcher, things, added = _Matcher(doc, text, kb_ids), _Things(), []
    known = defaultdict(list)
    for place, kb_id in kb_ids.items():
        if kb_id:
            known[kb_id].append(place)
    things.join(KB_ID, known.values())
    things.join("id", [places for places, _ in matcher.match(by_id)])
    clusters = []
    for places, unmatched in matcher.match(by_coreference):
        if places and may_add:
            ((label, _),) = Counter(label for *_, label in places).most_common(1)
            extra = [(start, end, label) for start, end, _ in unmatched if not matcher.has(start, end, label)]
            added += extra
            places = places + extra
        clusters.append(places)
    things.join("cluster", clusters)
    return Clustered(things.identities(), sorted(set(added)))


class _Matcher:
    """Finds the mention that a span stands for. Components differ in whether they take in a title or a possessive."""

    def __init__(self, doc: Doc, text: str, places: Iterable[Place]) -> None:
        self._doc, self._text = doc, text
        self._by_end: dict[int, list[Place]] = defaultdict(list)
        for place in places:
            self._by_end[self._bare_end(*place[:2])].append(place)

    def match(self, clusters: Sequence[Cluster]) -> list[tuple[list[Place], Cluster]]:
        """For each cluster, its mentions and its spans that have none. A mention goes first to a span just like it."""
        exact = {
            member: [place for place in self._ending(*member) if place[0] == member[0]]
            for cluster in clusters
            for member in cluster
        }
        taken = {place for places in exact.values() for place in places}
        found = []
        for cluster in clusters:
            places, unmatched = [], []
            for member in cluster:
                own = exact[member] or self._nearest(member, taken)
                taken.update(own)
                places += own
                if not own:
                    unmatched.append(member)
            found.append((places, unmatched))
        return found

    def has(self, start: int, end: int, label: str) -> bool:
        """Whether a mention with this label is the span, or ends with it."""
        return any(place[0] <= start for place in self._ending(start, end, label))

    def _ending(self, start: int, end: int, label: str | None) -> list[Place]:
        places = self._by_end.get(self._bare_end(start, end), [])[:MAX_NESTED]
        return [place for place in places if label in (None, place[2])]

    def _nearest(self, member: Member, taken: set[Place]) -> list[Place]:
        """A free mention that ends as the span does: "Kowal" for "Ms Kowal", but not "Paris" for "mayor of Paris"."""
        start = member[0]
        for place in sorted(self._ending(*member), key=lambda place: abs(place[0] - start)):
            lead = self._doc.char_span(min(start, place[0]), max(start, place[0]), alignment_mode="contract")
            if place in taken or (lead and start < place[0] and len(lead) > MAX_LEAD):
                continue
            if not lead or not any(token.is_stop or token.text == "," for token in lead[1:]):
                return [place]
        return []

    def _bare_end(self, start: int, end: int) -> int:
        match = _POSSESSIVE.search(self._text, max(start + 1, end - 2), end)
        return match.start() if match else end


class _Things:
    """Disjoint sets of mentions. Two are never merged if a source that came earlier has told them apart."""

    def __init__(self) -> None:
        self._members: dict[Place, list[Place]] = {}  # all mentions of a set share one list
        self._sources: dict[Place, set[str]] = {}  # by a set's first mention

    def join(self, source: str, groups: Iterable[Sequence[Place]]) -> None:
        for group in groups:
            for place in group:
                first = self._members.setdefault(place, [place])[0]
                self._sources.setdefault(first, set()).add(source)
            for one, other in pairwise(sorted(group)):
                small, large = sorted((self._members[one], self._members[other]), key=len)
                if small is not large and self._sources[small[0]] & self._sources[large[0]] == {source}:
                    self._sources[large[0]] |= self._sources.pop(small[0])
                    self._members.update(dict.fromkeys(small, large))
                    large.extend(small)

    def identities(self) -> dict[Place, Identity]:
        of_sets = {first: Identity(first, frozenset(sources)) for first, sources in self._sources.items()}
        return {place: of_sets[members[0]] for place, members in self._members.items()}
