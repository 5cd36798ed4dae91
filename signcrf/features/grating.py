"""The grating cell: it answers to three or more upright bars, as in lettering, not to lone edges.

This is Petkov and Kruizinga's (1997) operator as Weinman, Hanson and McCallum (2004) changed it.
Its Gabor filters are separable and smooth, so each is computed only as finely as it varies: the
bar filter on every fourth row, and the much larger height filter on every eighth column of those.
"""

from functools import cache

import cv2
import numpy as np

from ..arrays import Array
from ..compiled import kernel
from .moments import moments

WAVELENGTHS = (4, 6, 8, 11, 16)
EVENNESS = 0.5
"""The weakest of a cell's six fields must reach this share of the strongest (the papers' rho)."""
ROW_STEP = 4
GRATING_NAMES = tuple(f"grating.{name}" for name in ("mean", "variance", "skew", "kurtosis", "max"))

_COLUMN_STEP = 8
_SIGMA = 0.56  # of the envelope across the stripes, in wavelengths
_ASPECT = 0.5  # the envelope's width over its length
_HEIGHT_WAVELENGTH = 4  # of the height filter, in bar wavelengths
_FAINTEST = 1e-6
_FIELDS = 6


def grating_statistics(grey: Array, side: int, evenness: float = EVENNESS) -> Array:
    """(rows, columns, 5) float32: `GRATING_NAMES` for each square patch of a grey image."""
    response = grating_response(grey, evenness)
    rows, columns = grey.shape[0] // side, grey.shape[1] // side
    patches = response.reshape(rows, -1, columns, side).swapaxes(1, 2).reshape(rows * columns, -1)
    statistics = [(*moments(patch, _FAINTEST**2), patch.max()) for patch in patches]
    return np.array(statistics, np.float32).reshape(rows, columns, -1)


def grating_response(grey: Array, evenness: float = EVENNESS) -> Array:
    """The strongest response over `WAVELENGTHS`, on rows 2, 6, 10... of a float32 image.

    Grey levels lie in [0, 1], and both sides are multiples of 8.
    """
    response = np.zeros((len(grey) // ROW_STEP, grey.shape[1]), np.float32)
    for wavelength in WAVELENGTHS:
        _raise_to_cells(response, *_weighted_bars(grey, wavelength), wavelength, evenness)
    return response


def _weighted_bars(grey: Array, wavelength: int) -> tuple[Array, Array]:
    """Light and dark upright bars, each weighted by how limited its height is."""
    smooth = _filter_sampled_rows(grey, _envelope(_SIGMA * wavelength / _ASPECT))
    bars = cv2.sepFilter2D(
        smooth, -1, _carrier(wavelength), np.ones(1, np.float32), borderType=cv2.BORDER_REFLECT
    )
    light = np.maximum(bars, 0)
    dark = light - bars
    return light * _height_weight(light, wavelength), dark * _height_weight(dark, wavelength)


def _height_weight(bars: Array, wavelength: int) -> Array:
    height, width = bars.shape
    wavelength *= _HEIGHT_WAVELENGTH
    coarse = cv2.resize(bars, (width // _COLUMN_STEP, height), interpolation=cv2.INTER_AREA)
    across = _envelope(_SIGMA * wavelength / _ASPECT / _COLUMN_STEP)
    weight = cv2.sepFilter2D(
        coarse, -1, across, _carrier(wavelength / ROW_STEP), borderType=cv2.BORDER_REFLECT
    )
    return np.maximum(cv2.resize(weight, (width, height), interpolation=cv2.INTER_LINEAR), 0)


@cache
def _envelope(sigma: float) -> Array:
    """A Gaussian that sums to 1, cut off at three sigmas."""
    return cv2.getGaussianKernel(2 * int(np.ceil(3 * sigma)) + 1, sigma, cv2.CV_32F).ravel()


@cache
def _carrier(wavelength: float) -> Array:
    """A Gabor filter's profile across its stripes: 0 on flat grey, 1 on a matched unit cosine."""
    envelope = _envelope(_SIGMA * wavelength)
    wave = np.cos(2 * np.pi * (np.arange(len(envelope)) - len(envelope) // 2) / wavelength)
    taps = envelope * (wave - envelope @ wave)
    return (taps / (taps @ wave)).astype(np.float32)


@kernel("i8(i8, i8)")
def _reflect(index: int, size: int) -> int:
    index %= 2 * size
    return min(index, 2 * size - 1 - index)


@kernel("f4[:, ::1](f4[:, ::1], f4[::1])", fastmath=True)
def _filter_sampled_rows(image: Array, taps: Array) -> Array:
    height, width = image.shape
    filtered = np.zeros((height // ROW_STEP, width), np.float32)
    for row in range(len(filtered)):
        first = row * ROW_STEP + ROW_STEP // 2 - len(taps) // 2
        for t in range(len(taps)):
            source = image[_reflect(first + t, height)]
            tap = taps[t]
            for x in range(width):
                filtered[row, x] += tap * source[x]
    return filtered


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], i8, f4)", fastmath=True)
def _raise_to_cells(
    response: Array, light: Array, dark: Array, wavelength: int, evenness: float
) -> None:
    height, width = response.shape
    margin = (3 * wavelength + 1) // 2
    padded = np.zeros(width + 2 * margin + wavelength, np.float32)
    fields = np.zeros((2, 2, width + 2 * margin), np.float32)
    edges = np.array([margin - (-n * wavelength // 2) for n in range(-3, 4)])
    for row in range(height):
        for p in range(2):
            source = light[row] if p else dark[row]
            padded[margin : margin + width] = source
            for q in range(2):
                run = fields[p, q]
                run[:] = 0
                for o in range((wavelength + q) // 2):
                    shifted = padded[o:]
                    for x in range(len(run)):
                        run[x] = max(run[x], shifted[x])
        for p in range(2):
            m = [
                fields[(p + n) % 2, edges[n + 1] - edges[n] - wavelength // 2, edges[n] :]
                for n in range(6)
            ]
            a, b, c, d, e, f = m
            for x in range(width):
                lo = min(a[x], b[x], c[x], d[x], e[x], f[x])
                hi = max(a[x], b[x], c[x], d[x], e[x], f[x])
                mean = (a[x] + b[x] + c[x] + d[x] + e[x] + f[x]) * np.float32(1 / 6)
                fires = (lo >= evenness * hi) & (hi > np.float32(_FAINTEST))
                response[row, x] = max(response[row, x], mean if fires else np.float32(0))
