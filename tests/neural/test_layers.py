import numpy as np
import pytest
import torch

from spacy_oonp.neural import layers
from spacy_oonp.neural.layers import Recurrence, on_joined, pool


@pytest.mark.parametrize("cell", ["lstm", "gru"])
@pytest.mark.parametrize("reverse", [False, True])
def test_blocks_give_the_outputs_and_gradients_of_each_sequence_alone(cell, reverse, monkeypatch):
    monkeypatch.setattr(layers, "MAX_PADDED", 32)
    monkeypatch.setattr(layers, "MAX_SEQUENCES", 4)
    lengths = [9, 0, 70, 1, 8, 33, 17, 16]
    layer, inputs = Recurrence(cell, 3, 5), torch.randn(sum(lengths), 3, requires_grad=True)
    parts = [part for part in inputs.split(lengths) if len(part)]
    alone = torch.cat([layer.rnn(part.flip(0))[0].flip(0) if reverse else layer.rnn(part)[0] for part in parts])
    together = layer(inputs, lengths, reverse=reverse)
    torch.testing.assert_close(together, alone)
    torch.testing.assert_close(*(torch.autograd.grad(outputs.sum(), inputs) for outputs in (together, alone)))


def test_pooling_is_the_same_with_and_without_gradients():
    table, rows, starts = torch.randn(6, 4) - 2, np.array([5, 1, 2, 2, 0]), np.array([0, 0, 2, 2, 5])
    assert torch.equal(pool(table, rows, starts), pool(table.clone().requires_grad_(), rows, starts))


def test_a_layer_takes_two_tables_as_if_they_were_joined():
    layer, table = torch.nn.Linear(5, 3), torch.randn(4, 5)
    torch.testing.assert_close(on_joined(layer, table[:, :2], table[:, 2:]), layer(table))
