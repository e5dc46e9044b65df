"""Muon and AdaDelta, which thinc lacks."""

from typing import Any

import torch
from thinc.api import Optimizer, get_array_module, xp2torch
from thinc.optimizers import FloatOrSeq
from torch import Tensor
from torch.nn import functional

from ..neural.layers import torch_threads

LEAST_SIDE = 32  # a narrower matrix has too few directions to gain from Muon
MOMENTUM = 0.95
DAMPING = 1e-5  # a direction with less than this share of an update's squared size is not raised fully
ADAM_STEP = 0.2  # the usual root mean square of Adam's step at a rate of 1, so that one rate serves both


class _Muon(Optimizer):
    def _adam(self, ops: Any, weights: Any, gradient: Any, lr_scale: float, key: Any, nr_upd: int) -> tuple[Any, Any]:
        """thinc calls this between clipping the gradient and decaying the weights."""
        if not key[1].startswith("torch.") or weights.ndim != 2 or min(weights.shape) < LEAST_SIDE:
            return super()._adam(ops, weights, gradient, lr_scale, key, nr_upd)
        if not gradient.any():  # a step has the same size however far the momentum has faded
            return weights, gradient
        if key not in self.mom1:
            self.mom1[key] = ops.xp.zeros_like(weights)
        latest = xp2torch(gradient)
        momentum = xp2torch(self.mom1[key]).lerp_(latest, 1 - MOMENTUM)
        rate = lr_scale * self.learn_rate * ADAM_STEP * max(weights.shape) ** 0.5
        with torch_threads(1):
            xp2torch(weights).sub_(_orthogonalise(latest.lerp(momentum, MOMENTUM)), alpha=rate)
        return weights, gradient


def _orthogonalise(update: Tensor) -> Tensor:
    """The matrix with the same singular vectors, and singular values of about 1."""
    if update.shape[0] > update.shape[1]:
        return _orthogonalise(update.T).T
    update = functional.normalize(update.flatten(), dim=0).view_as(update)
    gram = update @ update.T
    gram.diagonal().add_(DAMPING)  # before the decomposition, which fails where many rows are nearly zero
    squares, vectors = torch.linalg.eigh(gram)
    return (vectors * squares.clamp(min=DAMPING).rsqrt()) @ vectors.T @ update


def make_muon(
    learn_rate: FloatOrSeq, beta2: float = 0.99, L2: float = 0.0, grad_clip: float = 1.0, use_averages: bool = True
) -> Optimizer:
    """Muon (Jordan et al. 2024) for the matrices of our torch modules, and Adam for all other weights.

    Muon moves a matrix equally far in every direction of its update, so rare patterns keep up with common ones.
    """
    return _Muon(learn_rate, beta2=beta2, L2=L2, grad_clip=grad_clip, use_averages=use_averages)


class _AdaDelta(Optimizer):
    def __call__(self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> tuple[Any, Any]:
        xp, rho = get_array_module(weights), self.b2
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = xp.zeros_like(weights), xp.zeros_like(weights)
        steps: Any = self.mom1[key]
        squares: Any = self.mom2[key]
        squares += (1 - rho) * (gradient**2 - squares)
        step = gradient * xp.sqrt((steps + self.eps) / (squares + self.eps))
        steps += (1 - rho) * (step**2 - steps)
        weights -= lr_scale * self.learn_rate * step
        gradient *= 0
        return weights, gradient


def make_adadelta(rho: float = 0.95, eps: float = 1e-6) -> Optimizer:
    """AdaDelta (Zeiler 2012), which the paper trains with."""
    return _AdaDelta(1.0, beta2=rho, eps=eps, use_averages=False)
