"""The reward for a final graph, shared out among the objects that earned it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...evaluation.matching import Graph, match_objects
from ...ontology.records import Record
from ..output import to_graph
from ..state import State


class Reward(NamedTuple):
    """+1 for each right object, value and link, and -1 for each extra object or wrong value."""

    objects: np.ndarray  # for each object of the state: for itself and its values
    links: list[tuple[str, int, int, bool]]  # type, source, target, and whether it is right
    wanted: list[str]  # the type of each gold link

    def of_links(self, prices: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
        """What each object earns as the source of links, and the same again by their targets."""
        as_source, as_target = np.zeros((2, len(self.objects)))
        for name, source, target, is_right in self.links:
            earned = 1 if is_right else -prices[name]
            as_source[source] += earned
            as_target[target] += earned
        return as_source, as_target


def link_prices(rewards: Sequence[Reward], least: float) -> dict[str, float]:
    """The cost of a wrong link of each type: F / (2 - F), at which the best policy also raises that type's F1.

    At full price the best early policy is to hold everything, and from there it never samples the links that it should
    learn. So a type stays cheap to try until it is learnt, however long that takes.
    """
    wanted = Counter(name for reward in rewards for name in reward.wanted)
    tried = Counter(link[0] for reward in rewards for link in reward.links)
    right = Counter(link[0] for reward in rewards for link in reward.links if link[-1])
    return {
        name: max(least, right[name] / (wanted[name] + tried[name] - right[name])) if wanted[name] else 1.0
        for name in tried
    }


def final_graph(record: Record) -> Graph:
    """What holds at the end, with no place in the text for any object that its values or links can identify."""
    graph = Graph.from_record(record)
    nodes = {}
    for id, node in graph.nodes.items():
        nodes[id] = replace(node, mentions=set() if node.facts else node.mentions, characters=set())
    return Graph(nodes, [edge for edge in graph.edges if edge.until is None])


def reward(state: State, gold: Graph) -> Reward:
    pairs = match_objects(gold, to_graph(state))
    objects = np.full(len(state.objects), -1.0)
    for obj in state.objects:
        if obj.number in pairs:
            wanted = gold.nodes[pairs[obj.number]].values
            known = ((name, values[0].text) for name, values in obj.properties.items() if name in wanted)
            objects[obj.number] = 1 + sum(1 if wanted[name] == text else -1 for name, text in known)
    right = {edge[:3] for edge in gold.edges}
    held = (period.change[1:] for period in state.periods if period.until is None)
    links = [(name, a, b, (name, pairs.get(a), pairs.get(b)) in right) for name, a, b in held]
    return Reward(objects, links, [edge[0] for edge in right])
