"""From one float graph to two that share int8 weights: one for the CPU and one for CUDA."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

SCALE = ".scale"
# On AVX2, the int8 product adds pairs in 16 bits, which overflow if weights use all 8 bits.
_MATRIX_RANGE = 63
_EXTERNAL_BYTES = 1024


def to_int8(weights: NDArray, axis: int, limit: int = 127) -> tuple[NDArray, NDArray]:
    """Integers, and the scales that they share along `axis`."""
    weights = weights.astype(np.float32)
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True, initial=0), 1e-12) / limit
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)


def write_graphs(model: onnx.ModelProto, cpu: Path, cuda: Path, weights: Path) -> None:
    """The CPU graph multiplies integers. The CUDA graph turns them back to floats as it loads."""
    graph = model.graph
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # A linear layer is traced as Transpose, then MatMul.
    transposed = {
        node.output[0]: node.input[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0] in tensors
    }
    nodes: dict[Path, list[onnx.NodeProto]] = {cpu: [], cuda: []}
    for node in graph.node:
        if node.output[0] in transposed:
            continue
        for_cpu = for_cuda = [node]
        if node.op_type == "MatMul" and node.input[1] in transposed:
            for_cpu, for_cuda = _multiply(node, transposed[node.input[1]], tensors)
        elif node.op_type == "Gather" and np.ndim(tensors.get(node.input[0], 0)) == 2:
            for_cpu = for_cuda = _look_up(node, tensors)
        nodes[cpu] += for_cpu
        nodes[cuda] += for_cuda

    del graph.initializer[:]
    graph.initializer.extend(_store(tensors, weights))
    for path, own in nodes.items():
        variant = onnx.ModelProto()
        variant.CopyFrom(model)
        del variant.graph.node[:]
        variant.graph.node.extend(own)
        if path == cpu:
            variant.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        path.write_bytes(variant.SerializeToString())


def _multiply(
    node: onnx.NodeProto, name: str, tensors: dict[str, NDArray]
) -> tuple[list[onnx.NodeProto], list[onnx.NodeProto]]:
    if name + SCALE not in tensors:
        tensors[name], scales = to_int8(tensors[name].T, 0, _MATRIX_RANGE)
        tensors[name + SCALE] = scales[0]
    source, out = node.input[0], node.output[0]
    integer = helper.make_node(
        "DynamicQuantizeMatMul", [source, name, name + SCALE], [out], domain="com.microsoft"
    )
    return [integer], [
        helper.make_node("Cast", [name], [f"{out}.cast"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}.cast", name + SCALE], [f"{out}.weight"]),
        helper.make_node("MatMul", [source, f"{out}.weight"], [out]),
    ]


def _look_up(node: onnx.NodeProto, tensors: dict[str, NDArray]) -> list[onnx.NodeProto]:
    (name, ids), out = node.input, node.output[0]
    if name + SCALE not in tensors:
        tensors[name], tensors[name + SCALE] = to_int8(tensors[name], 1)
    return [
        helper.make_node("Gather", [name, ids], [f"{out}.rows"]),
        helper.make_node("Gather", [name + SCALE, ids], [f"{out}.scales"]),
        helper.make_node("Cast", [f"{out}.rows"], [f"{out}.cast"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}.cast", f"{out}.scales"], [out]),
    ]


def _store(tensors: dict[str, NDArray], path: Path) -> list[TensorProto]:
    stored = []
    with path.open("wb") as file:
        for name, array in tensors.items():
            tensor = numpy_helper.from_array(np.ascontiguousarray(array).reshape(array.shape), name)
            if array.nbytes >= _EXTERNAL_BYTES:
                file.write(bytes(-file.tell() % 64))
                onnx.external_data_helper.set_external_data(
                    tensor, path.name, file.tell(), array.nbytes
                )
                file.write(tensor.raw_data)
                tensor.ClearField("raw_data")
            stored.append(tensor)
    return stored
