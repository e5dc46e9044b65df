"""AdaDelta, which thinc lacks."""

from typing import Any

from thinc.api import Optimizer, get_array_module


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
