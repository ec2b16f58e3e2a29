"""Runs a classifier's ONNX graph forward and backward in numpy, so that a Pi can tune it without torch."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knuckle_models.packs.onnx_file import parse_model
from knuckle_training.errors import TrainingError
from knuckle_training.scenes import Array

# An operator gives its output, and for each input that can be tuned through, a function from the output's gradient to
# that input's. Pictures are (batch, channel, row, column) as ONNX has them, but lie channels last in memory.
Back = Callable[[Array], Array]
Result = tuple[Array, Sequence[Back]]
Attributes = Mapping[str, Any]


def _conv(attributes: Attributes, x: Array, weight: Array) -> Result:
    stride, pad, size = attributes["strides"].ints[0], attributes["pads"].ints[0], weight.shape[-1]
    padded = np.pad(x.transpose(0, 2, 3, 1), ((0, 0), (pad, pad), (pad, pad), (0, 0)))
    windows = sliding_window_view(padded, (size, size), (1, 2))[:, ::stride, ::stride].transpose(0, 1, 2, 4, 5, 3)
    batch, rows, columns = windows.shape[:3]
    kernel = np.ascontiguousarray(weight.transpose(2, 3, 1, 0))
    patches = windows.reshape(batch * rows * columns, -1)

    def flat(gradient: Array) -> Array:
        return gradient.transpose(0, 2, 3, 1).reshape(len(patches), -1)

    def to_input(gradient: Array) -> Array:
        total, gradient = np.zeros_like(padded), flat(gradient)
        for row, column in np.ndindex(size, size):
            part = (gradient @ kernel[row, column].T).reshape(batch, rows, columns, -1)
            total[:, row : row + rows * stride : stride, column : column + columns * stride : stride] += part
        return total[:, pad : pad + x.shape[2], pad : pad + x.shape[3]].transpose(0, 3, 1, 2)

    def to_weight(gradient: Array) -> Array:
        return np.asarray(patches.T @ flat(gradient)).reshape(kernel.shape).transpose(3, 2, 0, 1)

    y = (patches @ kernel.reshape(-1, len(weight))).reshape(batch, rows, columns, -1)
    return y.transpose(0, 3, 1, 2), (to_input, to_weight)


def _batch_norm(attributes: Attributes, x: Array, scale: Array, bias: Array, mean: Array, variance: Array) -> Result:
    shape = (-1,) + (1,) * (x.ndim - 2)
    gain = scale / np.sqrt(variance + np.float32(attributes["epsilon"].f))
    return x * gain.reshape(shape) + (bias - mean * gain).reshape(shape), [lambda g: g * gain.reshape(shape)]


def _floats(tensor: Any) -> Array:
    return np.frombuffer(tensor.raw_data, "<f4").reshape(tuple(tensor.dims))


_OPERATORS: dict[str, Callable[..., Result]] = {
    "Add": lambda _, a, b: (a + b, [lambda g: g] * 2),
    "BatchNormalization": _batch_norm,
    "Cast": lambda _, x: (x.astype(np.float32), ()),
    "Constant": lambda attributes: (_floats(attributes["value"].t), ()),
    "Conv": _conv,
    "Div": lambda _, a, b: (a / b, ()),
    "Flatten": lambda _, x: (x.reshape(len(x), -1), [lambda g: g.reshape(x.shape)]),
    "Gemm": lambda _, x, weight, bias: (x @ weight.T + bias, [lambda g: g @ weight]),
    "Identity": lambda _, x: (x, [lambda g: g]),
    "MatMul": lambda _, x, weight: (x @ weight, [lambda g: g @ weight.T]),
    "Mul": lambda _, a, b: (a * b, ()),
    "ReduceMean": lambda attributes, x: (x.mean(tuple(attributes["axes"].ints), keepdims=True), ()),
    "Relu": lambda _, x: (np.maximum(x, 0), [lambda g: g * (x > 0)]),
    "Sqrt": lambda _, x: (np.sqrt(x), ()),
    "Sub": lambda _, a, b: (a - b, ()),
    "Transpose": lambda attributes, x: (x.transpose(tuple(attributes["perm"].ints)), ()),
}


class Graph:
    """A network whose `kernels`, the weights of its convolutions from first to last, may be changed in place."""

    def __init__(self, onnx_file: bytes) -> None:
        self._model = parse_model(onnx_file)
        graph = self._model.graph
        if strange := {node.op_type for node in graph.node} - set(_OPERATORS):
            raise TrainingError(f"a network that uses {min(strange)} cannot be adapted")
        self._weights = {tensor.name: _floats(tensor).copy() for tensor in graph.initializer}
        self.kernels = {node.input[1]: self._weights[node.input[1]] for node in graph.node if node.op_type == "Conv"}

    def run(
        self, bgr_batch: Array, tuned: Iterable[str] = ()
    ) -> tuple[list[Array], Callable[[Sequence[Array]], dict[str, Array]]]:
        """The outputs, and a function from the gradients of the first outputs to those of the `tuned` kernels."""
        values, moving = self._weights | {"bgr": bgr_batch}, set(tuned)
        tape: list[tuple[str, list[tuple[str, Back]]]] = []
        for node in self._model.graph.node:
            attributes, [name] = {attribute.name: attribute for attribute in node.attribute}, node.output
            values[name], backs = _OPERATORS[node.op_type](attributes, *(values[source] for source in node.input))
            if ways := [(source, back) for source, back in zip(node.input, backs, strict=False) if source in moving]:
                moving.add(name)
                tape.append((name, ways))
        outputs = [output.name for output in self._model.graph.output]

        def backward(output_gradients: Sequence[Array]) -> dict[str, Array]:
            gradients = dict(zip(outputs, output_gradients, strict=False))
            for name, ways in reversed(tape):
                if (gradient := gradients.pop(name, None)) is not None:
                    for source, back in ways:
                        part = back(gradient)
                        gradients[source] = gradients[source] + part if source in gradients else part
            return gradients

        return [values[name] for name in outputs], backward

    def onnx_file(self) -> bytes:
        for tensor in self._model.graph.initializer:
            tensor.raw_data = self._weights[tensor.name].astype("<f4").tobytes()
        return bytes(self._model.SerializeToString())
