"""The model as an ONNX file, and back.

With 8-bit numbers in the tower, the file runs twice as fast. It then also holds the unrounded
weights, which nothing in its graph uses, so that a training can start from it.
"""

from itertools import count
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from hexlab.errors import HexlabError
from hexlab.evaluation.network import INPUT, OUTPUTS
from hexlab.support.files import LoadedFile
from hexlab.training.zero.model import Model

_STORED = "model."
# Processors without VNNI add two products in 16 bits, which 8-bit weights would overflow.
_LARGEST_WEIGHT = 63


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._numbers = count()

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """An input is the name of a result, or an array. Returns the name of the node's result."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = output or f"result{next(self._numbers)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{next(self._numbers)}"
        self.constants.append(numpy_helper.from_array(np.array(value, order="C"), name))
        return name


def to_onnx(model: Model, typical: list[NDArray[np.float32]] | None) -> bytes:
    """With `typical` planes, to which the 8-bit numbers are fitted, the tower is quantised."""
    weights = {name: each.cpu().numpy() for name, each in model.state_dict().items()}
    graph = _Graph()
    for name, array in weights.items():
        graph.constant(array.astype(np.float16), _STORED + name)
    layers = [
        (weights[f"convolutions.{index}.weight"], weights[f"convolutions.{index}.bias"])
        for index in range(len(model.layers))
    ]
    if typical is None:
        features = _tower(graph, layers)
    else:
        features = _quantised_tower(graph, layers, *_ranges_and_means(model, typical))
    _heads(graph, features, weights)
    board: list[Any] = ["size", "size"]
    shapes = {INPUT: ["n", model.planes, *board], OUTPUTS[0]: ["n", *board], OUTPUTS[1]: ["n"]}
    ends = [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items()]
    whole = helper.make_graph(graph.nodes, "zero", ends[:1], ends[1:], graph.constants)
    opsets = [helper.make_opsetid("", 17)]
    return bytes(helper.make_model(whole, opset_imports=opsets, ir_version=8).SerializeToString())


def from_onnx(file: LoadedFile) -> Model:
    try:
        weights = {
            each.name.removeprefix(_STORED): torch.tensor(numpy_helper.to_array(each)).float()
            for each in onnx.load_from_string(file.content).graph.initializer
            if each.name.startswith(_STORED)
        }
        layers = sum(name.startswith("convolutions.") for name in weights) // 2
        channels, planes, *_ = weights["convolutions.0.weight"].shape
        model = Model(channels, layers // 2, planes)
        model.load_state_dict(weights)
    except Exception as error:  # protobuf's, a missing name, or PyTorch's for a wrong shape
        raise HexlabError(
            f"start_from={file.path}: `hexlab train` did not write this file, or it is damaged"
        ) from error
    return model


@torch.no_grad()
def _ranges_and_means(
    model: Model, batches: list[NDArray[np.float32]]
) -> tuple[list[tuple[float, float]], list[NDArray[np.float32]]]:
    """Each layer's lowest and highest output, and the channels' means before each convolution."""
    extremes, means = [], []
    for batch in batches:
        planes = torch.from_numpy(batch).to(model.value.weight.device)
        outputs = list(model.activations(planes))
        extremes.append([(each.min().item(), each.max().item()) for each in outputs])
        # A block's second layer goes into the sum, and not into a convolution.
        inputs = [planes, *(each for index, each in enumerate(outputs[:-1]) if index % 3 != 2)]
        means.append([each.mean((0, 2, 3)).cpu().numpy() for each in inputs])
    lows, highs = np.moveaxis(np.array(extremes), 2, 0)
    ranges = list(zip(lows.min(axis=0).tolist(), highs.max(axis=0).tolist(), strict=True))
    return ranges, [np.mean(layer, axis=0) for layer in zip(*means, strict=True)]


def _tower(graph: _Graph, layers: list[tuple[Any, Any]]) -> str:
    def convolve(source: str, index: int) -> str:
        return graph.add("Conv", source, *layers[index], pads=[1] * 4)

    features = graph.add("Relu", convolve(INPUT, 0))
    for index in range(1, len(layers), 2):
        change = convolve(graph.add("Relu", convolve(features, index)), index + 1)
        features = graph.add("Relu", graph.add("Add", features, change))
    return features


def _quantised_tower(
    graph: _Graph,
    layers: list[tuple[Any, Any]],
    ranges: list[tuple[float, float]],
    means: list[NDArray[np.float32]],
) -> str:
    """A tensor is (name, scale, zero point). A range that starts at 0 does the work of a ReLU."""
    codings = iter(_coding(low, high) for low, high in ranges)

    def convolve(source: tuple[Any, ...], index: int) -> tuple[Any, ...]:
        (weight, bias), coding = layers[index], next(codings)
        steps = np.maximum(np.abs(weight).max(axis=(1, 2, 3)), 1e-3) / np.float32(_LARGEST_WEIGHT)
        rounded = np.round(weight / steps[:, None, None, None]).astype(np.int8)
        filters = rounded, steps, np.zeros(len(steps), np.int8)
        # Rounding the weights shifts every output the same way, which the bias takes back.
        bias = bias + (weight - rounded * steps[:, None, None, None]).sum((2, 3)) @ means[index]
        offsets = np.round(bias / (steps * source[1])).astype(np.int32)
        return graph.add("QLinearConv", *source, *filters, *coding, offsets, pads=[1] * 4), *coding

    coding = _coding(0, 1)
    features = convolve((graph.add("QuantizeLinear", INPUT, *coding), *coding), 0)
    for index in range(1, len(layers), 2):
        change = convolve(convolve(features, index), index + 1)
        # ONNX Runtime fuses these four nodes into one addition of 8-bit numbers.
        terms = [graph.add("DequantizeLinear", *each) for each in (features, change)]
        coding = next(codings)
        features = graph.add("QuantizeLinear", graph.add("Add", *terms), *coding), *coding
    return graph.add("DequantizeLinear", *features)


def _coding(low: float, high: float) -> tuple[np.float32, np.uint8]:
    low = min(low, 0)
    scale = max(max(high, 0) - low, 1e-2) / 255
    return np.float32(scale), np.uint8(round(-low / scale))


def _heads(graph: _Graph, features: str, weights: dict[str, Any]) -> None:
    def dense(source: str, name: str) -> str:
        return graph.add(
            "Gemm", source, weights[f"{name}.weight"], weights[f"{name}.bias"], transB=1
        )

    second_axis = np.array([1])
    logits = graph.add("Conv", features, weights["policy.weight"], weights["policy.bias"])
    graph.add("Squeeze", logits, second_axis, output=OUTPUTS[0])
    pools = [
        graph.add(each, features, axes=[2, 3], keepdims=0) for each in ("ReduceMean", "ReduceMax")
    ]
    hidden = graph.add("Relu", dense(graph.add("Concat", *pools, axis=1), "hidden"))
    chance = graph.add("Sigmoid", dense(hidden, "value"))
    graph.add("Squeeze", chance, second_axis, output=OUTPUTS[1])
