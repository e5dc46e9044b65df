"""The vector part of the carry-on memory: the reader state, and a memory for each object.

Each span of each state has one row in two tables. `context` is the span as the reader sees it, after all earlier
actions. `objects` is the memory of the object that the span was assigned to, just after that. The last row is zeros.
A rollout fills the tables a step at a time; training fills them again at once, which makes gradients cheap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..reading.state import State
from .inline import Inline
from .layers import Recurrence, as_index, take
from .settings import Settings


class Memory(NamedTuple):
    inline: Inline
    context: Tensor
    objects: Tensor
    bases: dict[State, int]  # each state's first row


def _last_action(state: State, step: int) -> int:
    """The action before a step, for the action history: none, Skip, or New or Assign of a class."""
    if not step:
        return 0
    obj = state.touched[step - 1]
    return 2 + 2 * obj.type_id + (obj.steps[0] < step - 1) if obj else 1


class CarryOnMemory(nn.Module):
    def __init__(self, settings: Settings, n_classes: int) -> None:
        super().__init__()
        width = settings.hidden_width
        self.history = nn.Embedding(2 + 2 * n_classes, width)
        self.reader = Recurrence(settings.cell, width, width) if "reader_state" in settings.features else None
        self.update = Recurrence(settings.cell, width, width) if "object_memory" in settings.features else None

    def replay(self, inline: Inline, bases: dict[State, int]) -> Memory:
        """The tables of states that have been read to the end."""
        context = objects = spans = inline.spans
        if self.reader:
            rows = [base + step for state, base in bases.items() for step in range(len(state.touched))]
            actions = [_last_action(state, step) for state in bases for step in range(len(state.touched))]
            inputs = take(spans, rows) + take(self.history.weight, actions)
            outputs = self.reader(inputs, [len(state.touched) for state in bases])
            context = spans.index_add(0, as_index(rows, spans), outputs)
        if self.update:
            rows = [base + step for state, base in bases.items() for obj in state.objects for step in obj.steps]
            outputs = self.update(take(spans, rows), [len(obj.steps) for state in bases for obj in state.objects])
            objects = spans.index_add(0, as_index(rows, spans), outputs)
        return Memory(inline, context, objects, bases)


class RunningMemory:
    """Fills the tables as a rollout goes."""

    def __init__(self, layers: CarryOnMemory, inline: Inline, bases: dict[State, int]) -> None:
        self.memory = Memory(inline, inline.spans.clone(), inline.spans.clone(), bases)
        self._reader, self._update, self._history = layers.reader, layers.update, layers.history.weight
        self._zeros = len(inline.spans) - 1
        self._runs = {
            layer: (layer.stepper(), [torch.zeros_like(inline.spans) for _ in range(layer.n_states)])
            for layer in (layers.reader, layers.update)
            if layer
        }
        self._enter_next_spans(list(bases))

    def advance(self, states: Sequence[State]) -> None:
        """Take in the action that each state has just taken."""
        bases, zeros = self.memory.bases, self._zeros
        touched = [(bases[state], obj.steps) for state in states if (obj := state.touched[-1])]
        if self._update and touched:
            rows = [(base + steps[-1], base + steps[-2] if len(steps) > 1 else zeros, 0) for base, steps in touched]
            self._step(self._update, self.memory.objects, rows)
        self._enter_next_spans(states)

    def _enter_next_spans(self, states: Sequence[State]) -> None:
        zeros, rows = self._zeros, []
        for state in states:
            if not state.is_read:
                step = len(state.touched)
                row = self.memory.bases[state] + step
                rows.append((row, row - 1 if step else zeros, _last_action(state, step)))
        if self._reader and rows:
            self._step(self._reader, self.memory.context, rows)

    def _step(self, layer: Recurrence, table: Tensor, rows: list[tuple[int, int, int]]) -> None:
        step, states = self._runs[layer]
        if len(rows) == 1:  # one document: slices cost far less than gathering and scattering
            ((now, before, action),) = rows
            inputs = self.memory.inline.spans[now : now + 1]
            if layer is self._reader:
                inputs = inputs + self._history[action]
            outputs = step(inputs, [part[before : before + 1] for part in states])
            for part, output in zip(states, outputs):
                part[now : now + 1] = output
            table[now : now + 1].add_(outputs[0])
            return
        here, there, actions = as_index(np.array(rows).T, table).unbind()
        inputs = self.memory.inline.spans.index_select(0, here)
        if layer is self._reader:
            inputs += self._history.index_select(0, actions)
        outputs = step(inputs, [part.index_select(0, there) for part in states])
        for part, output in zip(states, outputs):
            part.index_copy_(0, here, output)
        table.index_add_(0, here, outputs[0])


def lay_out(inline: Inline, states: Sequence[State]) -> tuple[Inline, dict[State, int]]:
    """Give each state its own rows of the inline memory. States that read one document stand side by side."""
    rows: list[int] = []
    bases, first, previous = {}, 0, None
    for state in states:
        if previous and state.source is not previous:
            first += len(previous.spans)
        previous = state.source
        bases[state] = len(rows)
        rows += range(first, first + len(previous.spans))
    spans = torch.cat((take(inline.spans, rows), inline.spans.new_zeros(1, inline.spans.shape[1])))
    antecedents = inline.antecedents and inline.antecedents._replace(starts=inline.antecedents.starts[rows])
    return inline._replace(spans=spans, extents=inline.extents[rows], antecedents=antecedents), bases
