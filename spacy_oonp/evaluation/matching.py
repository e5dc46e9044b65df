"""Pair the objects of a predicted graph with those of a gold one. Ids play no part in it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from ..ontology.records import ObjectRecord, Record
from ..text.keys import same_value
from .assignment import best_sparse_pairs
from .nodes import Node, Offsets

_BLOCK = 32  # the text is cut into blocks of this many characters, and only spans that share a block are compared


class Edge(NamedTuple):
    type: str
    source: Hashable
    target: Hashable
    since: int | None = None
    until: int | None = None


@dataclass
class Graph:
    nodes: dict[Hashable, Node]
    edges: list[Edge]
    labels: dict[Offsets, str] = field(default_factory=dict)

    @classmethod
    def from_record(cls, record: Record, snap_to: Sequence[Offsets] = ()) -> "Graph":
        """With `snap_to`, each mention is replaced by the span in that list which it overlaps most."""
        written = [(mention.start, mention.end) for mention in record.mentions or ()]
        spans = _snap(written, snap_to) if snap_to else written
        covered: dict[int, set[int]] = defaultdict(set)
        for event in record.events():
            covered[event.index].update(range(event.start, event.end))
        nodes: dict[Hashable, Node] = {}
        for obj in record.objects or ():
            node = nodes[obj.id] = Node(obj.type, {spans[i] for i in obj.mentions or ()})
            if obj.event is not None:
                node.characters = covered[obj.event]
            if obj.document:
                node.is_document, node.is_annotated = True, not has_only_values(record, obj)
            for name, prop in (obj.properties or {}).items():
                if prop.values is None:
                    node.values[name] = record.value_of(prop)
                else:
                    node.many[name] = record.values_of(prop)
                for position, (entry, value) in enumerate(zip(prop.entries, node.values_of(name))):
                    if entry.aliases:
                        node.aliases[name, value] = entry.aliases
                    if entry.mention is not None:
                        node.sources.add(spans[entry.mention])
                        before, after = written[entry.mention], spans[entry.mention]
                        if before != after and same_value(value, record.text[slice(*before)]):
                            node.set_value(name, position, record.text[slice(*after)])
        edges = [Edge(link.type, link.source, link.target, link.since, link.until) for link in record.links or ()]
        return cls(nodes, edges, {span: mention.label for span, mention in zip(spans, record.mentions or ())})


def has_only_values(record: Record, obj: ObjectRecord) -> bool:
    """Whether the object is weak, or is the document's in a record that points at no place in its text."""
    return obj.is_weak or (bool(obj.document) and record.mentions is None)


def overlap(a: Offsets, b: Offsets) -> float:
    """Shared characters, as a share of those that the two spans cover together."""
    return max(0, min(a[1], b[1]) - max(a[0], b[0])) / (max(a[1], b[1]) - min(a[0], b[0]))


def closest_span(span: Offsets, others: Iterable[Offsets]) -> Offsets | None:
    touching = (other for other in others if other[0] < span[1] and span[0] < other[1])
    return max(touching, key=lambda other: overlap(span, other), default=None)


