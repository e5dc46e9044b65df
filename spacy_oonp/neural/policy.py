"""The network as a policy."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from ..reading.histories import HistoryMenu
from ..reading.menus import Menu, SpanMenu, Taken
from ..reading.rollout import rollout
from ..reading.second_look import PairMenu
from ..reading.state import State
from .carry_on import RunningMemory
from .decisions import Decisions
from .inline import Inline
from .network import Network


class GreedyPolicy:
    """Takes the likeliest outcome of each decision. Subclasses choose otherwise by overriding `pick`."""

    def __init__(self, network: Network, inline: Inline, bases: dict[State, int]) -> None:
        self.network = network
        self.bases = bases
        self._running = RunningMemory(network.carry_on, inline, bases)

    def choose(self, menus: Sequence[Menu]) -> list[Taken]:
        head = self.network.head_for(menus[0])
        prepared = head.prepare(menus, self.bases)  # type: ignore[arg-type]
        decisions = Decisions.of(menus)
        log_probabilities = decisions.normalise(head(self._running.memory, [prepared]).cpu().numpy())
        chosen = self.pick(menus, prepared, decisions, log_probabilities)
        return decisions.taken(menus, chosen, log_probabilities)

    def pick(self, menus: Sequence[Menu], prepared: Any, decisions: Decisions, scores: np.ndarray) -> np.ndarray:
        settings = menus[0].state.action_space.settings
        if settings.link_lean and isinstance(menus[0], PairMenu):
            scores = scores + settings.link_lean * (np.arange(len(scores)) < len(decisions.groups))
        elif (settings.event_lean or settings.further_lean) and isinstance(menus[0], SpanMenu):
            leans = [
                (menu.span.is_event and obj is None)
                * (settings.further_lean if menu.state.event_objects else settings.event_lean)
                for menu in cast(Sequence[SpanMenu], menus)
                for _, obj in menu.options
            ]
            scores = scores + np.array(leans + [0.0] * len(menus))
        return decisions.best(scores)

    def observe(self, states: Sequence[State]) -> None:
        self._running.advance(states)

    def decide_histories(self, menus: Sequence[HistoryMenu]) -> None:
        self.network.histories.decide(self._running.memory.inline, menus, self.bases)


@torch.inference_mode()
def read(network: Network, vectors: Tensor, states: Sequence[State]) -> None:
    """Read the states' documents to their ends. `vectors` is [tokens, width]."""
    rollout(states, GreedyPolicy(network, *network.encode(vectors, states)))
