"""Portilla and Simoncelli's (2000) texture statistics of one patch."""

from itertools import combinations, product, zip_longest

import numpy as np

from ..arrays import Array
from ..compiled import kernel
from .correlation import LAGS, autocorrelations, cross_correlations
from .moments import NEGLIGIBLE_VARIANCE, moments
from .pyramid import ORIENTATIONS, SCALES, decompose

_ORIENTATION_PAIRS = np.triu_indices(ORIENTATIONS, 1)
_TINY = np.float32(1e-30)  # keeps a division by zero magnitude finite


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


def texture_statistics(grey: Array) -> Array:
    """The 710 statistics in `TEXTURE_NAMES` of a square uint8 patch, counting white as 1."""
    patch = np.divide(grey, 255, dtype=np.float32, order="C")
    pyramid = decompose(patch)
    pixel_moments = moments(patch.ravel(), NEGLIGIBLE_VARIANCE)
    groups = [np.array([*pixel_moments, patch.min(), patch.max(), pyramid.highpass_variance])]
    for scale, low in enumerate(pyramid.lows):
        groups += _low_statistics(low, _negligible(scale))
    for scale, (bands, parents) in enumerate(zip_longest(pyramid.bands, pyramid.parents)):
        groups += _band_statistics(bands, parents, _negligible(scale))
    return np.concatenate(groups, axis=None, dtype=np.float32)


def _negligible(scale: int) -> float:
    """The pyramid's variances grow sixteenfold with each scale."""
    return NEGLIGIBLE_VARIANCE * 16**scale


def _low_statistics(low: Array, negligible: float) -> list[Array]:
    _, _, skew, kurtosis = moments(low.ravel(), negligible)
    return [np.array([skew, kurtosis]), autocorrelations(low[None], negligible)]


def _band_statistics(bands: Array, parents: Array | None, negligible: float) -> list[Array]:
    magnitudes, reals = _magnitudes_and_reals(bands)
    groups = [
        autocorrelations(magnitudes, negligible),
        cross_correlations(magnitudes, magnitudes, negligible)[_ORIENTATION_PAIRS],
    ]
    if parents is not None:
        for own, parent in zip((magnitudes, reals, reals), _double_phases(parents), strict=True):
            groups.append(cross_correlations(own, parent, negligible))
    return groups


@kernel("f4[:, :, :, ::1](c8[:, :, ::1])", fastmath=True)
def _magnitudes_and_reals(bands: Array) -> Array:
    """Two stacks shaped like the bands: |z| less its mean, and z's real part."""
    parts = np.empty((2, *bands.shape), np.float32)
    for k in range(len(bands)):
        band, magnitudes, reals = bands[k].ravel(), parts[0, k].ravel(), parts[1, k].ravel()
        for i in range(len(band)):
            x, y = band[i].real, band[i].imag
            magnitudes[i] = np.sqrt(x * x + y * y)
            reals[i] = x
        _remove_mean(magnitudes)
    return parts


@kernel("f4[:, :, :, ::1](c8[:, :, ::1])", fastmath=True, error_model="numpy")
def _double_phases(bands: Array) -> Array:
    """Three stacks: |z| less its mean, and the real and imaginary parts of z**2 / |z|."""
    parts = np.empty((3, *bands.shape), np.float32)
    for k in range(len(bands)):
        band, magnitudes = bands[k].ravel(), parts[0, k].ravel()
        reals, imaginaries = parts[1, k].ravel(), parts[2, k].ravel()
        for i in range(len(band)):
            x, y = band[i].real, band[i].imag
            inverse = np.float32(1) / np.sqrt(x * x + y * y + _TINY)
            magnitudes[i] = (x * x + y * y) * inverse
            reals[i] = (x * x - y * y) * inverse
            imaginaries[i] = (x + x) * y * inverse
        _remove_mean(magnitudes)
    return parts


@kernel("void(f4[::1])", fastmath=True)
def _remove_mean(values: Array) -> None:
    total = np.float32(0)
    for i in range(len(values)):
        total += values[i]
    mean = total / np.float32(len(values))
    for i in range(len(values)):
        values[i] -= mean
