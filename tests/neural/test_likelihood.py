import numpy as np
import pytest
import torch
from torch.nn import functional

from spacy_oonp.neural.likelihood import any_place_loss


def test_values_with_one_place_each_give_binary_cross_entropy():
    logits, truth = torch.tensor([[1.0, -2.0], [0.5, 3.0]]), torch.tensor([[1.0, 0.0], [0.0, 1.0]])
    wanted = functional.binary_cross_entropy_with_logits(logits, truth, reduction="sum")
    assert any_place_loss(logits, [[0], [3]], np.ones(1)).item() == pytest.approx(wanted.item())


def test_one_good_place_is_nearly_enough_and_no_place_is_a_negative():
    logits = torch.tensor([6.0, -3.0, -3.0], requires_grad=True)
    together = any_place_loss(logits, [[0, 1, 2]], np.ones(1))
    assert together < any_place_loss(logits, [[0], [1], [2]], np.ones(1)) / 10
    together.backward()
    assert (logits.grad < 0).all()


def test_what_is_unknown_costs_nothing():
    assert any_place_loss(torch.tensor([9.0, 9.0]), [], np.zeros(1)) == 0
