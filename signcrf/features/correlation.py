"""Normalised correlations of zero-mean images. Negligible variance gives a correlation of 0.

Each inner loop keeps several sums in named variables, which numba holds in vector registers.
"""

import numpy as np

from ..arrays import Array
from ..compiled import kernel

_REACH = 3
_PADDING = 8  # covers the reach, and keeps rows aligned for vector loads
LAGS = tuple(
    (down, across)
    for down in range(_REACH + 1)
    for across in range(-_REACH, _REACH + 1)
    if (down, across) > (0, 0)
)
"""(rows, columns): one of each opposite pair in a 7x7 neighbourhood."""


@kernel("f4[:, ::1](f4[:, :, ::1], f8)", fastmath=True)
def autocorrelations(images: Array, negligible: float) -> Array:
    """(images, 25): each square image's deviation, then its circular autocorrelation at `LAGS`."""
    count, side, _ = images.shape
    # One copy wraps around sideways. The other wraps up and down, and has zeros after each row,
    # so that a lag is just an offset between two flat arrays.
    stride = side + _PADDING
    wide = np.zeros((side + 1, stride), np.float32)
    tall = np.zeros((side + 2 * _REACH, stride), np.float32)
    sums = np.empty((_REACH + 1, 2 * _REACH + 1), np.float32)
    statistics = np.zeros((count, 1 + len(LAGS)), np.float32)
    for k in range(count):
        _wrap(images[k], wide, tall)
        for across in range(_REACH + 1):
            shifted = wide.ravel()[across : across + side * stride]
            sums[across] = _seven_products(shifted, tall.ravel(), stride)
        energy = sums[0, _REACH]
        statistics[k, 0] = np.sqrt(energy) / side
        if energy > negligible * side**2:
            for lag, (down, across) in enumerate(LAGS):
                row = _REACH + down if across < 0 else _REACH - down
                statistics[k, 1 + lag] = sums[abs(across), row] / energy
    return statistics


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _wrap(image: Array, wide: Array, tall: Array) -> None:
    side = len(image)
    for row in range(side):
        for i in range(side):
            wide[row, i] = tall[_REACH + row, i] = image[row, i]
        for i in range(_REACH):
            wide[row, side + i] = image[row, i]
    for row in range(_REACH):
        for i in range(side):
            tall[row, i] = image[side - _REACH + row, i]
            tall[_REACH + side + row, i] = image[row, i]


@kernel("UniTuple(f4, 7)(f4[::1], f4[::1], i8)", fastmath=True)
def _seven_products(fixed: Array, sliding: Array, step: int) -> tuple[np.float32, ...]:
    """Dot products with `sliding` from 0, 1 ... 6 steps along."""
    a, b, c, d = sliding, sliding[step:], sliding[2 * step :], sliding[3 * step :]
    e, f, g = sliding[4 * step :], sliding[5 * step :], sliding[6 * step :]
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = np.float32(0)
    for i in range(len(fixed)):
        s0 += fixed[i] * a[i]
        s1 += fixed[i] * b[i]
        s2 += fixed[i] * c[i]
        s3 += fixed[i] * d[i]
        s4 += fixed[i] * e[i]
        s5 += fixed[i] * f[i]
        s6 += fixed[i] * g[i]
    return s0, s1, s2, s3, s4, s5, s6


@kernel("f4[:, ::1](f4[:, :, ::1], f4[:, :, ::1], f8)", fastmath=True)
def cross_correlations(first: Array, second: Array, negligible: float) -> Array:
    """(4, 4): each of four images, by row, against each of four others."""
    a, b = first.reshape(4, -1), second.reshape(4, -1)
    pixels = a.shape[1]
    products = np.empty((4, 4), np.float32)
    energies = np.empty((4, 2), np.float32)
    for j in range(4):
        s0 = s1 = s2 = s3 = a_energy = b_energy = np.float32(0)
        for i in range(pixels):
            s0 += a[j, i] * b[0, i]
            s1 += a[j, i] * b[1, i]
            s2 += a[j, i] * b[2, i]
            s3 += a[j, i] * b[3, i]
            a_energy += a[j, i] * a[j, i]
            b_energy += b[j, i] * b[j, i]
        products[j] = s0, s1, s2, s3
        energies[j] = a_energy, b_energy
    for j in range(4):
        for k in range(4):
            if min(energies[j, 0], energies[k, 1]) > negligible * pixels:
                products[j, k] /= np.sqrt(energies[j, 0] * energies[k, 1])
            else:
                products[j, k] = 0
    return products
