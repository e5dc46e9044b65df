"""The policy of an untrained reader: it joins mentions by their names, and guesses nothing else."""

from collections.abc import Hashable, Sequence
from functools import cache

from .histories import HistoryMenu
from .menus import Menu, PropertyMenu, SpanMenu, Taken
from .names import Lexicon, without_possessive
from .objects import ObjectState
from .state import State
from .things import Things

_NO_WORDS = Lexicon()


class StringMatchPolicy:
    """Equal names are one object, and so are a name, its short forms and the terms that are defined for it."""

    def __init__(self, lexicon: Lexicon = _NO_WORDS) -> None:
        self._things = cache(lambda document: Things(document, lexicon))
        self._first_steps: dict[tuple[State, int, Hashable], int] = {}  # where each thing was first mentioned

    def choose(self, menus: Sequence[Menu]) -> list[Taken]:
        return [[(option, None) for option in self._options(menu)] for menu in menus]

    def observe(self, states: Sequence[State]) -> None:
        pass

    def decide_histories(self, menus: Sequence[HistoryMenu]) -> None:
        pass

    def _options(self, menu: Menu) -> list[int]:
        if isinstance(menu, SpanMenu):
            obj = self._object_of(menu)
            if obj and not menu.is_forced:
                return [menu.offer(obj)]
            return [0] if menu.is_forced or menu.options[0][1] is None else []
        if isinstance(menu, PropertyMenu):
            return self._best_names(menu)
        return []

    def _object_of(self, menu: SpanMenu) -> ObjectState | None:
        """The object that the mention's thing has so far."""
        state, span = menu.state, menu.span
        if span.mention is None:
            return None
        thing = self._things(state.document).of[span.mention]
        key = state, span.type_ids[0], thing
        step = self._first_steps.get(key)
        obj = state.known(span.type_ids[0], thing) if step is None else state.touched[step]
        if obj is None and state.may_begin(span, span.type_ids[0]):
            self._first_steps[key] = menu.step
        return obj if obj and obj.may_take(span) else None

    def _best_names(self, menu: PropertyMenu) -> list[int]:
        """Each object's first text property takes its fullest name. What further ones mean is not known."""
        document = menu.state.document
        things = self._things(document)

        def rank(step: int) -> tuple[bool, int, bool]:
            span = document.steps[step]
            bare = without_possessive(span.key)
            return span.mention not in things.terms, len(bare), len(bare) == len(span.key)

        best: dict[int, int] = {}
        for i, option in enumerate(menu.options):
            if option.value is None:
                held = menu.options[best.setdefault(option.obj.number, i)]
                if held.spec is option.spec and rank(option.step) > rank(held.step):
                    best[option.obj.number] = i
        return list(best.values())
