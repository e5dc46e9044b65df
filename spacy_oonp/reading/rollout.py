"""The one reading loop. The oracle, string matching, sampling and greedy decoding differ only in their policy."""

from collections.abc import Sequence
from typing import Protocol

from .histories import HistoryMenu
from .link_menus import LinkMenu, UnnamedLinkMenu
from .menus import Menu, PropertyMenu, SpanMenu, Taken
from .second_look import pair_menus
from .state import State


class Policy(Protocol):
    def choose(self, menus: Sequence[Menu]) -> list[Taken]:
        """The options to take from each menu. All menus of one call are of one type."""

    def observe(self, states: Sequence[State]) -> None:
        """Called when each of these states has acted on one more span."""

    def decide_histories(self, menus: Sequence[HistoryMenu]) -> None:
        """Apply a history for each property that changes."""


def rollout(states: Sequence[State], policy: Policy) -> None:
    """Read all documents to their ends, one span of each at a time."""

    def decide(menus: Sequence[Menu]) -> None:
        if open_menus := [menu for menu in menus if menu.size]:
            for menu, taken in zip(open_menus, policy.choose(open_menus)):
                menu.apply(taken)
        for menu in menus:
            if not menu.size:
                menu.apply([])

    def end_sentences() -> None:
        ending = following
        while ending := [state for state in ending if state.is_at_sentence_end]:
            for state in ending:
                state.end_sentence()
            decide([UnnamedLinkMenu(state) for state in ending if state.action_space.unnamed_links])

    reading, following = states, [state for state in states if state.document.sentences]
    while reading := [state for state in reading if not state.is_read]:
        end_sentences()
        decide([SpanMenu(state) for state in reading])
        policy.observe(reading)
        touched = ((state, state.touched[-1]) for state in reading if state.action_space.timed_links)
        decide([LinkMenu(state, obj) for state, obj in touched if obj and state.action_space.partners[obj.type_id]])
    end_sentences()
    if histories := [menu for menu in map(HistoryMenu, following) if menu.rows]:
        policy.decide_histories(histories)
    decide([PropertyMenu(state) for state in states])
    for menus in pair_menus(state for state in states if state.objects and state.action_space.slots):
        decide(menus)
