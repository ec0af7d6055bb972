"""Rewrite a network so that its large matrix products are done in 8-bit integers.

onnxruntime's own dynamic quantiser turns a convolution into ConvInteger, which is no faster than
floating point. A 1 x 1 convolution is a matrix product, and its integer kernel for those is fast.
"""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

FEWEST_WEIGHTS = 18_000  # a smaller product gains less than rounding its input costs
LARGEST_WEIGHT = 63  # seven bits: eight can overflow on a processor without VNNI
_DOMAIN = "com.microsoft"
_CHANNELS_LAST, _CHANNELS_FIRST = [0, 2, 3, 1], [0, 3, 1, 2]


def with_integer_products(serialised: bytes) -> bytes:
    model = onnx.load_from_string(serialised)
    graph = model.graph
    _skip_identities(graph)
    constants = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    additions = {node.input[0]: node for node in graph.node if node.op_type == "Add"}
    nodes, absorbed = [], set()
    for node in graph.node:
        matrix, addition = _matrix_of(node, constants), additions.get(node.output[0])
        if matrix is not None and addition is not None and addition.input[1] in constants:
            bias = constants[addition.input[1]].ravel()
            nodes += _integer_product(node, matrix, bias, addition.output[0], graph)
            absorbed.add(addition.output[0])
        elif node.output[0] not in absorbed:
            nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    return bytes(model.SerializeToString())


def _skip_identities(graph: Any) -> None:
    """They stand between a product and its bias."""
    sources: dict[str, str] = {}
    for node in graph.node:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            sources[node.output[0]] = node.input[0]
    outputs = {output.name for output in graph.output}
    kept = [node for node in graph.node if node.op_type != "Identity" or node.output[0] in outputs]
    del graph.node[:]
    graph.node.extend(kept)


def _matrix_of(node: Any, constants: dict[str, Any]) -> Any:
    """Inputs by outputs. None unless the node is a large product with fixed weights."""
    weights = constants.get(node.input[1]) if node.op_type in ("Conv", "MatMul") else None
    if weights is None or weights.size < FEWEST_WEIGHTS:
        return None
    if node.op_type == "MatMul":
        return weights
    strides = [n for each in node.attribute if each.name == "strides" for n in each.ints]
    return weights[:, :, 0, 0].T if {*weights.shape[2:], *strides} == {1} else None


def _integer_product(node: Any, matrix: Any, bias: Any, output: str, graph: Any) -> list[Any]:
    scales = np.maximum(np.abs(matrix).max(axis=0), np.finfo(np.float32).eps) / LARGEST_WEIGHT
    arrays = {"weights": np.round(matrix / scales).astype(np.int8), "scales": scales, "bias": bias}
    graph.initializer.extend(numpy_helper.from_array(a, f"{output}.{n}") for n, a in arrays.items())

    def product(source: str, result: str) -> Any:
        inputs = [source, f"{output}.weights", f"{output}.scales", "", f"{output}.bias"]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain=_DOMAIN)

    if node.op_type == "MatMul":
        return [product(node.input[0], output)]
    before, after = f"{output}.before", f"{output}.after"
    return [
        helper.make_node("Transpose", [node.input[0]], [before], perm=_CHANNELS_LAST),
        product(before, after),
        helper.make_node("Transpose", [after], [output], perm=_CHANNELS_FIRST),
    ]
