"""A trained network as an ONNX graph that computes in 8 bits.

The graph is written out here because the stock quantiser takes one scale from a whole batch, which
makes a score depend on its batch-mates. Here each token has its own scale.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from stereometer.pipeline.models import MAX_TOKENS
from stereometer.training.networks import LEVELS, Network, nearest_levels

# The name of a value in the graph, or a constant.
Value = str | np.ndarray | torch.Tensor

# The byte that stands for 0.
_CENTRE = np.array(128, dtype=np.uint8)
# Not 127: x86 processors without VNNI add two products in 16 bits, which would overflow. The
# runtime's own remedy, x64quantprecision, halves the speed of those that have it.
_TOP_WEIGHT = 64
# The domain of onnxruntime's own operators.
_RUNTIME = "com.microsoft"


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Add a node, and give the name of its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray | torch.Tensor) -> str:
        name = f"constant{len(self.constants)}"
        array = value.detach().cpu().numpy() if isinstance(value, torch.Tensor) else value
        self.constants.append(numpy_helper.from_array(array, name))
        return name


@torch.no_grad()
def export(network: Network, path: Path) -> None:
    """The graph maps unpadded rows of tokens to outputs by token."""
    encoder, head = network.cpu().encoder, network.head
    graph = _Graph()
    hidden = _norm(graph, _words(graph, encoder), encoder.embeddings.LayerNorm)
    attention = _Attention(graph, encoder)
    for layer in encoder.encoder.layer:
        attended = _linear(
            graph, attention(hidden, layer.attention.self), layer.attention.output.dense
        )
        hidden = _norm(graph, graph("Add", attended, hidden), layer.attention.output.LayerNorm)
        wide = graph("Gelu", _linear(graph, hidden, layer.intermediate.dense))
        narrow = _linear(graph, wide, layer.output.dense)
        hidden = _norm(graph, graph("Add", narrow, hidden), layer.output.LayerNorm)
    outputs = graph("Add", graph("MatMul", hidden, head.weight.T), head.bias)
    shape = graph("Concat", graph("Shape", "tokens"), _ints(head.out_features), axis=0)
    result = graph("Reshape", outputs, shape)

    sizes = ["texts", "length"]
    body = helper.make_graph(
        graph.nodes,
        path.stem,
        [helper.make_tensor_value_info("tokens", TensorProto.INT64, sizes)],
        [helper.make_tensor_value_info(result, TensorProto.FLOAT, [*sizes, head.out_features])],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
    model = helper.make_model(body, ir_version=9, opset_imports=versions)
    onnx.save(model, path)


def _words(graph: _Graph, encoder: Any) -> str:
    """A row for each token of the batch. The table holds two 4-bit codes in each byte."""
    table = encoder.embeddings.word_embeddings.weight
    codes = nearest_levels(table) if table.requires_grad else torch.bucketize(table, LEVELS)
    packed = (codes[:, 0::2] * len(LEVELS) + codes[:, 1::2]).to(torch.uint8)
    rows = graph("Cast", graph("Gather", packed, "tokens"), to=TensorProto.INT32)
    pairs = graph("Gather", torch.cartesian_prod(LEVELS, LEVELS), rows)
    return graph("Reshape", pairs, _ints(-1, table.shape[1]))


def _norm(graph: _Graph, rows: str, norm: torch.nn.LayerNorm) -> str:
    return graph("LayerNormalization", rows, norm.weight, norm.bias, epsilon=norm.eps)


def _quantised(graph: _Graph, rows: str) -> tuple[str, str]:
    """Bytes, and the size of each row's step."""
    peak = graph("ReduceMax", graph("Abs", rows), _ints(1))
    step = graph("Add", graph("Div", peak, _float(127)), _float(1e-12))
    return graph("QuantizeLinear", graph("Div", rows, step), _float(1), _CENTRE), step


def _linear(graph: _Graph, rows: str, linear: torch.nn.Linear) -> str:
    # The runtime merges repeated nodes, so rows that feed three layers are quantised once.
    codes, row_step = _quantised(graph, rows)
    column_step = linear.weight.abs().amax(dim=1) / _TOP_WEIGHT
    weight = (linear.weight.T / column_step).round().to(torch.int8)
    product = graph(
        "MatMulIntegerToFloat", codes, weight, _float(1), column_step, _CENTRE, domain=_RUNTIME
    )
    return graph("Add", graph("Mul", product, row_step), linear.bias)


class _Attention:
    """DeBERTa's attention, of content to content and each to position (He et al. 2021, eq. 4)."""

    def __init__(self, graph: _Graph, encoder: Any) -> None:
        self._graph = graph
        self._heads, self._width = encoder.config.num_attention_heads, encoder.config.hidden_size
        self._positions = encoder.encoder.get_rel_embedding()
        shape = graph("Shape", "tokens")
        self._by_head = graph("Concat", shape, _ints(self._heads, -1), axis=0)

        # For each two tokens, the row of `positions` that stands for their distance.
        span, places = len(self._positions) // 2, torch.arange(MAX_TOKENS)
        table = (places[:, None] - places + span).clamp(0, 2 * span - 1)
        length = graph("Gather", shape, _ints(1))
        square = graph("Concat", length, length, axis=0)
        distances = graph("Slice", table, _ints(0, 0), square)
        full = graph("Concat", graph("Gather", shape, _ints(0)), _ints(self._heads), square, axis=0)
        self._from_query = graph("Expand", distances, full)
        self._from_key = graph("Expand", graph("Transpose", distances), full)

    def __call__(self, hidden: str, layer: Any) -> str:
        graph = self._graph
        query, key, value = (
            graph(
                "Transpose",
                graph("Reshape", _linear(graph, hidden, projection), self._by_head),
                perm=[0, 2, 1, 3],
            )
            for projection in (layer.query_proj, layer.key_proj, layer.value_proj)
        )
        scores = graph("MatMul", query, self._turned(key))
        scores = graph("Add", scores, self._to_position(query, layer.key_proj, self._from_query))
        by_key = self._to_position(key, layer.query_proj, self._from_key)
        scores = graph("Add", scores, self._turned(by_key))
        scale = _float((3 * self._width / self._heads) ** -0.5)
        mixed = graph("MatMul", graph("Softmax", graph("Mul", scores, scale)), value)
        return graph(
            "Reshape", graph("Transpose", mixed, perm=[0, 2, 1, 3]), _ints(-1, self._width)
        )

    def _to_position(self, content: str, projection: torch.nn.Linear, distances: str) -> str:
        positions = projection(self._positions).unflatten(1, (self._heads, -1)).permute(1, 2, 0)
        scores = self._graph("MatMul", content, positions)
        return self._graph("GatherElements", scores, distances, axis=3)

    def _turned(self, matrices: str) -> str:
        return self._graph("Transpose", matrices, perm=[0, 1, 3, 2])


def _ints(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.int64)


def _float(value: float) -> np.ndarray:
    return np.array(value, dtype=np.float32)
