"""The one place that imports onnxruntime, so that its telemetry is always off first."""

import os
from pathlib import Path
from typing import TypeAlias

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

from .errors import SigncrfError

FATAL_ONLY = 4
Session: TypeAlias = onnxruntime.InferenceSession


def open_session(
    graph: bytes | Path, name: str, threads: int = 1, simplified_copy: Path | None = None
) -> Session:
    """Load an ONNX graph; `name` is what an error calls it.

    With `simplified_copy`, only portable simplifications are made, and saved there.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = FATAL_ONLY
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Word widths vary, and a memory plan would be kept for each one.
    options.enable_mem_pattern = False
    if simplified_copy:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(simplified_copy)
    try:
        return Session(graph, options, providers=["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise SigncrfError(f"{name} is damaged, or is not an ONNX model") from error
