"""Cuts a word out of the frame and lays it flat."""

import cv2
import numpy as np

from ..arrays import Array, Image
from ..images import shrink
from . import ribbons

WIDTH_STEP = 8
WIDEST = 1600
BORDER = 3
LONGEST_SOURCE = 32_000
"""OpenCV's limit for remapping."""


def straighten(image: Image, ribbon: Array, height: int, stretch: float = 1.0) -> Image:
    """The ribbon's pixels, `height` high and `stretch` times their natural width."""
    natural = ribbons.aspect(ribbon) * height * stretch
    width = int(np.clip(round(natural / WIDTH_STEP) * WIDTH_STEP, 4 * WIDTH_STEP, WIDEST))
    source, ribbon = _surroundings(image, ribbon, height)
    rungs = ribbons.section(ribbon - 0.5, 0.5 / width, 1 - 0.5 / width, width)
    top, bottom = rungs.transpose(1, 2, 0).astype(np.float32, order="C")[:, :, None]
    down = (np.arange(height, dtype=np.float32)[:, None] + 0.5) / height
    x, y = top + (bottom - top) * down
    return cv2.remap(source, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _surroundings(image: Image, ribbon: Array, height: int) -> tuple[Image, Array]:
    """The pixels about the ribbon, and its place in them. Large lettering is reduced, so that
    it does not alias."""
    box = ribbons.box(ribbon, image)
    left, top = max(box.x - BORDER, 0), max(box.y - BORDER, 0)
    source = image[top : box.bottom + BORDER, left : box.right + BORDER]
    ribbon = ribbon - (left, top)
    scale = min(1.3 * height / max(ribbons.height(ribbon), 1), LONGEST_SOURCE / max(source.shape))
    if scale >= 1:
        return source, ribbon
    size = source.shape[1::-1]
    reduced = [max(int(side * scale), 1) for side in size]
    return shrink(source, *reduced), ribbon * np.divide(reduced, size)
