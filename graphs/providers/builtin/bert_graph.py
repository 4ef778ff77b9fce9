"""The layers of a BERT model as an ONNX graph, built from its publisher's weights.

Its matrices can be quantised to 8-bit integers. A few of a token's activations are far larger than the rest, so plain
rounding would lose the others. Each matrix and its input are therefore first multiplied by the same rotation, which
spreads the large values and leaves their product as it is.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

INPUT = "tokens"  # one text's embeddings before their normalisation, a row for each token
_RUNTIME_DOMAIN = "com.microsoft"  # of onnxruntime's own operators
_STEP = np.float32(1 / 127)  # of an 8-bit integer, as a share of the largest value in its row
_ZERO = np.uint8(128)  # activations are unsigned, which is the form that processors multiply fastest

# A Hadamard matrix, applied to each run of 32 values. A larger one is more exact, and slower. The irregular signs keep
# an offset that all values share from gathering in one of them.
_SIGNS = np.array([[1 if sign == "+" else -1] for sign in "+++------++++++++++-++--++-+++--"])
_ROTATION = (_SIGNS * reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5) / np.sqrt(32)).astype(np.float32)


def bert_graph(config: Mapping[str, Any], weights: Mapping[str, np.ndarray], quantised: bool) -> bytes:
    builder = _Builder(config, weights, quantised)
    state = builder.normalised("embeddings.LayerNorm", INPUT)
    for number in range(config["num_hidden_layers"]):
        state = builder.layer(f"encoder.layer.{number}", state)
    return builder.serialised(state, config["hidden_size"])


def product_graph(matrix: np.ndarray) -> bytes:
    """One quantised product with a square matrix, by which to test a processor."""
    builder = _Builder({}, {}, quantised=True)
    return builder.serialised(builder.product(INPUT, matrix), len(matrix))


class _Builder:
    """Its methods take and return the names of tensors in the graph."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray], quantised: bool) -> None:
        self._config = config
        self._weights = weights
        self.product = self._product_of_integers if quantised else self._product_of_floats
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def serialised(self, output: str, width: int) -> bytes:
        ends = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, ["count", width])] for name in (INPUT, output))
        graph = helper.make_graph(self._nodes, "bert", next(ends), next(ends), self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=operators).SerializeToString()

    def layer(self, name: str, state: str) -> str:
        attended = self._linear(self._attention(f"{name}.attention.self", state), f"{name}.attention.output.dense")
        state = self.normalised(f"{name}.attention.output.LayerNorm", self._node("Add", state, attended))
        widened = self._node("FastGelu", self._linear(state, f"{name}.intermediate.dense"), domain=_RUNTIME_DOMAIN)
        narrowed = self._linear(widened, f"{name}.output.dense")
        return self.normalised(f"{name}.output.LayerNorm", self._node("Add", state, narrowed))

    def normalised(self, name: str, state: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._node("LayerNormalization", state, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _attention(self, name: str, state: str) -> str:
        width, heads = self._config["hidden_size"], self._config["num_attention_heads"]
        roles = self._linear(state, f"{name}.query", f"{name}.key", f"{name}.value")
        by_head = self._node("Transpose", self._reshaped(roles, -1, 3 * heads, width // heads), perm=[1, 0, 2])
        query, key, value = (f"{name}.{role}" for role in ("query", "key", "value"))
        self._nodes.append(helper.make_node("Split", [by_head], [query, key, value]))
        scale = (width // heads) ** -0.5
        scores = self._node("FusedMatMul", query, key, transB=1, alpha=scale, domain=_RUNTIME_DOMAIN)
        attended = self._node("MatMul", self._node("Softmax", scores), value)
        return self._reshaped(self._node("Transpose", attended, perm=[1, 0, 2]), -1, width)

    def _linear(self, state: str, *names: str) -> str:
        """The outputs of these dense layers, side by side."""
        matrix = np.concatenate([self._weights[f"{name}.weight"] for name in names])
        bias = np.concatenate([self._weights[f"{name}.bias"] for name in names])
        return self._node("Add", self.product(state, matrix), bias)

    def _product_of_floats(self, state: str, matrix: np.ndarray) -> str:
        return self._node("MatMul", state, matrix.T)

    def _product_of_integers(self, state: str, matrix: np.ndarray) -> str:
        """Each token has a scale of its own, and so has each output."""
        columns = (matrix.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(matrix.shape).T
        column_steps = np.abs(columns).max(axis=0) * _STEP
        integers = np.round(columns / column_steps).astype(np.int8)

        runs = self._node("MatMul", self._reshaped(state, -1, len(_ROTATION)), _ROTATION)
        rows = self._reshaped(runs, -1, len(columns))
        peaks = self._node("ReduceMax", self._node("Abs", rows), axes=[-1])
        row_steps = self._node("Mul", self._reshaped(peaks, -1), _STEP)
        zeros = self._node("Expand", _ZERO, self._node("Shape", row_steps))
        rounded = self._node("QuantizeLinear", rows, row_steps, zeros, axis=0)

        product = self._node(
            "MatMulIntegerToFloat", rounded, integers, _STEP, column_steps, _ZERO, domain=_RUNTIME_DOMAIN
        )
        return self._node("Mul", product, peaks)

    def _reshaped(self, state: str, *shape: int) -> str:
        return self._node("Reshape", state, np.array(shape, np.int64))

    def _node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self._constants)}"))
        return self._constants[-1].name
