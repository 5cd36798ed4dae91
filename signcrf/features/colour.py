"""Hue and saturation histograms of an image's square patches."""

import cv2
import numpy as np

from ..arrays import Array, Image
from ..compiled import kernel

HUE_BINS = 12
SATURATION_BINS = 8
COLOUR_NAMES = (
    *(f"hue.{360 * i // HUE_BINS}" for i in range(HUE_BINS)),
    *(f"saturation.{i}" for i in range(SATURATION_BINS)),
)

_FAINT = 26  # a tenth of 255: below this saturation or value, hue is mostly noise
_HUE_STEP = 180 // HUE_BINS  # OpenCV counts hue in twos of degrees
_SATURATION_STEP = 256 // SATURATION_BINS


def colour_statistics(image: Image, side: int) -> Array:
    """(rows, columns, 20) float32: the share of each patch's pixels in each of `COLOUR_NAMES`.

    Hue bins are centred on their names, so that red is not split in two. Grey and dark pixels
    fall in none of them.
    """
    joint = _count(cv2.cvtColor(image, cv2.COLOR_BGR2HSV), side)
    counts = np.concatenate([joint[:, :, :HUE_BINS].sum(axis=3), joint.sum(axis=2)], axis=2)
    return (counts / side**2).astype(np.float32)


@kernel("i4[:, :, :, ::1](u1[:, :, ::1], i8)")
def _count(hsv: Array, side: int) -> Array:
    """Each patch's joint histogram, with one more hue bin for pixels that have no hue."""
    height, width, _ = hsv.shape
    rows, columns = height // side, width // side
    counts = np.zeros((rows, columns, (HUE_BINS + 1) * SATURATION_BINS), np.int32)
    bins = np.empty(width, np.uint8)
    for y in range(rows * side):
        line = hsv[y].ravel()
        for x in range(width):
            hue, saturation, value = line[3 * x], line[3 * x + 1], line[3 * x + 2]
            hue_bin = (hue + _HUE_STEP // 2) // _HUE_STEP % HUE_BINS
            if min(saturation, value) < _FAINT:
                hue_bin = HUE_BINS
            bins[x] = hue_bin * SATURATION_BINS + saturation // _SATURATION_STEP
        # Going round the patches in turn avoids waiting on one counter, pixel after pixel.
        for x in range(side):
            for column in range(columns):
                counts[y // side, column, bins[np.uint64(column * side + x)]] += 1
    return counts.reshape(rows, columns, HUE_BINS + 1, SATURATION_BINS)
