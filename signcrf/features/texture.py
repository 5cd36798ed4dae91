"""Portilla and Simoncelli's (2000) texture statistics of one patch."""

from itertools import combinations, product

import numpy as np

from ..arrays import Array
from ..compiled import kernel
from .correlation import LAGS, autocorrelations, correlations
from .moments import NEGLIGIBLE_VARIANCE, moments
from .pyramid import ORIENTATIONS, SCALES, decompose

_PAIRS = np.triu_indices(ORIENTATIONS, 1)


def _names() -> tuple[str, ...]:
    """In the order that `texture_statistics` computes them."""
    orientations = range(ORIENTATIONS)
    spatial = ["deviation", *(f"lag({down},{across})" for down, across in LAGS)]
    names = [f"pixel.{name}" for name in ("mean", "variance", "skew", "kurtosis", "min", "max")]
    names += ["highpass.variance"]
    for s in range(SCALES + 1):
        names += [f"low{s}.{name}" for name in ("skew", "kurtosis", *spatial)]
    for s in range(SCALES):
        names += [f"band{s}.magnitude{k}.{name}" for k in orientations for name in spatial]
        names += [f"band{s}.magnitude{j}*magnitude{k}" for j, k in combinations(orientations, 2)]
        if s < SCALES - 1:
            for own, parent in ("magnitude", "magnitude"), ("real", "real"), ("real", "imaginary"):
                pairs = product(orientations, orientations)
                names += [f"band{s}.{own}{j}*parent.{parent}{k}" for j, k in pairs]
    return tuple(names)


TEXTURE_NAMES = _names()


def texture_statistics(patch: Array) -> Array:
    """The 710 statistics in `TEXTURE_NAMES` of a square float32 patch of grey levels in [0, 1]."""
    patch = np.ascontiguousarray(patch)
    pyramid = decompose(patch)
    pixels = moments(patch.ravel(), NEGLIGIBLE_VARIANCE)
    groups = [(*pixels, patch.min(), patch.max(), pyramid.highpass_variance)]
    for scale, low in enumerate(pyramid.lows):
        negligible = _negligible(scale)
        groups += [moments(low.ravel(), negligible)[2:], autocorrelations(low[None], negligible)]
    for scale, bands in enumerate(pyramid.bands):
        negligible = _negligible(scale)
        magnitudes, reals = _split(bands.reshape(ORIENTATIONS, -1))
        groups += [
            autocorrelations(magnitudes.reshape(bands.shape), negligible),
            correlations(magnitudes, magnitudes, negligible)[_PAIRS],
        ]
        if scale < SCALES - 1:
            pm, pr, pi = _double(pyramid.parents[scale].reshape(ORIENTATIONS, -1))
            groups += [
                correlations(a, b, negligible).ravel()
                for a, b in ((magnitudes, pm), (reals, pr), (reals, pi))
            ]
    return np.concatenate(groups, dtype=np.float32)


def _negligible(scale: int) -> float:
    """The pyramid's variances grow sixteenfold with each scale."""
    return NEGLIGIBLE_VARIANCE * 16**scale


@kernel("void(f4[::1])", fastmath=True)
def _centre(values: Array) -> None:
    total = np.float32(0)
    for i in range(len(values)):
        total += values[i]
    mean = total / np.float32(len(values))
    for i in range(len(values)):
        values[i] -= mean


@kernel("UniTuple(f4[:, ::1], 2)(c8[:, ::1])", fastmath=True)
def _split(bands: Array) -> tuple[Array, Array]:
    """Zero-mean magnitudes and real parts."""
    magnitudes = np.empty(bands.shape, np.float32)
    reals = np.empty(bands.shape, np.float32)
    for k in range(len(bands)):
        for i in range(bands.shape[1]):
            x, y = bands[k, i].real, bands[k, i].imag
            magnitudes[k, i] = np.sqrt(x * x + y * y)
            reals[k, i] = x
        _centre(magnitudes[k])
    return magnitudes, reals


@kernel("UniTuple(f4[:, ::1], 3)(c8[:, ::1])", fastmath=True)
def _double(bands: Array) -> tuple[Array, Array, Array]:
    """Zero-mean magnitudes, and the real and imaginary parts of z**2 / |z|."""
    magnitudes = np.empty(bands.shape, np.float32)
    reals = np.empty(bands.shape, np.float32)
    imaginaries = np.empty(bands.shape, np.float32)
    for k in range(len(bands)):
        for i in range(bands.shape[1]):
            x, y = bands[k, i].real, bands[k, i].imag
            square = x * x + y * y
            inverse = np.float32(1) / np.sqrt(square + np.float32(1e-30))
            magnitudes[k, i] = square * inverse
            reals[k, i] = (x * x - y * y) * inverse
            imaginaries[k, i] = (x + x) * y * inverse
        _centre(magnitudes[k])
    return magnitudes, reals, imaginaries
