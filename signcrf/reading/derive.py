"""Makes the faster forms of the default recogniser.

Run as `python -m signcrf.reading.derive SOURCE TARGET PRECISION`, so that the memory it
takes is given back.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ..atomic import write_atomically
from ..precision import Precision
from ..runtime import open_session

# Arrows stay, or they would be read as letters.
KEPT_BEYOND_ASCII = "£¥€°¼½¾’←↑→↓↖↗↘↙ȘșȚț" + "".join(map(chr, range(0xC0, 0x17F)))  # noqa: RUF001
SMALLEST_QUANTISED = 96 * 192


def derive(source: Path, target: Path, precision: Precision) -> None:
    """Write `source` with a Latin alphabet, and for INT8 with integer pointwise layers."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        draft = Path(folder) / "draft.onnx"
        open_session(source, str(source), simplified_copy=draft)
        model = onnx.load(draft)
    del model.graph.value_info[:]
    _keep_latin(model)
    _pool_any_height(model.graph)
    if precision is Precision.INT8:
        _quantise_pointwise(model.graph)
    write_atomically(target, model.SerializeToString())


def _keep_latin(model: onnx.ModelProto) -> None:
    entry = next(entry for entry in model.metadata_props if entry.key == "character")
    characters = entry.value.splitlines()
    kept = [i for i, c in enumerate(characters) if c.isascii() or c in KEPT_BEYOND_ASCII]
    entry.value = "\n".join(characters[i] for i in kept)
    classes = len(characters) + 2  # The blank comes first and the space last.
    columns = [0, *(i + 1 for i in kept), classes - 1]
    for tensor in model.graph.initializer:
        if tensor.dims[-1:] == [classes]:
            cut = numpy_helper.to_array(tensor)[..., columns]
            tensor.CopyFrom(numpy_helper.from_array(cut, tensor.name))
    model.graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(columns)


def _pool_any_height(graph: onnx.GraphProto) -> None:
    """Average over however many rows there are, so that lower crops can be read."""
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    index, pool = next((i, n) for i, n in enumerate(graph.node) if n.op_type == "AveragePool")
    rows = helper.make_node("ReduceMean", pool.input, ["one_row"], axes=[2])
    pool.CopyFrom(
        helper.make_node(
            "AveragePool", ["one_row"], pool.output, kernel_shape=[1, 2], strides=[1, 2]
        )
    )
    graph.node.insert(index, rows)


def _quantise_pointwise(graph: onnx.GraphProto) -> None:
    """Turn large 1x1 convolutions into integer matrix products, scaled anew for each crop."""
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    pooled = {node.output[0] for node in graph.node if node.op_type in ("ReduceMean", "Relu")}
    nodes = []
    for node in graph.node:
        dims = tensors[node.input[1]].dims if node.op_type == "Conv" else []
        if (
            dims[2:] == [1, 1]
            and np.prod(dims) >= SMALLEST_QUANTISED
            and node.input[0] not in pooled
        ):
            nodes += _integer_product(graph, node, tensors[node.input[1]])
        else:
            nodes.append(node)
    rebuilt = [onnx.NodeProto.FromString(node.SerializeToString()) for node in nodes]
    del graph.node[:]
    graph.node.extend(rebuilt)


def _integer_product(
    graph: onnx.GraphProto, conv: onnx.NodeProto, filters: onnx.TensorProto
) -> list[onnx.NodeProto]:
    weights = numpy_helper.to_array(filters)[:, :, 0, 0].T
    # Seven bits: with eight, AVX2's paired products overflow.
    scales = np.abs(weights).max(axis=0) / 63 + np.float32(1e-12)
    name = conv.output[0]
    filters.CopyFrom(
        numpy_helper.from_array(np.rint(weights / scales).astype(np.int8), filters.name)
    )
    graph.initializer.append(numpy_helper.from_array(scales.astype(np.float32), f"{name}/scales"))
    inputs = [f"{name}/in", filters.name, f"{name}/scales", "", *conv.input[2:]]
    return [
        helper.make_node("Transpose", conv.input[:1], [f"{name}/in"], perm=[0, 2, 3, 1]),
        helper.make_node("DynamicQuantizeMatMul", inputs, [f"{name}/out"], domain="com.microsoft"),
        helper.make_node("Transpose", [f"{name}/out"], [name], perm=[0, 3, 1, 2]),
    ]


if __name__ == "__main__":
    derive(Path(sys.argv[1]), Path(sys.argv[2]), Precision(sys.argv[3]))
