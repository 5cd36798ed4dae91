"""Normalised correlations of small images."""

import numpy as np

from ..arrays import Array
from ..compiled import kernel

REACH = 3
LAGS = tuple(
    (down, across)
    for down in range(REACH + 1)
    for across in range(-REACH, REACH + 1)
    if (down, across) > (0, 0)
)
"""(rows, columns): one of each opposite pair in a 7x7 neighbourhood."""


@kernel("f4[::1](f4[:, :, ::1], f8)", fastmath=True)
def autocorrelations(images: Array, negligible: float) -> Array:
    count, side, _ = images.shape
    stride = side + 8
    plain = np.zeros((side, stride), np.float32)
    wrapped = np.zeros((side + REACH + 1, stride), np.float32)
    sums = np.empty((count, REACH + 1, 7), np.float32)
    out = np.zeros((count, 25), np.float32)
    for k in range(count):
        for row in range(side + REACH):
            source, target = images[k, row % side], wrapped[row]
            for i in range(side):
                target[i + REACH] = source[i]
            for i in range(REACH):
                target[i] = source[side - REACH + i]
                target[side + REACH + i] = source[i]
        for row in range(side):
            for i in range(side):
                plain[row, i] = images[k, row, i]
        a = plain.ravel()
        for down in range(REACH + 1):
            b = wrapped[down:].ravel()
            s0 = s1 = s2 = s3 = s4 = s5 = s6 = np.float32(0)
            for i in range(len(a)):
                s0 += a[i] * b[i]
                s1 += a[i] * b[i + 1]
                s2 += a[i] * b[i + 2]
                s3 += a[i] * b[i + 3]
                s4 += a[i] * b[i + 4]
                s5 += a[i] * b[i + 5]
                s6 += a[i] * b[i + 6]
            sums[k, down] = s0, s1, s2, s3, s4, s5, s6
        flat = sums[k].ravel()[REACH:]
        variance = flat[0] / side**2
        if variance > negligible:
            for i in range(25):
                out[k, i] = flat[i] / flat[0]
        out[k, 0] = np.sqrt(variance)
    return out.ravel()


@kernel("f8(f4[::1], f8)", fastmath=True)
def _inverse_norm(values: Array, negligible: float) -> float:
    total = np.float32(0)
    for i in range(len(values)):
        total += values[i] * values[i]
    return 1 / np.sqrt(total) if total > negligible * len(values) else 0.0


@kernel("f4[:, ::1](f4[:, ::1], f4[:, ::1], f8)", fastmath=True)
def correlations(first: Array, second: Array, negligible: float) -> Array:
    out = np.empty((4, 4), np.float32)
    for j in range(4):
        s0 = s1 = s2 = s3 = np.float32(0)
        for i in range(first.shape[1]):
            s0 += first[j, i] * second[0, i]
            s1 += first[j, i] * second[1, i]
            s2 += first[j, i] * second[2, i]
            s3 += first[j, i] * second[3, i]
        out[j] = s0, s1, s2, s3
    for j in range(4):
        a, b = _inverse_norm(first[j], negligible), _inverse_norm(second[j], negligible)
        for k in range(4):
            out[j, k] *= a
            out[k, j] *= b
    return out
