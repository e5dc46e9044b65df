"""The actions that are open in a state.

A menu holds one or more decisions. Each takes at most one of its options; taking none is Skip for a span, Hold for a
link and no value for a property. Every policy, the oracle included, only says which options to take.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from .action_space import OwnProperty
from .objects import ObjectState
from .state import State

Taken = list[tuple[int, float | None]]  # options, each with its probability


class Menu(Protocol):
    state: State
    is_forced: bool  # whether each decision must take an option

    @property
    def size(self) -> int:
        """The number of decisions."""

    @property
    def groups(self) -> Sequence[int] | np.ndarray:
        """The decision that each option belongs to."""

    def subjects(self) -> Sequence[int] | np.ndarray:
        """For each decision, a step that stands for the object that it is about."""

    def apply(self, taken: Taken) -> None: ...


class SpanMenu:
    """New, Assign or Skip for the next span. An option is a class and an object of it, or None for a new one."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.step = len(state.touched)
        self.span = span = state.document.steps[self.step]
        owner = state.owner(span)
        # Each given event index is one object, and so is the whole text for a document class.
        is_given = not state.anchors if span.is_event else span.mention is None
        self.options: list[tuple[int, ObjectState | None]] = [
            (type_id, None) for type_id in span.type_ids if state.may_begin(span, type_id)
        ]
        # The second look decides on the object of a faint span.
        self.is_forced = is_given or owner is not None or (span.is_faint and bool(self.options))
        if owner:
            self.options = [(owner.type_id, owner)]
        elif not is_given:
            self.options += [(type_id, obj) for type_id in span.type_ids for obj in state.candidates(span, type_id)]
        self.groups = [0] * len(self.options)
        self.size = 1 if self.options else 0

    def offer(self, obj: ObjectState) -> int:
        """The option of assigning to an object. It is added if the object is not among the bounded candidates."""
        for option, (_, candidate) in enumerate(self.options):
            if candidate is obj:
                return option
        self.options.append((obj.type_id, obj))
        self.groups.append(0)
        return len(self.options) - 1

    def subjects(self) -> list[int]:
        return [self.step]

    def apply(self, taken: Taken) -> None:
        if not taken:
            self.state.skip()
        for option, score in taken:
            type_id, obj = self.options[option]
            if obj is None:
                self.state.new_object(type_id, score)
            else:
                self.state.assign(obj, score)


class PropertyOption(NamedTuple):
    obj: ObjectState
    spec: OwnProperty
    step: int  # the mention to copy
    value: int | None  # or the category's value


class PropertyMenu:
    """Once the text is read: each object's categories, and the mention that each of its texts is copied from."""

    is_forced = False

    def __init__(self, state: State) -> None:
        self.state = state
        self.options: list[PropertyOption] = []
        self.groups: list[int] = []
        self.decisions: list[tuple[ObjectState, OwnProperty]] = []
        for obj in state.objects:
            for spec in state.action_space.own_properties[obj.type_id]:
                if obj.given and spec.name in obj.given.values:
                    continue
                if spec.values:
                    options = [PropertyOption(obj, spec, obj.steps[0], i) for i in range(len(spec.values))]
                else:
                    options = [PropertyOption(obj, spec, step, None) for step in self._spellings(obj)]
                decisions = [[option] for option in options] if spec.is_many else [options]
                for rivals in filter(None, decisions):
                    self.options += rivals
                    self.groups += [len(self.decisions)] * len(rivals)
                    self.decisions.append((obj, spec))
        self.size = len(self.decisions)

    def _spellings(self, obj: ObjectState) -> list[int]:
        """The first mention of each different text."""
        document = self.state.document
        steps = document.naming_steps(obj.steps)
        first = {document.text_of(document.steps[step]): step for step in reversed(steps)}
        return sorted(first.values())

    def subjects(self) -> list[int]:
        return [obj.steps[0] for obj, _ in self.decisions]

    def apply(self, taken: Taken) -> None:
        for index, score in taken:
            obj, spec, step, value = self.options[index]
            source = self.state.document.steps[step] if value is None else spec.values[value]
            self.state.update(obj, spec.name, source, score)
