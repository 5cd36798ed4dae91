"""Finds a word again in the frame taken just before, without the cost of locating signs there."""

from dataclasses import replace

import cv2
import numpy as np

from signcrf.arrays import Array, Image
from signcrf.signs import Box, Word

TEMPLATE_HEIGHT = 24
SEARCH_SHARE = 0.06
"""How far to search around the expected position, as a share of the frame's width."""
SHRINKAGES = (1.0, 1.0), (0.92, 0.96), (0.84, 0.92)
"""A plate on a side wall was smaller a moment ago, and narrower still."""
LEAST_MATCH = 0.7


def find_earlier(image: Image, word: Word, earlier: Image, expected: Box) -> Word | None:
    """The word's outline in `earlier`, near the `expected` box, or None."""
    box, reach = word.box, round(SEARCH_SHARE * image.shape[1])
    left, top = max(expected.x - reach, 0), max(expected.y - reach // 2, 0)
    area = earlier[
        top : max(expected.bottom + reach // 2, 0), left : max(expected.right + reach, 0)
    ]
    crop = image[box.y : box.bottom, box.x : box.right]
    if not area.size or not crop.size:
        return None
    scale = min(TEMPLATE_HEIGHT / box.height, 1)
    field = _grey(area, np.array([scale, scale]))
    matches = [(*_match(field, _grey(crop, scale * np.array(each))), each) for each in SHRINKAGES]
    likeness, place, shrinkage = max(matches)
    if likeness < LEAST_MATCH:
        return None
    corner = np.array(place) / scale + (left, top)
    size = np.multiply(box[2:], shrinkage)
    ribbon = (word.ribbon - box[:2]) * shrinkage + corner
    return replace(word, box=Box(*(round(side) for side in (*corner, *size))), ribbon=ribbon)


def _grey(image: Image, scales: Array) -> Array:
    size = np.maximum(np.rint(image.shape[1::-1] * scales), 1).astype(int).tolist()
    return cv2.resize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)


def _match(field: Array, template: Array) -> tuple[float, tuple[int, ...]]:
    if template.shape[0] > field.shape[0] or template.shape[1] > field.shape[1]:
        return 0.0, (0, 0)
    _, best, _, place = cv2.minMaxLoc(cv2.matchTemplate(field, template, cv2.TM_CCOEFF_NORMED))
    return best, tuple(place)
