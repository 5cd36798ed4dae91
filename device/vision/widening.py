"""Rereads lettering that a side wall has squeezed, stretched back towards its true width."""

from collections.abc import Callable
from dataclasses import replace

import cv2

from signcrf.arrays import Image
from signcrf.reading import ribbons
from signcrf.signs import Box, Word

STRETCH = 2


def read_widened(read: Callable[[Image, Word], list[Word]], image: Image, word: Word) -> list[Word]:
    """The words found in the stretched crop, with their outlines put back in `image`."""
    box = word.box
    left, top = max(box.x - box.height, 0), max(box.y - box.height, 0)
    crop = image[top : box.bottom + box.height, left : box.right + box.height]
    wide = cv2.resize(crop, None, fx=STRETCH, fy=1)
    stretched = Box((box.x - left) * STRETCH, box.y - top, box.width * STRETCH, box.height)
    words = read(
        wide, replace(word, box=stretched, ribbon=(word.ribbon - (left, top)) * (STRETCH, 1))
    )
    outlines = [each.ribbon / (STRETCH, 1) + (left, top) for each in words]
    return [
        replace(each, box=ribbons.box(outline, image), ribbon=outline)
        for each, outline in zip(words, outlines, strict=True)
    ]
