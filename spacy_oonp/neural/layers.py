"""Small building blocks. Sequences of different lengths travel as one flat tensor and a list of lengths."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

MAX_PADDED = 4096  # positions in one padded block; a larger one no longer fits the cache
MAX_SEQUENCES = 256  # that run side by side

Step = Callable[[Tensor, list[Tensor]], Sequence[Tensor]]


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    if before != count:
        torch.set_num_threads(count)
    try:
        yield
    finally:
        if before != count:
            torch.set_num_threads(before)


class Dropout(nn.Module):
    """Acts only where gradients are taken, so that a training rollout chooses as prediction would."""

    rate = 0.0

    def forward(self, values: Tensor) -> Tensor:
        if not self.rate or not torch.is_grad_enabled():
            return values
        # Several times faster on a CPU than torch's own dropout.
        return values * torch.rand_like(values).ge_(self.rate).div_(1 - self.rate)


class Recurrence(nn.Module):
    """One LSTM or GRU, which runs over whole sequences or a step at a time with the same result."""

    def __init__(self, cell: str, n_in: int, width: int) -> None:
        super().__init__()
        self.rnn = {"lstm": nn.LSTM, "gru": nn.GRU}[cell](n_in, width)
        self.width = width
        self.n_states = 2 if cell == "lstm" else 1

    def forward(self, inputs: Tensor, lengths: Sequence[int], *, reverse: bool = False) -> Tensor:
        """[positions, n_in] to [positions, width]."""
        sizes = np.asarray(lengths, dtype=np.int64)
        starts = np.cumsum(sizes) - sizes
        places = np.zeros(len(inputs), dtype=np.int64)
        outputs: list[Tensor] = []
        state: list[Tensor] = []
        for block, first, stop in _blocks(sizes):
            times = np.arange(first, stop)[:, None]
            is_real = times < sizes[block]
            rows = np.where(is_real, starts[block] + (sizes[block] - 1 - times if reverse else times), 0)
            places[rows[is_real]] = np.flatnonzero(is_real) + sum(map(len, outputs))
            padded = take(inputs, rows.ravel()).view(*rows.shape, -1)
            output, state = self._run(padded, [part[:, : len(block)] for part in state] if first else [])
            outputs.append(output.flatten(0, 1))
        if not outputs:
            return inputs.new_zeros(0, self.width)
        return take(outputs[0] if len(outputs) == 1 else torch.cat(outputs), places)

    def _run(self, padded: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The outputs and the last state. Without a state, the sequences begin here."""
        if isinstance(self.rnn, nn.LSTM):
            output, last = self.rnn(padded, tuple(state) if state else None)
            return output, list(last)
        output, last = self.rnn(padded, state[0] if state else None)
        return output, [last]

    def stepper(self) -> Step:
        """One step, from inputs and a state to the next state: the output, and then an LSTM's cell."""
        rnn: Any = self.rnn
        weights = rnn.weight_ih_l0, rnn.weight_hh_l0, rnn.bias_ih_l0, rnn.bias_hh_l0
        if isinstance(rnn, nn.LSTM):
            return lambda inputs, state: torch.lstm_cell(inputs, state, *weights)
        return lambda inputs, state: [torch.gru_cell(inputs, state[0], *weights)]


def _rounded(length: int) -> int:
    """Round up by at most an eighth. torch compiles an LSTM kernel for each shape, so fewer shapes cost less."""
    unit = 1 << max(int(length).bit_length() - 4, 0)
    return -(-length // unit) * unit


def _blocks(sizes: np.ndarray) -> Iterator[tuple[np.ndarray, int, int]]:
    """Sequences, longest first, and the range of steps that they take together.

    The next block goes on with those that have not ended, so there is little padding.
    """
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    slack = 1.5 if torch.is_grad_enabled() else 1.0  # with gradients, another block costs more
    for start in range(0, len(order), MAX_SEQUENCES):
        block, first = order[start : start + MAX_SEQUENCES], 0
        while len(block):
            left = sizes[block] - first
            steps = min(left[0], MAX_PADDED // len(block))
            while steps > 8 and steps * len(block) > slack * np.minimum(left, steps).sum() + 256:
                steps = 3 * steps // 4
            steps = _rounded(int(steps))
            yield block, first, first + steps
            block, first = block[left > steps], first + steps


def to_device_of(array: np.ndarray, like: Tensor) -> Tensor:
    """The array as a tensor on another's device."""
    tensor = torch.from_numpy(array)
    return tensor if like.is_cpu else tensor.to(like.device)


def as_index(values: Sequence[int] | np.ndarray, like: Tensor) -> Tensor:
    return to_device_of(np.ascontiguousarray(values, dtype=np.int64), like)


def take(table: Tensor, rows: Sequence[int] | np.ndarray) -> Tensor:
    return table.index_select(0, as_index(rows, table))


def on_joined(layer: nn.Linear, left: Tensor, right: Tensor) -> Tensor:
    """The layer's output for two tables side by side, without the cost of copying them into one."""
    of_left, of_right = layer.weight.split([left.shape[1], right.shape[1]], dim=1)
    return functional.linear(left, of_left, layer.bias).addmm_(right, of_right.T)


def pool(table: Tensor, rows: np.ndarray, starts: np.ndarray, mode: str = "max") -> Tensor:
    """Pool the table's `rows` in runs that begin at `starts`. An empty run gives zeros."""
    # On a CPU, a scatter finds maxima many times faster. But it copies the rows, and its gradient is slow.
    if mode == "max" and not table.requires_grad and len(rows) <= 2 * len(table):
        runs = np.searchsorted(starts, np.arange(len(rows)), "right") - 1
        index = as_index(runs, table)[:, None].expand(-1, table.shape[1])
        zeros = table.new_zeros(len(starts), table.shape[1])
        return zeros.scatter_reduce_(0, index, take(table, rows), "amax", include_self=False)
    return functional.embedding_bag(as_index(rows, table), table, as_index(starts, table), mode=mode)


def pool_by(table: Tensor, keys: np.ndarray) -> tuple[Tensor, np.ndarray]:
    """The maximum over the rows of each key, and for each row its key's place among those."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return pool(table, order, starts), np.searchsorted(distinct, keys)


def ranges(firsts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The concatenation of range(first, first + size), and where each range starts in it."""
    starts = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(firsts - starts, sizes), starts


def log_sum_exp(scores: Tensor, groups: np.ndarray, count: int) -> Tensor:
    """[scores] to [count], where `groups` says which of those each score belongs to."""
    owners, zeros = as_index(groups, scores), scores.new_zeros(count)
    peaks = zeros.scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)
    return peaks + zeros.index_add(0, owners, (scores - peaks.index_select(0, owners)).exp()).log()
