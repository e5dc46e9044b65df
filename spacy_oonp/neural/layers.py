"""Small building blocks. Sequences of different lengths travel as one flat tensor and a list of lengths."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

MAX_PADDED = 4096  # positions in one padded block; a larger one no longer fits the cache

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
        for block in _blocks(sizes):
            times = np.arange(_rounded(sizes[block[0]]))[:, None]
            is_real = times < sizes[block]
            rows = np.where(is_real, starts[block] + (sizes[block] - 1 - times if reverse else times), 0)
            places[rows[is_real]] = np.flatnonzero(is_real) + sum(len(output) for output in outputs)
            padded = take(inputs, rows.ravel()).view(*rows.shape, -1)
            outputs.append(self.rnn(padded)[0].flatten(0, 1))
        if not outputs:
            return inputs.new_zeros(0, self.width)
        return take(outputs[0] if len(outputs) == 1 else torch.cat(outputs), places)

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


def _blocks(sizes: np.ndarray) -> Iterator[np.ndarray]:
    """Sequences of like length, longest first. One huge document never makes the others pad to its size."""
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    slack = 1.5 if torch.is_grad_enabled() else 1.1  # training has few sequences, and prediction enough to sort
    while len(order):
        padded = sizes[order[0]] * np.arange(1, len(order) + 1)
        fits = (padded <= slack * np.cumsum(sizes[order]) + 512) & (padded <= MAX_PADDED)
        count = len(order) if fits.all() else max(int(np.argmin(fits)), 1)
        yield order[:count]
        order = order[count:]


def to_device_of(array: np.ndarray, like: Tensor) -> Tensor:
    """The array as a tensor on another's device."""
    tensor = torch.from_numpy(array)
    return tensor if like.is_cpu else tensor.to(like.device)


def as_index(values: Sequence[int] | np.ndarray, like: Tensor) -> Tensor:
    return to_device_of(np.ascontiguousarray(values, dtype=np.int64), like)


def take(table: Tensor, rows: Sequence[int] | np.ndarray) -> Tensor:
    return table.index_select(0, as_index(rows, table))


def pool(table: Tensor, rows: np.ndarray, starts: np.ndarray, mode: str = "max") -> Tensor:
    """Pool the table's `rows` in runs that begin at `starts`. An empty run gives zeros."""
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
