"""Pair the objects of a predicted graph with those of a gold one. Ids play a part only for given objects."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from ..ontology.records import HistoryEntry, ObjectRecord, Property, Record
from ..text.keys import same_value
from .assignment import best_sparse_pairs
from .nodes import Entry, Node, Offsets

_BLOCK = 32  # the text is cut into blocks of this many characters, and only spans that share a block are compared
_HISTORY_WEIGHT = 0.001  # values that change only settle ties, since very different objects pass through the same ones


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
            if obj.given:
                node.given = {name for name, prop in (obj.properties or {}).items() if _came_with_object(prop)}
            if obj.document:
                node.is_document, node.is_annotated = True, not has_only_values(record, obj)
            for name, prop in (obj.properties or {}).items():
                if prop.values is None:
                    node.values[name] = record.value_of(prop)
                else:
                    node.many[name] = record.values_of(prop)
                if prop.history is not None:
                    node.histories[name] = [_entry(record, entry, spans) for entry in prop.history]
                node.sources.update(spans[entry.mention] for entry in prop.entries if entry.mention is not None)
                for position, (entry, value) in enumerate(zip(prop.all_values, node.all_values_of(name))):
                    if entry.aliases:
                        node.aliases[name, value] = entry.aliases
                    if entry.mention is not None:
                        before, after = written[entry.mention], spans[entry.mention]
                        if before != after and same_value(value, record.text[slice(*before)]):
                            node.set_value(name, position, record.text[slice(*after)])
        edges = [Edge(link.type, link.source, link.target, link.since, link.until) for link in record.links or ()]
        return cls(nodes, edges, {span: mention.label for span, mention in zip(spans, record.mentions or ())})


def _came_with_object(prop: Property) -> bool:
    """What a pipeline has found out about a given object has a mention, a score or a history."""
    is_found = prop.history is not None or any(one.mention is not None or one.score is not None for one in prop.entries)
    return bool(prop.entries) and not is_found


def _entry(record: Record, entry: HistoryEntry, spans: Sequence[Offsets]) -> Entry:
    source = None if entry.mention is None else spans[entry.mention]
    return Entry(record.value_of(entry), entry.since, entry.until, source, entry.score)


def has_only_values(record: Record, obj: ObjectRecord) -> bool:
    """Whether the object has no place in the text, or is the document's in a record that points at none."""
    return obj.is_unplaced or (bool(obj.document) and record.mentions is None)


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
    tie only once their other ends are paired. A document's object pairs by its class alone, and a given one by
    its id.
    """
    classes = {node.type for graph in (gold, predicted) for node in graph.nodes.values() if node.is_document}
    documents = {node.type: id for id, node in gold.nodes.items() if node.type in classes}
    given = {id: id for id, node in predicted.nodes.items() if id in gold.nodes and _is_given(node, gold.nodes[id])}
    others = {id: node for id, node in gold.nodes.items() if node.type not in classes and id not in given}
    entities = [id for id, node in others.items() if _is_entity(node)]
    events = [id for id, node in others.items() if not _is_entity(node)]
    likeness = _likenesses(gold, predicted)
    gold_links = _neighbourhoods(gold, {id: id for id in gold.nodes})
    pairs = {id: documents.pop(node.type) for id, node in predicted.nodes.items() if node.type in documents}
    pairs |= {id: id for id in given if gold.nodes[id].type not in classes}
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


def _is_entity(node: Node) -> bool:
    return not node.characters and bool(node.mentions or node.facts or _history_keys(node))


def _is_given(node: Node, wanted: Node) -> bool:
    """Whether the pipeline was given this gold object. It may have been given another list, with the same ids."""
    if node.given is None or node.type != wanted.type:
        return False
    right = _right_keys(wanted)
    return all(not right.isdisjoint(keys) for name, keys in _value_keys(node) if name in node.given)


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
    histories = {id: _history_keys(node) for id, node in predicted.nodes.items()}
    # Spans, blocks and values differ in type, so one index can hold them all.
    index = _Index(
        predicted,
        {
            id: chain(node.mentions, _blocks(node), histories[id], *(keys for _, keys in facts[id]))
            for id, node in predicted.nodes.items()
        },
    )
    changing = {
        (node.type, name) for graph in (gold, predicted) for node in graph.nodes.values() for name in node.histories
    }
    found: dict[Hashable, dict[Hashable, float]] = {}
    for gold_id, node in gold.nodes.items():
        if node.is_document:
            continue
        right = _right_keys(node)
        wanted = {(name, key) for name, key in right if (node.type, name) not in changing}
        history = _history_keys(node) | (right - wanted)
        if keys := node.mentions or _blocks(node) or wanted or history:
            found[gold_id] = {}
            for id in index.sharing(node.type, keys):
                shared = sum(not wanted.isdisjoint(own) for _, own in facts[id])
                likeness = shared if node.is_weak else _shared_text(node, predicted.nodes[id])
                if likeness or node.is_weak:
                    tie_break = _HISTORY_WEIGHT * _jaccard(history, histories[id]) if history else 0
                    found[gold_id][id] = likeness + shared + tie_break
    return found


def _value_keys(node: Node) -> list[tuple[str, set[tuple[str, Hashable]]]]:
    """For each of its values, the property's name and the value's keys."""
    return [(name, {(name, key) for key in node.keys(name, value)}) for name, value in node.facts]


def _right_keys(node: Node) -> set[tuple[str, Hashable]]:
    return {(name, key) for name, value in node.facts for key in node.right_keys(name, value)}


def _history_keys(node: Node) -> set[tuple]:
    """The keys of each value that the object has had, both with and without the time at which it began."""
    found: set[tuple] = set()
    for name, history in node.histories.items():
        for entry in history:
            for key in [None] if entry.value is None else node.right_keys(name, entry.value):
                found.update([(name, key), (name, key, entry.since)])
    return found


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
