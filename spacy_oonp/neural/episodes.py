"""Training rollouts. They run without gradients and keep a tape, which is then scored again in one pass."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from torch import Tensor, nn

from ..reading.histories import HistoryMenu
from ..reading.link_menus import LinkMenu
from ..reading.menus import Menu, Taken
from ..reading.state import State
from ..reading.supervision.gold import Gold
from ..reading.supervision.oracle import consult_oracle
from .decisions import IMPOSSIBLE, Decisions
from .inline import Inline
from .layers import to_device_of
from .network import Network
from .policy import GreedyPolicy


class Entry(NamedTuple):
    """One call of a head. `marks` covers its outcomes: the acceptable ones, or those that were sampled."""

    prepared: Any
    decisions: Decisions
    marks: np.ndarray
    subjects: np.ndarray  # for each decision, the memory row of the object that it is about


class Replayed(NamedTuple):
    head: nn.Module
    decisions: Decisions
    log_probabilities: Tensor  # [outcomes]
    marked: Tensor  # [decisions]: the log-probability of the marked outcomes together
    subjects: np.ndarray
    is_none_marked: np.ndarray  # [decisions]


class RecordingPolicy(GreedyPolicy):
    def __init__(self, network: Network, inline: Inline, bases: dict[State, int]) -> None:
        super().__init__(network, inline.detach(), bases)
        self._inline = inline
        self._tape: dict[nn.Module, list[Entry]] = defaultdict(list)
        self.histories: Sequence[HistoryMenu] = ()

    def decide_histories(self, menus: Sequence[HistoryMenu]) -> None:
        """No other decision depends on them, so they are only kept for the loss."""
        self.histories = menus

    def record(self, menus: Sequence[Menu], prepared: Any, decisions: Decisions, marks: np.ndarray) -> None:
        subjects = np.concatenate([np.add(menu.subjects(), self.bases[menu.state]) for menu in menus])
        self._tape[self.network.head_for(menus[0])].append(Entry(prepared, decisions, marks, subjects))

    def replay(self) -> Iterator[Replayed]:
        """Score everything on the tape again, with gradients."""
        memory = self.network.carry_on.replay(self._inline, self.bases)
        for head, entries in self._tape.items():
            shifts = np.cumsum([0, *(len(entry.subjects) for entry in entries)])
            decisions = Decisions(
                np.concatenate([entry.decisions.groups + shift for entry, shift in zip(entries, shifts)]),
                np.concatenate([entry.decisions.is_forced for entry in entries]),
            )
            options, nones = zip(*(np.split(entry.marks, [len(entry.decisions.groups)]) for entry in entries))
            log_probabilities = decisions.log_probabilities(head(memory, [entry.prepared for entry in entries]))
            unmarked = to_device_of(~np.concatenate(options + nones), log_probabilities)
            marked = decisions.log_sum_exp(log_probabilities.masked_fill(unmarked, IMPOSSIBLE))
            subjects = np.concatenate([entry.subjects for entry in entries])
            yield Replayed(head, decisions, log_probabilities, marked, subjects, np.concatenate(nones))


class SamplingPolicy(RecordingPolicy):
    """Samples from the network, but tries every Del with a probability of at least `retry`."""

    def __init__(self, network: Network, inline: Inline, bases: dict[State, int], retry: float) -> None:
        super().__init__(network, inline, bases)
        self._retry = retry
        self.retried: list[np.ndarray] = []  # for each link decision on the tape, whether `retry` made it a Del

    def pick(self, menus: Sequence[Menu], prepared: Any, decisions: Decisions, scores: np.ndarray) -> np.ndarray:
        chosen = decisions.best(scores + np.random.gumbel(size=len(scores)))
        if isinstance(menus[0], LinkMenu):  # each of its options is a decision
            options = (option for menu in cast(Sequence[LinkMenu], menus) for option in menu.options)
            is_del = np.array([option.change.action == "del" for option in options])
            retried = is_del & (np.random.random(len(chosen)) < self._retry - np.exp(scores[: len(chosen)]))
            chosen[retried] = np.flatnonzero(retried)
            self.retried.append(retried)
        self.record(menus, prepared, decisions, np.bincount(chosen, minlength=len(scores)) > 0)
        return chosen


class SupervisedPolicy(RecordingPolicy):
    """Takes the acceptable outcome that the network likes best. An `exploring` state may take any outcome."""

    def __init__(
        self, network: Network, inline: Inline, bases: dict[State, int], golds: Mapping[State, Gold], explore: float
    ) -> None:
        super().__init__(network, inline, bases)
        self._golds = golds
        self._exploring = {state: np.random.random() < explore and state.action_space.has_choices for state in bases}
        self._needs_network = any(self._exploring.values()) or any(gold.is_weak for gold in golds.values())

    def choose(self, menus: Sequence[Menu]) -> list[Taken]:
        head = self.network.head_for(menus[0])
        is_last = head in (self.network.properties, self.network.pairs)
        if self._needs_network and not is_last:
            return super().choose(menus)
        # The oracle alone decides, so the network need not be asked; and nothing depends on the last decisions.
        decisions = Decisions.of(menus)
        scores = np.zeros(len(decisions.owners))
        chosen = self.pick(menus, head.prepare(menus, self.bases), decisions, scores)  # type: ignore[arg-type]
        return [[] for _ in menus] if is_last else decisions.taken(menus, chosen, scores)

    def pick(self, menus: Sequence[Menu], prepared: Any, decisions: Decisions, scores: np.ndarray) -> np.ndarray:
        options, nones = zip(*(consult_oracle(menu, self._golds[menu.state]) for menu in menus))
        acceptable = np.concatenate(options + nones)
        self.record(menus, prepared, decisions, acceptable)
        is_free = np.repeat([self._exploring[menu.state] for menu in menus], [menu.size for menu in menus])
        return decisions.best(np.where(acceptable | is_free[decisions.owners], scores, -np.inf))

    def observe(self, states: Sequence[State]) -> None:
        if self._needs_network:
            super().observe(states)
