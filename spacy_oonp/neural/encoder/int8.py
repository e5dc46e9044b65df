"""Run the layers of a BERT-like model with 8-bit products on ONNX Runtime.

The graph is put together from the weights in under a second, so nothing is traced, exported or saved. Attention and
each quantised product are single fused operators.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...extras import import_extra
from .torch_layers import run_layers, stack_of

# In these, a layer is attention and then a feed-forward block, each followed by a sum and a norm.
_MODEL_TYPES = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")
_FUSED = "com.microsoft"
# Weights keep to 7 bits. A CPU without VNNI adds pairs of products in 16 bits, which 8-bit weights can overflow.
_LARGEST_WEIGHT = 63
# A few columns of a layer's input are far larger than the rest, and would use up the 8 bits. This power of their
# excess is moved into the weights, as in SmoothQuant (Xiao et al. 2023).
_SMOOTHING = 0.6


def has_known_layers(model: Any) -> bool:
    config = model.config
    return (
        config.model_type in _MODEL_TYPES
        and getattr(config, "hidden_act", getattr(config, "activation", None)) == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


class Int8Layers:
    """It reads one window at a time, so that a text's vectors never depend on the others in its batch."""

    @torch.no_grad()
    def __init__(self, model: Any, sample: list[int]) -> None:
        """`sample` is a window of ordinary text, which shows the large columns."""
        self._embeddings = model.embeddings
        graph = _Graph(_input_peaks(model, sample), model.config.num_attention_heads)
        states = ["input"]
        for layer in stack_of(model)[1]:
            states.append(graph.layer(layer, states[-1]))
        runtime = import_extra("onnxruntime", extra="transformers")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # windows run side by side instead, and no thread pool is lost in a fork
        # The optimiser would fuse each sum and norm into an operator that is five times slower than the two.
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        data = graph.to_bytes(model.config.hidden_size, states[1:])
        self._session = runtime.InferenceSession(data, options, providers=["CPUExecutionProvider"])

    def __call__(self, window: list[int]) -> Tensor:
        """Every layer's output: [layers, pieces, width]."""
        embedded = self._embeddings(input_ids=torch.tensor([window])).numpy()
        return torch.from_numpy(np.concatenate(self._session.run(None, {"input": embedded})))


def _input_peaks(model: Any, sample: list[int]) -> dict[nn.Module, Tensor]:
    """For each linear layer, the largest magnitude in each column of its input."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[module] = inputs[0][0, : len(sample)].abs().amax(0)

    hooks = [linear.register_forward_pre_hook(note) for linear in _parts(stack_of(model)[1], nn.Linear)]
    try:
        run_layers(model, [sample], exact=True)
    finally:
        for hook in hooks:
            hook.remove()
    return peaks


def _parts(module: nn.Module, kind: type) -> list[Any]:
    return [part for part in module.modules() if isinstance(part, kind)]


class _Graph:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, peaks: Mapping[nn.Module, Tensor], n_heads: int) -> None:
        self._onnx, self._peaks, self._n_heads = import_extra("onnx", extra="transformers"), peaks, n_heads
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def layer(self, layer: nn.Module, state: str) -> str:
        query, key, value, merge, widen, narrow = _parts(layer, nn.Linear)
        first_norm, second_norm = _parts(layer, nn.LayerNorm)
        thirds = [f"{state}.{part}" for part in ("query", "key", "value")]
        together = self._linear(state, query, key, value)
        self._nodes.append(self._onnx.helper.make_node("Split", [together], thirds, axis=-1))
        attended = self._add("MultiHeadAttention", *thirds, domain=_FUSED, num_heads=self._n_heads)
        state = self._sum_and_norm(state, self._linear(attended, merge), first_norm)
        widened = self._add("Gelu", self._linear(state, widen), domain=_FUSED)
        return self._sum_and_norm(state, self._linear(widened, narrow), second_norm)

    def _linear(self, state: str, *linears: nn.Linear) -> str:
        peaks = self._peaks[linears[0]]
        excess = (peaks / peaks.quantile(0.9).clamp(min=1e-6)).clamp(min=1) ** _SMOOTHING
        weights = torch.cat([linear.weight for linear in linears]) * excess
        scales = weights.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT
        rounded = (weights / scales[:, None]).round().to(torch.int8).T
        bias = torch.cat([linear.bias for linear in linears])
        smoothed = self._add("Mul", state, 1 / excess)
        return self._add("DynamicQuantizeMatMul", smoothed, rounded, scales, "", bias, domain=_FUSED)

    def _sum_and_norm(self, state: str, change: str, norm: nn.LayerNorm) -> str:
        total = self._add("Add", state, change)
        return self._add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def _add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        result = f"result{len(self._nodes)}"
        names = [given if isinstance(given, str) else f"{result}.{i}" for i, given in enumerate(inputs)]
        for name, given in zip(names, inputs):
            if isinstance(given, Tensor):
                self._constants.append(self._onnx.numpy_helper.from_array(given.detach().numpy(), name))
        self._nodes.append(self._onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def to_bytes(self, width: int, outputs: list[str]) -> bytes:
        helper = self._onnx.helper
        first, *rest = (
            helper.make_tensor_value_info(name, self._onnx.TensorProto.FLOAT, [1, "pieces", width])
            for name in ("input", *outputs)
        )
        graph = helper.make_graph(self._nodes, "layers", [first], rest, self._constants)
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=8).SerializeToString()
