"""Run a model's layers in torch, on a CPU or a GPU."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_BATCH_PIECES = 1536
_WIDTH_STEP = 32  # torch keeps a kernel for each shape that it meets, so fewer shapes take less memory
# A CPU with instructions for it multiplies in half precision several times faster, and the vectors differ by under 1%.
HAS_BFLOAT16: bool = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def stack_of(model: Any) -> tuple[str, nn.ModuleList]:
    """The list of a model's layers, and its name there."""
    for name, module in model.named_modules():
        if isinstance(module, nn.ModuleList) and len(module) == model.config.num_hidden_layers:
            return name, module
    raise ValueError("its layers share their weights")


def view_of(model: Any) -> Any:
    """A copy to run, which shares the model's weights. A model that has run has hooks, which cannot be pickled."""
    return deepcopy(model, {id(weights): weights for weights in model.parameters()}).eval()


def with_layers(model: Any, kept: slice) -> Any:
    """A view of the model that has only some of its layers."""
    name, layers = stack_of(view := view_of(model))
    view.set_submodule(name, layers[kept])
    view.config.num_hidden_layers = len(layers[kept])
    if kept.stop is not None:  # some models normalise their last layer's output, and this one is not the last
        view.config.tie_last_hidden_states = False
    if kinds := getattr(model.config, "layer_types", None):
        view.config.layer_types = kinds[kept]
    return view


def batches_of(windows: Sequence[list[int]]) -> Iterator[list[int]]:
    """The positions of windows of like length."""
    batch: list[int] = []
    for position in sorted(range(len(windows)), key=lambda position: -len(windows[position])):
        width = len(windows[batch[0]]) if batch else 0
        if batch and (width * (len(batch) + 1) > _BATCH_PIECES or width > 1.2 * len(windows[position]) + 4):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def run_layers(
    model: Any, windows: Sequence[list[int]], *, inputs: Sequence[Tensor] = (), exact: bool = False
) -> list[Tensor]:
    """For each window, every layer's output: [layers, pieces, width].

    With `inputs`, the first layer takes those in the place of the embeddings. `exact` keeps to float32.
    """
    width = -(-max(map(len, windows)) // _WIDTH_STEP) * _WIDTH_STEP
    padding = getattr(model.config, "pad_token_id", None) or 0
    ids = torch.tensor([window + [padding] * (width - len(window)) for window in windows], device=model.device)
    mask = torch.tensor([[i < len(window) for i in range(width)] for window in windows], device=model.device)
    with ExitStack() as stack:
        if inputs:
            given = torch.stack([functional.pad(rows, (0, 0, 0, width - len(rows))) for rows in inputs]).to(ids.device)
            stack.enter_context(stack_of(model)[1][0].register_forward_pre_hook(lambda _, usual: (given, *usual[1:])))
        stack.enter_context(torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16 and ids.is_cpu and not exact))
        _, *states = model(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
    return [rows[:, : len(window)] for window, rows in zip(windows, torch.stack(states, dim=1).float())]
