"""The complex steerable pyramid of one patch (Portilla and Simoncelli, 2000).

The published recursion is unrolled: every output is the patch's spectrum, cropped to the
output's size, times one precomputed mask. Boundaries are circular, and cropping does not
rescale, so amplitudes grow fourfold with each scale.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array
from ..compiled import kernel

SCALES = 4
ORIENTATIONS = 4


class Pyramid(NamedTuple):
    """Lists run from fine to coarse; at scale s an image's side n is the patch's over 2**s."""

    highpass_variance: float
    lows: list[Array]
    """SCALES + 1 zero-mean images, (n, n) float32."""
    bands: list[Array]
    """SCALES stacks, (ORIENTATIONS, n, n) complex64. Orientation 0 answers to upright lines."""
    parents: list[Array]
    """SCALES - 1 stacks shaped like the bands: the next coarser bands, enlarged twofold."""


def decompose(patch: Array) -> Pyramid:
    """Decompose a square float32 patch whose side is a multiple of 32."""
    side = len(patch)
    # Without the mean, rounding noise is in proportion to the contrast, and zero on a flat patch.
    centred = patch - np.float32(cv2.mean(patch)[0])
    spectrum = cv2.dft(centred, flags=cv2.DFT_COMPLEX_OUTPUT).view(np.complex64)[..., 0]
    lows = [_low(spectrum, side >> scale) for scale in range(SCALES + 1)]
    parents = [_bands(spectrum, side >> scale, coarser=1) for scale in range(SCALES - 1)]
    # A coarser band is every other sample of its enlargement, so it needs no transform.
    bands = [_bands(spectrum, side, coarser=0), *map(_every_other, parents)]
    return Pyramid(_energy(spectrum, _highpass_mask(side)), lows, bands, parents)


def _low(spectrum: Array, side: int) -> Array:
    filtered = _filter(spectrum, _low_mask(side), 1)
    return cv2.idft(_as_pairs(filtered)[0], flags=cv2.DFT_REAL_OUTPUT)


def _bands(spectrum: Array, side: int, coarser: int) -> Array:
    bands = _filter(spectrum, _band_masks(side, coarser), 1j)
    for band in _as_pairs(bands):
        cv2.idft(band, band)
    return bands


def _as_pairs(values: Array) -> Array:
    """View complex numbers as OpenCV does: two channels."""
    return values[..., None].view(np.float32)


@kernel("c8[:, :, ::1](c8[:, ::1], f4[:, :, ::1], c8)", fastmath=True)
def _filter(spectrum: Array, masks: Array, phase: complex) -> Array:
    """Crop a spectrum to the masks' low frequencies, and multiply it by each mask and `phase`."""
    count, side, _ = masks.shape
    half, skipped = side // 2, len(spectrum) - side
    filtered = np.empty((count, side, side), np.complex64)
    cropped = np.empty(side, np.complex64)
    for row in range(side):
        source = spectrum[row if row < half else row + skipped]
        negative, target = source[half + skipped :], cropped[half:]
        for i in range(half):
            cropped[i] = source[i] * phase
            target[i] = negative[i] * phase
        for k in range(count):
            for i in range(side):
                gain = masks[k, row, i]
                filtered[k, row, i] = complex(cropped[i].real * gain, cropped[i].imag * gain)
    return filtered


@kernel("c8[:, :, ::1](c8[:, :, ::1])", fastmath=True)
def _every_other(enlarged: Array) -> Array:
    count, side = len(enlarged), enlarged.shape[1] // 2
    bands = np.empty((count, side, side), np.complex64)
    for k in range(count):
        for row in range(side):
            for i in range(side):
                bands[k, row, i] = enlarged[k, 2 * row, 2 * i]
    return bands


@kernel("f4(c8[:, ::1], f4[:, ::1])", fastmath=True)
def _energy(spectrum: Array, mask: Array) -> float:
    """The mean square of a filtered image, by Parseval's theorem."""
    total = np.float32(0)
    for row in range(len(mask)):
        for i in range(len(mask)):
            value = spectrum[row, i]
            total += (value.real**2 + value.imag**2) * mask[row, i] ** 2
    return float(total)


@cache
def _highpass_mask(side: int) -> Array:
    return _for_inverse(_high(_polar(side)[0], np.pi))


@cache
def _low_mask(side: int) -> Array:
    radius, _ = _polar(side)
    return _for_inverse((1 - _high(radius, np.pi) ** 2) * (radius > 0))[None]


@cache
def _band_masks(side: int, coarser: int) -> Array:
    """The masks of the bands `coarser` scales above this side's own, on this side's grid."""
    radius, angle = _polar(side)
    cutoff = np.pi / 2**coarser
    ring = np.sqrt(1 - _high(radius, cutoff) ** 2) * _high(radius, cutoff / 2)
    directions = np.arange(ORIENTATIONS)[:, None, None] * np.pi / ORIENTATIONS
    lobes = 2 * np.sqrt(0.8) * np.maximum(np.cos(angle - directions), 0) ** 3
    return _for_inverse(4**coarser * ring * lobes)


def _polar(side: int) -> tuple[Array, Array]:
    """Each frequency's radius, with Nyquist at pi, and angle."""
    frequencies = 2 * np.pi * np.fft.fftfreq(side)
    down, across = frequencies[:, None], frequencies[None, :]
    return np.hypot(down, across), np.arctan2(down, across)


def _high(radius: Array, cutoff: float) -> Array:
    """A gain that rises from 0 to 1 over the octave below `cutoff`."""
    return np.sin(np.pi / 2 * np.log2(np.clip(2 * radius / cutoff, 1, 2)))


def _for_inverse(mask: Array) -> Array:
    """Fold the inverse transform's division by the pixel count into a mask."""
    return (mask / mask.shape[-1] ** 2).astype(np.float32)
