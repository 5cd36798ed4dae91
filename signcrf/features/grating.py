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
from .moments import NEGLIGIBLE_VARIANCE, moments

WAVELENGTHS = (4, 6, 8, 11, 16)
EVENNESS = 0.5
"""The weakest of a cell's six fields must reach this share of the strongest (the papers' rho)."""
ROW_STEP = 4
GRATING_NAMES = tuple(f"grating.{name}" for name in ("mean", "variance", "skew", "kurtosis", "max"))

_COLUMN_STEP = 8
_SIGMA = 0.56  # of the envelope across the stripes, in wavelengths
_ASPECT = 0.5  # the envelope's width over its length
_HEIGHT_WAVELENGTH = 4  # of the height filter, in bar wavelengths
_BORDER = 4 * max(WAVELENGTHS)  # beyond the bar filter's reach of 3.4 wavelengths
_FAINTEST = np.float32(1e-6)  # a cell whose strongest field is below this stays silent
_ZERO = np.float32(0)


def grating_statistics(grey: Array, side: int) -> Array:
    """(rows, columns, 5) float32: `GRATING_NAMES` for each square patch of a grey image."""
    rows, columns = grey.shape[0] // side, grey.shape[1] // side
    patches = grating_response(grey).reshape(rows, -1, columns, side).swapaxes(1, 2)
    statistics = [
        (*moments(patch, NEGLIGIBLE_VARIANCE), patch.max())
        for patch in np.ascontiguousarray(patches).reshape(rows * columns, -1)
    ]
    return np.array(statistics, np.float32).reshape(rows, columns, -1)


