"""Cuts a word out of the frame and lays it flat."""

import cv2
import numpy as np

from ..arrays import Array, Image
from ..images import shrink
from . import ribbons

WIDTH_STEP = 8
WIDEST = 1600


def straighten(image: Image, ribbon: Array, height: int, stretch: float = 1.0) -> Image:
    """The ribbon's pixels, `height` high and `stretch` times their natural width."""
    tall = max(float(ribbons.heights(ribbon).mean()), 1.0)
    natural = ribbons.length(ribbon) * height / tall
    width = int(np.clip(round(natural * stretch / WIDTH_STEP) * WIDTH_STEP, 4 * WIDTH_STEP, WIDEST))
    # Large lettering is sampled finely and then averaged down, so that it does not alias.
    fine = 4 if tall > 3.5 * height else 2 if tall > 1.5 * height else 1
    rungs = ribbons.sample(ribbon, (np.arange(width * fine) + 0.5) / (width * fine)) - 0.5
    top, bottom = rungs.astype(np.float32).transpose(1, 0, 2)
    down = (np.arange(height * fine, dtype=np.float32)[:, None, None] + 0.5) / (height * fine)
    places = top + (bottom - top) * down
    flat = cv2.remap(image, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return shrink(flat, width, height)
