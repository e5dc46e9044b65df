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
        """`sample` is a window of ordinary text, which shows each column's usual value and which columns are large."""
        self._embeddings = model.embeddings
        inputs, graph = _linear_inputs(model, sample), _Graph(largest_weight())
        states = ["input"]
        for layer in stack_of(model)[1]:
            states.append(graph.layer(layer, states[-1], inputs, model.config.num_attention_heads))
        self._session = graph.to_session(model.config.hidden_size, states[1:])

    def __call__(self, window: list[int]) -> Tensor:
        """Every layer's output: [layers, pieces, width]."""
        embedded = self._embeddings(input_ids=torch.tensor([window])).numpy()
        return torch.from_numpy(self._session.run(None, {"input": embedded})[0])


def largest_weight() -> int:
    """Weights have 8 bits if the largest products come out right on this machine, and 7 if not.

    An x86 CPU without VNNI adds pairs of products in 16 bits, which 8-bit weights can overflow.
    """
    graph, ones = _Graph(127), torch.ones(64, 64)
    session = graph.to_session(len(ones), [graph.product("input", ones, torch.zeros(len(ones)), ones)])
    (found,) = session.run(None, {"input": ones[None].numpy()})
    return 127 if np.allclose(found, len(ones), rtol=1e-3) else 63


def _linear_inputs(model: Any, sample: list[int]) -> dict[nn.Module, Tensor]:
    """What each linear layer is given in float32: [pieces, columns]."""
    found: dict[nn.Module, Tensor] = {}

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        found[module] = inputs[0][0, : len(sample)]

    hooks = [linear.register_forward_pre_hook(note) for linear in _parts(stack_of(model)[1], nn.Linear)]
    try:
        run_layers(model, [sample], exact=True)
    finally:
        for hook in hooks:
            hook.remove()
    return found


def _excess(sample: Tensor) -> Tensor:
    """What to divide each column by. It is 1 for all but the largest tenth."""
    peaks = sample.abs().amax(0)
    return (peaks / peaks.quantile(0.9).clamp(min=1e-6)).clamp(min=1) ** _SMOOTHING


def _parts(module: nn.Module, kind: type) -> list[Any]:
    return [part for part in module.modules() if isinstance(part, kind)]


class _Graph:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, largest_weight: int) -> None:
        self._onnx, self._largest_weight = import_extra("onnx", extra="transformers"), largest_weight
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def layer(self, layer: nn.Module, state: str, samples: Mapping[nn.Module, Tensor], n_heads: int) -> str:
        query, key, value, merge, widen, narrow = _parts(layer, nn.Linear)
        first_norm, second_norm = _parts(layer, nn.LayerNorm)
        # Attention only averages the values, so its result is smoothed at no cost by dividing their weights.
        excess = _excess(samples[merge])
        weights = torch.cat([query.weight, key.weight, value.weight / excess[:, None]])
        together = self._linear(state, weights, torch.cat([query.bias, key.bias, value.bias / excess]), samples[query])
        thirds = [f"{state}.{part}" for part in ("query", "key", "value")]
        self._nodes.append(self._onnx.helper.make_node("Split", [together], thirds, axis=-1))
        attended = self._add("MultiHeadAttention", *thirds, domain=_FUSED, num_heads=n_heads)
        merged = self.product(attended, merge.weight * excess, merge.bias, samples[merge] / excess)
        state = self._sum_and_norm(state, merged, first_norm)
        widened = self._add("Gelu", self._linear(state, widen.weight, widen.bias, samples[widen]), domain=_FUSED)
        narrowed = self._linear(widened, narrow.weight, narrow.bias, samples[narrow])
        return self._sum_and_norm(state, narrowed, second_norm)

    def _linear(self, state: str, weights: Tensor, bias: Tensor, sample: Tensor) -> str:
        excess = _excess(sample)
        return self.product(self._add("Mul", state, 1 / excess), weights * excess, bias, sample / excess)

    def product(self, state: str, weights: Tensor, bias: Tensor, sample: Tensor) -> str:
        """`weights` is [outputs, columns], and `sample` is an example of `state`, [pieces, columns]."""
        scales = weights.abs().amax(1).clamp(min=1e-12) / self._largest_weight
        rounded = (weights / scales[:, None]).round()
        # Much of the input is the same for all pieces. The bias makes up for what rounding does to that part.
        bias = bias + (weights - rounded * scales[:, None]) @ sample.mean(0)
        return self._add("DynamicQuantizeMatMul", state, rounded.to(torch.int8).T, scales, "", bias, domain=_FUSED)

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

    def to_session(self, width: int, outputs: list[str]) -> Any:
        """It takes "input", [1, pieces, width], and gives one array, [outputs, pieces, width]."""
        helper = self._onnx.helper
        given, stacked = (
            helper.make_tensor_value_info(name, self._onnx.TensorProto.FLOAT, [count, "pieces", width])
            for name, count in (("input", 1), (self._add("Concat", *outputs, axis=0), len(outputs)))
        )
        graph = helper.make_graph(self._nodes, "layers", [given], [stacked], self._constants)
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        data = helper.make_model(graph, opset_imports=operator_sets, ir_version=8).SerializeToString()
        runtime = import_extra("onnxruntime", extra="transformers")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # windows run side by side instead, and no thread pool is lost in a fork
        # The optimiser would fuse each sum and norm into an operator that is five times slower than the two.
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it plans memory for each length of window, and few lengths come twice
        return runtime.InferenceSession(data, options, providers=["CPUExecutionProvider"])