def grating_response(grey: Array) -> Array:
    """The strongest response over `WAVELENGTHS`, on rows 2, 6, 10... of a uint8 grey image.

    Both of its sides are multiples of 8. Responses count white as 1.
    """
    response = np.zeros((len(grey) // ROW_STEP, grey.shape[1]), np.float32)
    bordered = cv2.copyMakeBorder(grey, _BORDER, _BORDER, _BORDER, _BORDER, cv2.BORDER_REFLECT)
    for wavelength in WAVELENGTHS:
        bars = _filter_bars(bordered, *_bar_filter(wavelength))
        heights = [_filter_heights(polarity, wavelength) for polarity in _pool_polarities(bars)]
        _raise_to_cells(response, bars, *heights, wavelength)
    return response


def _filter_heights(pooled: Array, bar_wavelength: int) -> Array:
    """A Gabor filter at right angles to the bars, which favours those of limited height."""
    wavelength = _HEIGHT_WAVELENGTH * bar_wavelength
    across = _envelope(_SIGMA * wavelength / _ASPECT / _COLUMN_STEP)
    down = _carrier(wavelength / ROW_STEP)
    return cv2.sepFilter2D(pooled, -1, across, down, borderType=cv2.BORDER_REFLECT)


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


@cache
def _bar_filter(wavelength: int) -> tuple[Array, Array]:
    """Its profiles down and across, folded for `_convolve`."""
    return _fold(_envelope(_SIGMA * wavelength / _ASPECT)), _fold(_carrier(wavelength) / 255)


def _fold(taps: Array) -> Array:
    """A symmetric filter from its centre outwards, in fours. The centre will count twice."""
    half = taps[len(taps) // 2 :]
    folded = np.pad(half, (0, -len(half) % 4))
    folded[0] /= 2
    return folded.reshape(-1, 4)


@kernel("f4[:, ::1](u1[:, ::1], f4[:, ::1], f4[:, ::1])")
def _filter_bars(bordered: Array, down: Array, across: Array) -> Array:
    """Filter the sampled rows of an image that has `_BORDER` more pixels on every side."""
    stride = bordered.shape[1]
    height, width = len(bordered) - 2 * _BORDER, stride - 2 * _BORDER
    bars = np.empty((height // ROW_STEP, width), np.float32)
    smooth = np.empty(width + 2 * across.size, np.float32)
    for row in range(len(bars)):
        y, x = _BORDER + row * ROW_STEP + ROW_STEP // 2, _BORDER - across.size
        _convolve(smooth, bordered.ravel(), y * stride + x, stride, down)
        _convolve(bars[row], smooth, across.size, 1, across)
    return bars


@kernel(fastmath=True)
def _convolve(line: Array, source: Array, start: int, step: int, folded: Array) -> None:
    """Fill `line` from `source[start:]`, with taps `step` apart, eight in each pass."""

    def pair(x: int, distance: int) -> np.float32:
        # Unsigned indices cannot wrap around, which lets numba vectorise the loop.
        before, after = np.uint64(x - distance * step), np.uint64(x + distance * step)
        return np.float32(source[before] + source[after])

    line[:] = 0
    for group in range(len(folded)):
        a, b, c, d = folded[group]
        t = 4 * group
        for i in range(len(line)):
            x = start + i
            line[i] += a * pair(x, t) + b * pair(x, t + 1) + c * pair(x, t + 2) + d * pair(x, t + 3)


@kernel("f4[:, :, ::1](f4[:, ::1])", fastmath=True)
def _pool_polarities(bars: Array) -> Array:
    """Rectify into light bars and dark bars, and average each over runs of eight columns."""
    height, width = bars.shape
    pooled = np.empty((2, height, width // _COLUMN_STEP), np.float32)
    for row in range(height):
        for column in range(width // _COLUMN_STEP):
            light = dark = _ZERO
            for x in range(_COLUMN_STEP):
                bar = bars[row, column * _COLUMN_STEP + x]
                light += max(bar, _ZERO)
                dark += max(-bar, _ZERO)
            pooled[0, row, column] = light * np.float32(1 / _COLUMN_STEP)
            pooled[1, row, column] = dark * np.float32(1 / _COLUMN_STEP)
    return pooled


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], i8)", fastmath=True)
def _raise_to_cells(
    response: Array, bars: Array, light_heights: Array, dark_heights: Array, wavelength: int
) -> None:
    """Raise `response` to this wavelength's cells, whichever polarity comes first."""
    height, width = bars.shape
    margin = (3 * wavelength + 1) // 2
    # Six fields of half a wavelength lie side by side; an odd wavelength makes two lengths.
    edges = margin + np.ceil(np.arange(-3, 4) * wavelength / 2).astype(np.int64)
    lengths = edges[1:] - edges[:-1]
    # peaks[polarity, n, x] is the greatest weighted bar in the n + 1 columns from x - margin.
    peaks = np.zeros((2, lengths.max(), width + 2 * margin), np.float32)
    for row in range(height):
        _weigh(peaks[0, 0, margin:], bars[row], light_heights[row], 1)
        _weigh(peaks[1, 0, margin:], bars[row], dark_heights[row], -1)
        for polarity in range(2):
            for n in range(1, peaks.shape[1]):
                longer, shorter = peaks[polarity, n], peaks[polarity, n - 1]
                last = peaks[polarity, 0, n:]
                for x in range(len(last)):
                    longer[x] = max(shorter[x], last[x])
        for polarity in range(2):
            even, odd = peaks[polarity], peaks[1 - polarity]
            a, b = even[lengths[0] - 1, edges[0] :], odd[lengths[1] - 1, edges[1] :]
            c, d = even[lengths[2] - 1, edges[2] :], odd[lengths[3] - 1, edges[3] :]
            e, f = even[lengths[4] - 1, edges[4] :], odd[lengths[5] - 1, edges[5] :]
            for x in range(width):
                cell = _cell(a[x], b[x], c[x], d[x], e[x], f[x])
                response[row, x] = max(response[row, x], cell)


@kernel("void(f4[::1], f4[::1], f4[::1], f4)", fastmath=True)
def _weigh(weighted: Array, bars: Array, heights: Array, sign: float) -> None:
    """One polarity's bars times their heights, interpolated linearly between pooled columns."""
    half = _COLUMN_STEP // 2
    between = weighted[half:]
    for column in range(len(heights) - 1):
        left, rise = heights[column], heights[column + 1] - heights[column]
        for x in range(_COLUMN_STEP):
            between[column * _COLUMN_STEP + x] = left + rise * np.float32((x + 0.5) / _COLUMN_STEP)
    weighted[:half] = heights[0]
    weighted[len(bars) - half : len(bars)] = heights[-1]
    for x in range(len(bars)):
        weighted[x] = max(sign * bars[x], _ZERO) * max(weighted[x], _ZERO)


@kernel("f4(f4, f4, f4, f4, f4, f4)", fastmath=True)
def _cell(a: float, b: float, c: float, d: float, e: float, f: float) -> np.float32:
    """The mean of six fields if all of them are strong, and otherwise 0."""
    weakest, strongest = min(a, b, c, d, e, f), max(a, b, c, d, e, f)
    fires = (weakest >= np.float32(EVENNESS) * strongest) & (strongest > _FAINTEST)
    return np.float32(1 / 6) * (a + b + c + d + e + f) if fires else _ZERO
