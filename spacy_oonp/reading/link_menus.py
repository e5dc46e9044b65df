"""The changes to links that are open while reading: after a mention, and at a sentence's end."""

from itertools import islice
from typing import NamedTuple

from .links import Change
from .menus import Taken
from .objects import Followed, ObjectState
from .spans import Span
from .state import State


class LinkOption(NamedTuple):
    change: Change
    other: ObjectState
    number: int  # among the action space's timed links
    is_outgoing: bool


class ChangeMenu:
    """Changes to links. Each option is a decision of its own, and not to take it is Hold."""

    is_forced = False

    def __init__(self, state: State) -> None:
        self.state = state
        self.step = len(state.touched) - 1
        self.options: list[LinkOption] = []

    @property
    def size(self) -> int:
        return len(self.options)

    @property
    def groups(self) -> range:
        return range(len(self.options))

    def subjects(self) -> list[int]:
        return [self.state.objects[option.change.source].steps[0] for option in self.options]

    def in_order(self, taken: Taken) -> Taken:
        """New before Del, so that a rule on a deletion sees its successor.

        Where max_targets leaves room for one of two new links, the likelier stays.
        """

        def rank(item: tuple[int, float | None]) -> tuple[bool, float]:
            change, score = self.options[item[0]].change, item[1] or 0
            changes = self.state.action_space.schema.links[change.link].changes
            return change.action == "del", score if changes else -score

        return sorted(taken, key=rank)


class LinkMenu(ChangeMenu):
    """New, Del or Hold for each link that the object just touched can have with a recent or linked one."""

    def __init__(self, state: State, obj: ObjectState) -> None:
        super().__init__(state)
        self.obj = obj
        self.span = state.document.steps[self.step]
        action_space, links, own = state.action_space, state.links, obj.number
        partners = action_space.partners[obj.type_id]
        others = {other.number: other for type_id in partners for other in state.recent(type_id)}
        for held in (links.outgoing[own], links.incoming[own]):
            others.update(
                (number, state.objects[number]) for _, number in islice(reversed(held), action_space.settings.recent)
            )
        others.pop(own, None)
        for other in others.values():
            for number, is_outgoing in partners.get(other.type_id, ()):
                name = action_space.timed_links[number]
                source, target = (own, other.number) if is_outgoing else (other.number, own)
                change = Change("del" if links.holds(name, source, target) else "new", name, source, target)
                if action_space.schema.links[name].changes or links.is_valid(change):
                    self.options.append(LinkOption(change, other, number, is_outgoing))

    def apply(self, taken: Taken) -> None:
        for index, score in self.in_order(taken):
            option = self.options[index]
            self.state.change_link(option.change, score, (option.other.steps[-1], self.step))


class UnnamedLinkMenu(ChangeMenu):
    """At a sentence's end, for each followed object, named or not: Del for its links, and New for recent targets."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sentence: Span = state.document.sentences[len(state.followed) - 1]
        self.sources: dict[int, Followed] = {each.obj.number: each for each in state.followed[-1]}
        action_space = state.action_space
        for own, (obj, *_) in self.sources.items():
            held = [state.objects[end] for _, direction, end in state.links_of(own) if direction == "out"]
            partners = action_space.partners[obj.type_id]
            latest = (other for type_id in partners for other in state.recent(type_id)[: action_space.settings.matches])
            for other in {other.number: other for other in (*held, *latest) if other is not obj}.values():
                for number, is_outgoing in partners[other.type_id]:
                    name = action_space.timed_links[number]
                    if is_outgoing and name in action_space.unnamed_links:
                        action = "del" if state.links.holds(name, own, other.number) else "new"
                        self.options.append(LinkOption(Change(action, name, own, other.number), other, number, True))

    def apply(self, taken: Taken) -> None:
        for index, score in self.in_order(taken):
            self.state.change_link(self.options[index].change, score, (), self.sentence.end)
