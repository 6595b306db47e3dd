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
# How far below 0 an activation can go.
_LEAST_ACTIVATION = 0.17
_SIZES = ["texts", "length"]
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
def export(network: Network, *paths: Path) -> None:
    """A file for each depth of the network. The first maps unpadded rows of tokens to outputs.

    Where another file follows, each token's state comes after its outputs, for that file to take.
    """
    encoder, first = network.cpu().encoder, 0
    width = encoder.config.hidden_size
    for path, head, depth in zip(paths, network.heads, network.depths, strict=True):
        graph = _Graph()
        if first:
            given = helper.make_tensor_value_info("states", TensorProto.FLOAT, [*_SIZES, width])
            hidden = graph("Reshape", given.name, _ints(-1, width))
        else:
            given = helper.make_tensor_value_info("tokens", TensorProto.INT64, _SIZES)
            hidden = _norm(graph, _words(graph, encoder), encoder.embeddings.LayerNorm)
        shape = graph("Shape", given.name, end=len(_SIZES))
        attention = _Attention(graph, encoder, shape)
        for layer in encoder.encoder.layer[first:depth]:
            hidden = _layer(graph, hidden, layer, attention)
        outputs = _float_linear(graph, hidden, head)
        if depth != network.depths[-1]:
            outputs = graph("Concat", outputs, hidden, axis=1)
        _save(
            graph, given, graph("Reshape", outputs, graph("Concat", shape, _ints(-1), axis=0)), path
        )
        first = depth


def _save(graph: _Graph, given: onnx.ValueInfoProto, result: str, path: Path) -> None:
    found = helper.make_tensor_value_info(result, TensorProto.FLOAT, [*_SIZES, "outputs"])
    body = helper.make_graph(graph.nodes, path.stem, [given], [found], graph.constants)
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
    onnx.save(helper.make_model(body, ir_version=9, opset_imports=versions), path)


def _layer(graph: _Graph, hidden: str, layer: Any, attention: "_Attention") -> str:
    attended = attention(hidden, layer.attention.self)
    hidden = _merged(graph, hidden, attended, layer.attention.output)
    widen = layer.intermediate
    wide = _linear(graph, hidden, widen.dense.weight, widen.dense.bias)
    is_relu = isinstance(widen.intermediate_act_fn, torch.nn.ReLU)
    wide = graph("Relu" if is_relu else "Gelu", wide)
    return _merged(graph, hidden, wide, layer.output, is_activated=True)


def _merged(graph: _Graph, hidden: str, news: str, block: Any, is_activated: bool = False) -> str:
    change = _linear(graph, news, block.dense.weight, block.dense.bias, is_activated)
    return _norm(graph, graph("Add", change, hidden), block.LayerNorm)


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


def _float_linear(graph: _Graph, rows: str, linear: Any) -> str:
    return graph("Add", graph("MatMul", rows, linear.weight.T), linear.bias)


def _linear(
    graph: _Graph, rows: str, weight: torch.Tensor, bias: torch.Tensor, is_activated: bool = False
) -> str:
    peak = graph("ReduceMax", rows if is_activated else graph("Abs", rows), _ints(1), keepdims=0)
    least = _float(_LEAST_ACTIVATION if is_activated else 1e-9)
    row_step = graph("Div", graph("Max", peak, least), _float(127))
    centres = graph("Expand", _CENTRE, graph("Shape", row_step))
    codes = graph("QuantizeLinear", rows, row_step, centres, axis=0)
    column_step = weight.abs().amax(dim=1) / _TOP_WEIGHT
    rounded = (weight.T / column_step).round().to(torch.int8)
    product = graph(
        "MatMulIntegerToFloat", codes, rounded, _float(1), column_step, _CENTRE, domain=_RUNTIME
    )
    return graph("Add", graph("Mul", product, graph("Unsqueeze", row_step, _ints(1))), bias)


class _Attention:
    """DeBERTa's attention, of content to content and each to position (He et al. 2021, eq. 4)."""

    def __init__(self, graph: _Graph, encoder: Any, shape: str) -> None:
        self._graph = graph
        self._heads, self._width = encoder.config.num_attention_heads, encoder.config.hidden_size
        self._positions = encoder.encoder.get_rel_embedding()
        self._by_head = graph("Concat", shape, _ints(3, self._heads, -1), axis=0)

        # For each two tokens, the row of `positions` that stands for their distance.
        span, places = len(self._positions) // 2, torch.arange(MAX_TOKENS)
        table = (places[:, None] - places + span).clamp(0, 2 * span - 1).to(torch.int32)
        length = graph("Gather", shape, _ints(1))
        square = graph("Concat", length, length, axis=0)
        distances = graph("Slice", table, _ints(0, 0), square)
        full = graph("Concat", graph("Gather", shape, _ints(0)), _ints(self._heads), square, axis=0)
        self._distances = graph("Expand", distances, full)

    def __call__(self, hidden: str, layer: Any) -> str:
        graph, scale = self._graph, (3 * self._width / self._heads) ** -0.5
        parts = (layer.query_proj, scale), (layer.key_proj, 1), (layer.value_proj, 1)
        weight = torch.cat([part.weight * factor for part, factor in parts])
        bias = torch.cat([part.bias * factor for part, factor in parts])
        together = graph("Reshape", _linear(graph, hidden, weight, bias), self._by_head)
        together = graph("Transpose", together, perm=[2, 0, 3, 1, 4])
        query, key, value = (graph("Gather", together, np.array(part)) for part in range(3))

        def by_key(rows: Value) -> str:
            return graph("FusedMatMul", rows, key, transB=1, domain=_RUNTIME)

        to_position = graph("MatMul", query, self._placed(layer.key_proj).mT)
        from_position = by_key(self._placed(layer.query_proj) * scale)
        scores = by_key(query)
        for by_distance, axis in ((to_position, 3), (from_position, 2)):
            gathered = graph("GatherElements", by_distance, self._distances, axis=axis)
            scores = graph("Add", scores, gathered)
        mixed = graph("MatMul", graph("Softmax", scores), value)
        return graph(
            "Reshape", graph("Transpose", mixed, perm=[0, 2, 1, 3]), _ints(-1, self._width)
        )

    def _placed(self, projection: torch.nn.Linear) -> torch.Tensor:
        """For each head, a row for each distance."""
        rows: torch.Tensor = projection(self._positions)
        return rows.view(len(rows), self._heads, -1).transpose(0, 1)


def _ints(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.int64)


def _float(value: float) -> np.ndarray:
    return np.array(value, dtype=np.float32)
