"""Writes the trained network as ONNX graphs, in float and in int8."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn

from ...arrays import Image
from ...precision import Precision
from ...runtime import onnxruntime  # noqa: F401  Imported first, to turn telemetry off.
from .architecture import Network

OUTPUTS = ["cores", "shapes", "cells"]


class _Deployed(nn.Module):
    """Takes pixels as OpenCV holds them, and gives the outputs that `Maps` describes."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        cores, shapes, cells, cell_logits = self.network(image.permute(0, 3, 1, 2).float())
        return cores, shapes, torch.cat([cells, cell_logits], dim=1)


class _Calibration:
    def __init__(self, images: Iterable[Image]) -> None:
        self._feeds = ({"image": image[None]} for image in images)

    def get_next(self) -> dict[str, Image] | None:
        return next(self._feeds, None)


def export_graphs(network: Network, calibration: Iterable[Image]) -> dict[str, bytes]:
    """A graph for each precision. The int8 ranges are measured on `calibration`."""
    from onnxruntime.quantization import QuantType, quantize_static

    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        floats, integers = Path(folder) / "float.onnx", Path(folder) / "int8.onnx"
        torch.onnx.export(
            _Deployed(network).eval(),
            (torch.zeros(1, 64, 64, 3, dtype=torch.uint8),),
            floats,
            input_names=["image"],
            output_names=OUTPUTS,
            dynamic_axes={"image": [1, 2]} | {name: [2, 3] for name in OUTPUTS},
            opset_version=17,
            dynamo=False,
        )
        quantize_static(
            floats,
            integers,
            _Calibration(calibration),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize", "MaxPool"],
            nodes_to_exclude=[
                "/network/stem/stem.0/stem.0.0/Conv",
                "/network/stem/stem.0/stem.0.2/Relu",
            ],
            per_channel=True,
            reduce_range=True,  # With eight-bit weights, AVX2's paired products overflow.
            activation_type=QuantType.QUInt8,
        )
        return {Precision.FLOAT: floats.read_bytes(), Precision.INT8: integers.read_bytes()}
