"""Tune a model's top layers. The frozen ones below read each text only once, and their output is kept."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .frozen import FrozenLayers
from .torch_layers import batches_of, run_layers, stack_of, view_of, with_layers
from .windows import Pieces

WARMUP_STEPS = 50


class Tunable(NamedTuple):
    """A text's word vectors in training. The components that read them add their gradients to `gradient`."""

    vectors: np.ndarray
    gradient: np.ndarray


class TopLayers:
    def __init__(self, model: Any, frozen: FrozenLayers, clip: float, *, rate: float, steps: int) -> None:
        """The learning rate rises to `rate`, and falls to a tenth of it over `steps` updates, unless that is 0."""
        self._frozen, self._clip = frozen, clip
        depth, total = frozen.model.config.num_hidden_layers, model.config.num_hidden_layers
        self._first_mixed, self._n_mixed = total // 2, total - total // 2  # as in `mix`
        self._depth = depth
        self._top = with_layers(model, slice(depth, None))
        model.requires_grad_(False)
        self._weights = list(stack_of(self._top)[1].requires_grad_(True).parameters())
        self._optimizer = torch.optim.AdamW(self._weights, rate, weight_decay=0.01, fused=True)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer, lambda step: min((step + 1) / WARMUP_STEPS, max(1 - step / steps, 0.1) if steps else 1)
        )
        self._waiting: list[tuple[Tensor, Tunable]] = []
        self._check(view_of(model))

    @torch.no_grad()
    def _check(self, model: Any) -> None:
        windows = self._frozen.sample_windows()[:1]
        (whole,) = run_layers(model, windows, exact=True)
        (lower,) = run_layers(self._frozen.model, windows, exact=True)
        (top,) = run_layers(self._top, windows, inputs=[lower[-1]], exact=True)
        if not torch.allclose(top, whole[self._depth :], rtol=1e-3, atol=1e-3):
            raise ValueError("its top layers give other vectors when they run alone")

    def lower_output(self, texts: Sequence[Pieces]) -> list[np.ndarray]:
        """For each text, [1 or 2, pieces, width]: the last frozen layer, and the sum of any that count in the mix."""

        def keep(layers: Tensor) -> Tensor:
            mixed = layers[self._first_mixed :]
            return torch.stack([layers[-1], mixed.sum(0)]) if len(mixed) else layers[-1:].clone()

        nothing = [torch.zeros(1, 0, self._frozen.width)]
        # Half precision would overflow in models that do not normalise each layer's output.
        limit = torch.finfo(torch.half).max
        kept = self._frozen.read(texts, keep)
        return [torch.cat(windows or nothing, dim=1).clamp(-limit, limit).half().numpy() for windows in kept]

    def _read(self, texts: Sequence[Pieces], lower: Sequence[np.ndarray]) -> list[Tensor]:
        windows = [window for text in texts for window in text.windows]
        inputs = [
            part.to(self._top.device)
            for text, output in zip(texts, lower)
            if text.windows
            for part in torch.from_numpy(output).float().split(list(map(len, text.windows)), dim=1)
        ]
        mixed: dict[int, Tensor] = {}
        for batch in batches_of(windows):
            outputs = run_layers(self._top, [windows[i] for i in batch], inputs=[inputs[i][0] for i in batch])
            for i, layers in zip(batch, outputs):
                total = layers[-self._n_mixed :].sum(0) + inputs[i][1:].sum(0)
                mixed[i] = (total / self._n_mixed).clamp(-self._clip, self._clip)
        in_order = map(mixed.pop, range(len(windows)))
        return [text.by_word(list(islice(in_order, len(text.windows))), self._frozen.width) for text in texts]

    @torch.no_grad()
    def predict(self, texts: Sequence[Pieces], lower: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [vectors.half().cpu().numpy() for vectors in self._read(texts, lower)]

    def begin_update(self, texts: Sequence[Pieces], lower: Sequence[np.ndarray]) -> list[Tunable]:
        with torch.enable_grad():
            outputs = self._read(texts, lower)
        arrays = (output.detach().cpu().numpy() for output in outputs)
        tunables = [Tunable(array, np.zeros_like(array)) for array in arrays]
        self._waiting += [pair for pair in zip(outputs, tunables) if pair[0].requires_grad]
        return tunables

    def finish_update(self) -> None:
        """Learn from the gradients that all texts have gathered since the last call."""
        if not self._waiting:
            return
        outputs, tunables = zip(*self._waiting)
        self._waiting = []
        torch.autograd.backward(outputs, [torch.from_numpy(each.gradient).to(self._top.device) for each in tunables])
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()
