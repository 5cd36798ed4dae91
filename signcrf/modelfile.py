"""A model is one zip file: a versioned manifest, arrays and ONNX graphs. Nothing is pickled."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import dataclass, field
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO, Any

import numpy as np

from .arrays import Array
from .atomic import write_atomically
from .choices import Features, Inference
from .crf import Weights
from .errors import SigncrfError

FORMAT = 1
SUFFIX = ".model"
MAX_BYTES = 256 * 2**20
"""The most that a model may hold, packed or unpacked."""

_MANIFEST = "manifest.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True, eq=False)
class Model:
    features: str
    """One of `Features`."""
    weights: Weights
    settings: dict[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold: the grid, thresholds, the default "inference"."""
    arrays: dict[str, Array] = field(default_factory=dict)
    graphs: dict[str, bytes] = field(default_factory=dict)


def save_model(model: Model, path: Path) -> None:
    """Write atomically. The same model always gives the same bytes."""
    try:
        _check(model)
    except ValueError as error:
        raise SigncrfError(f"{path}: not saved: {error}") from error
    manifest = {
        "format": FORMAT,
        "features": model.features,
        "settings": model.settings,
        "arrays": sorted(model.arrays),
        "graphs": sorted(model.graphs),
    }
    members = {
        _MANIFEST: json.dumps(manifest, indent=1).encode(),
        "lam.npy": _npy(model.weights.lam),
        "mu.npy": _npy(model.weights.mu),
        **{f"arrays/{name}.npy": _npy(array) for name, array in sorted(model.arrays.items())},
        **{f"graphs/{name}.onnx": graph for name, graph in sorted(model.graphs.items())},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    write_atomically(Path(path), packed.getvalue())


def load_model(name_or_path: str | Path) -> Model:
    """Open a shipped model by its name, such as "default" or "paper", or else a file."""
    with _locate(name_or_path).open("rb") as file:
        try:
            return _read(file)
        except SigncrfError as error:
            raise SigncrfError(f"{name_or_path}: {error}") from error
        except KeyError as error:
            raise SigncrfError(f"{name_or_path}: incomplete model: {error.args[0]}") from error
        except _DAMAGE as error:
            raise SigncrfError(f"{name_or_path}: damaged, or not a model: {error}") from error


def is_model(path: Path) -> bool:
    try:
        load_model(path)
    except SigncrfError:
        return False
    return True


def _locate(name_or_path: str | Path) -> Traversable:
    shipped = {
        file.name.removesuffix(SUFFIX): file
        for file in resources.files("signcrf_models").iterdir()
        if file.name.endswith(SUFFIX)
    }
    if isinstance(name_or_path, str) and name_or_path in shipped:
        return shipped[name_or_path]
    if not Path(name_or_path).is_file():
        names = ", ".join(sorted(shipped))
        raise SigncrfError(f"{name_or_path}: no such model file; the shipped models are {names}")
    return Path(name_or_path)


def _read(file: IO[bytes]) -> Model:
    _check_size(file.seek(0, io.SEEK_END))
    with zipfile.ZipFile(file) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
        # zipfile cannot bound the output of the other methods.
        if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
            raise ValueError("its compression method is not deflate")

        def content(name: str) -> bytes:
            with archive.open(name) as member:  # Unpack no more than the size just checked.
                return member.read(archive.getinfo(name).file_size + 1)

        manifest = json.loads(content(_MANIFEST))
        if manifest["format"] > FORMAT:
            raise SigncrfError(
                f"the model has format {manifest['format']}, and this version reads up to "
                f"format {FORMAT}: upgrade signcrf"
            )
        model = Model(
            manifest["features"],
            Weights(_array(content("lam.npy")), _array(content("mu.npy"))),
            manifest["settings"],
            {name: _array(content(f"arrays/{name}.npy")) for name in set(manifest["arrays"])},
            {name: content(f"graphs/{name}.onnx") for name in set(manifest["graphs"])},
        )
    _check(model)
    return model


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise SigncrfError(f"a model may hold at most {MAX_BYTES // 2**20} MB")


def _check(model: Model) -> None:
    if model.features not in list(Features):
        raise ValueError(f"its features, {model.features!r}, are unknown")
    if not isinstance(model.settings, dict):
        raise ValueError("its settings are not a JSON object")
    json.dumps(model.settings, allow_nan=False)
    if model.settings.get("inference", Inference.MPM) not in list(Inference):
        raise ValueError(f"its inference, {model.settings['inference']!r}, is unknown")
    lam, mu = model.weights.lam, model.weights.mu
    if lam.shape[:-1] != (2,) or mu.shape[:-1] != (2, 2, 2) or not (lam.size and mu.size):
        raise ValueError(f"its weights have the wrong shapes, {lam.shape} and {mu.shape}")
    for name, array in [("lam", lam), ("mu", mu), *model.arrays.items()]:
        if np.asarray(array).dtype.kind not in "biuf" or not np.isfinite(array).all():
            raise ValueError(f"{name} holds something other than finite numbers")


def _npy(array: Array) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asarray(array), version=(1, 0), allow_pickle=False)
    return file.getvalue()


def _array(content: bytes) -> Array:
    """Numpy would allocate whatever the header asks for, so compare that with the content."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if math.prod(shape) * dtype.itemsize != len(content) - file.tell():
        raise ValueError("an array does not have the size that it declares")
    return np.load(io.BytesIO(content), allow_pickle=False)
