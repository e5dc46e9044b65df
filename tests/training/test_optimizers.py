import numpy as np
import pytest
import torch
from thinc.api import Adam, registry

from tests.components.samples import SMALL, TEXT, fit, toy_pipeline
from tests.reading.samples import thefts


def make(name, **settings):
    return registry.resolve({"optimizer": {"@optimizers": f"spacy_oonp.{name}.v1", **settings}})["optimizer"]


def test_adadelta_agrees_with_torch():
    ours, weights = make("AdaDelta"), np.ones((2, 3), dtype="f")
    reference = torch.ones(2, 3, requires_grad=True)
    theirs = torch.optim.Adadelta([reference], rho=0.95, eps=1e-6)
    for gradient in np.random.default_rng(0).normal(size=(20, 2, 3)).astype("f"):
        reference.grad = torch.tensor(gradient)
        theirs.step()
        weights, gradient = ours((0, "W"), weights, gradient)
        assert not gradient.any()
    assert weights - 1 == pytest.approx(reference.detach().numpy() - 1, abs=1e-6)


def test_adadelta_trains_the_reader_with_a_gru():
    nlp = toy_pipeline(model=SMALL | {"cell": "gru"})
    losses = fit(nlp, thefts(4), steps=10, optimizer=make("AdaDelta"))
    assert losses[-1] < 0.8 * losses[0]


def test_averaged_weights_reach_the_network_and_are_taken_back():
    nlp, optimizer = toy_pipeline(), Adam(0.01, use_averages=True)
    fit(nlp, thefts(4), steps=5, optimizer=optimizer)
    last = nlp(TEXT)._.ontology
    with nlp.use_params({key: value for key, value in optimizer.averages.items() if key[1] != "E"}):
        assert nlp(TEXT)._.ontology != last
    assert nlp(TEXT)._.ontology == last


def step_of(optimizer, name, gradient):
    weights, rest = optimizer((0, name), np.zeros_like(gradient), gradient.copy())
    assert not rest.any()
    return weights


@pytest.mark.parametrize("shape", [(32, 100), (100, 32)])
def test_muon_goes_equally_far_in_every_direction_of_the_gradient(shape):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    gradient = (left * np.linspace(1, 5, 32) @ right).astype("f", order="C")
    step = step_of(make("Muon", learn_rate=0.01), "torch.weight", gradient)
    assert step == pytest.approx(-0.02 * left @ right, abs=1e-4)
    assert np.sqrt(np.mean(step**2)) == pytest.approx(0.002, rel=0.01)


@pytest.mark.parametrize(("name", "shape"), [("E", (64, 64)), ("torch.weight", (3, 64)), ("torch.bias", (64,))])
def test_muon_leaves_embeddings_and_narrow_weights_to_adam(name, shape):
    gradient = np.random.default_rng(0).normal(size=shape).astype("f")
    expected = step_of(Adam(0.01, beta2=0.99), name, gradient)
    assert step_of(make("Muon", learn_rate=0.01), name, gradient) == pytest.approx(expected)


def test_muon_does_not_move_a_matrix_without_a_gradient():
    optimizer = make("Muon", learn_rate=0.01)
    assert step_of(optimizer, "torch.weight", np.eye(32, dtype="f")).any()
    assert not step_of(optimizer, "torch.weight", np.zeros((32, 32), dtype="f")).any()


def test_muon_stays_finite_where_most_rows_have_almost_no_gradient():
    chance = np.random.default_rng(0)
    for scale in np.logspace(-35, -15, 200):
        gradient = chance.normal(size=(64, 96)).astype("f")
        gradient[chance.permutation(64)[:58]] *= scale
        assert np.isfinite(step_of(make("Muon", learn_rate=0.01), "torch.weight", gradient)).all()