def _snap(spans: list[Offsets], targets: Sequence[Offsets]) -> list[Offsets]:
    def blocks(span: Offsets) -> range:
        return range(span[0] // _BLOCK, span[1] // _BLOCK + 1)

    by_block = defaultdict(list)
    for number, target in enumerate(targets):
        for block in blocks(target):
            by_block[block].append(number)
    nearby = (sorted({number for block in blocks(span) for number in by_block[block]}) for span in spans)
    return [closest_span(span, (targets[i] for i in numbers)) or span for span, numbers in zip(spans, nearby)]


def match_objects(gold: Graph, predicted: Graph) -> dict[Hashable, Hashable]:
    """Map the id of each predicted object that has a partner to that partner's gold id.

    Objects pair by shared mentions, or by shared values where gold has no mentions. Events follow, by sharing half
    their text, or by their links where gold has no text for them. Both are paired twice, because links can break a
    tie only once their other ends are paired. A document's object pairs by its class alone.
    """
    classes = {node.type for graph in (gold, predicted) for node in graph.nodes.values() if node.is_document}
    documents = {node.type: id for id, node in gold.nodes.items() if node.type in classes}
    others = {id: node for id, node in gold.nodes.items() if node.type not in classes}
    entities = [id for id, node in others.items() if not node.characters and (node.mentions or node.facts)]
    events = [id for id, node in others.items() if node.characters or not (node.mentions or node.facts)]
    likeness = _likenesses(gold, predicted)
    gold_links = _neighbourhoods(gold, {id: id for id in gold.nodes})
    pairs = {id: documents.pop(node.type) for id, node in predicted.nodes.items() if node.type in documents}
    for group in filter(None, (entities, events, entities, events)):
        links = _neighbourhoods(predicted, pairs)
        members = set(group)
        pairs = {id: partner for id, partner in pairs.items() if partner not in members}
        free = [id for id in predicted.nodes if id not in pairs]
        columns = {id: column for column, id in enumerate(free)}
        linked = _Index(predicted, links) if any(gold_id not in likeness for gold_id in group) else None
        scores = {}
        for row, gold_id in enumerate(group):
            if linked and gold_id not in likeness:
                candidates = dict.fromkeys(linked.sharing(gold.nodes[gold_id].type, gold_links[gold_id]), 0.0)
            else:
                candidates = likeness[gold_id]
            for id, base in candidates.items():
                if id in columns:
                    scores[row, columns[id]] = base + len(gold_links[gold_id] & links[id])
        pairs.update({free[column]: group[row] for row, column in best_sparse_pairs(scores, len(group), len(free))})
    return pairs


class _Index:
    """A graph's objects by their class and keys, so that no object is compared with all the others."""

    def __init__(self, graph: Graph, keys: Mapping[Hashable, Iterable[Hashable]]) -> None:
        self._ids: dict[Hashable, list[Hashable]] = defaultdict(list)
        for id, own in keys.items():
            for key in own:
                self._ids[graph.nodes[id].type, key].append(id)

    def sharing(self, type: str, keys: Iterable[Hashable]) -> set[Hashable]:
        return {id for key in keys for id in self._ids.get((type, key), ())}


def _likenesses(gold: Graph, predicted: Graph) -> dict[Hashable, dict[Hashable, float]]:
    """For each gold object, the predicted ones that could be it, and how alike they are before links count.

    A gold object that is known by its links alone is left out.
    """
    facts = {id: _value_keys(node) for id, node in predicted.nodes.items()}
    # Spans, blocks and facts differ in type, so one index can hold all three.
    index = _Index(predicted, {id: (*n.mentions, *_blocks(n), *chain(*facts[id])) for id, n in predicted.nodes.items()})
    found: dict[Hashable, dict[Hashable, float]] = {}
    for gold_id, node in gold.nodes.items():
        if node.is_document:
            continue
        wanted = {(name, key) for name, value in node.facts for key in node.right_keys(name, value)}
        if keys := node.mentions or _blocks(node) or wanted:
            found[gold_id] = {}
            for id in index.sharing(node.type, keys):
                shared = sum(not wanted.isdisjoint(own) for own in facts[id])
                if likeness := shared if node.is_weak else _shared_text(node, predicted.nodes[id]):
                    found[gold_id][id] = likeness + shared
    return found


def _value_keys(node: Node) -> list[set[tuple[str, Hashable]]]:
    """The keys of each of its values."""
    return [{(name, key) for key in node.keys(name, value)} for name, value in node.facts]


def _blocks(node: Node) -> set[int]:
    return {character // _BLOCK for character in node.characters}


def _shared_text(node: Node, other: Node) -> float:
    if node.mentions:
        return _jaccard(node.mentions, other.mentions)
    share = _jaccard(node.characters, other.characters)
    return share if share >= 0.5 else 0


def _jaccard(a: set, b: set) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared)


def _neighbourhoods(graph: Graph, names: dict[Hashable, Hashable]) -> dict[Hashable, set[tuple]]:
    found = defaultdict(set)
    for edge in graph.edges:
        if edge.target in names:
            found[edge.source].add((edge.type, "out", names[edge.target]))
        if edge.source in names:
            found[edge.target].add((edge.type, "in", names[edge.source]))
    return found
