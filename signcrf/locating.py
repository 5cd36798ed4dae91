"""Finds signs with the default model: network, CRF, word outlines, layout."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from .arrays import Image
from .crf import Inference, Weights
from .features.network import SignNetwork
from .reading import ribbons
from .reading.layout import arrange
from .reading.outlines import Outline, outline_words
from .regions import find_regions
from .signs import Box, Sign, Word

MOST_ENLARGEMENT = 1.25
DISTANT_VIEW, CLOSE_VIEW = 0.3, 2.0
"""Scales beside the usual one: always for very large lettering, on request for very small."""
LARGE_WORD = 64
"""Pixels of height beyond which a word is better outlined in the next smaller picture."""
SMALLEST_PIECE = 0.25
"""An outline lower than this share of a large word is a word of its own, not a piece of it."""
FINER_IS_BETTER = 0.8


@dataclass(frozen=True)
class NetworkLocator:
    """The network sees about `working_pixels` of any picture. A sign needs one word of at
    least `least_presence` legibility."""

    network: SignNetwork
    weights: Weights
    inference: Inference
    working_pixels: int
    least_presence: float

    def __call__(self, image: Image, thorough: bool = False) -> list[Sign]:
        outlines = self.outlines(image, thorough)
        signs = []
        for rows in arrange([outline.ribbon for outline in outlines]):
            members = [outlines[index] for row in rows for index in row]
            if max(member.legibility for member in members) >= self.least_presence:
                words = tuple(tuple(_word(outlines[index], image) for index in row) for row in rows)
                box = Box.around(word.box for row in words for word in row)
                signs.append(Sign(box, max(member.region_score for member in members), words))
        return signs

    def outlines(self, image: Image, thorough: bool = False) -> list[Outline]:
        usual = working_scale(image, self.working_pixels)
        scales = [usual, usual * DISTANT_VIEW]
        if thorough:
            scales.insert(0, usual * CLOSE_VIEW)
        outlines = self._outlines_at(image, scales[0])
        for finer, scale in pairwise(scales):
            outlines = _merged(outlines, self._outlines_at(image, scale, LARGE_WORD / finer))
        return outlines

    def _outlines_at(self, image: Image, scale: float, lowest: float = 0) -> list[Outline]:
        maps = self.network(image, scale)
        regions = find_regions(maps.lattice(), self.weights, self.inference)
        return outline_words(maps, regions, lowest)


def working_scale(image: Image, working_pixels: int) -> float:
    return min(math.sqrt(working_pixels / (image.shape[0] * image.shape[1])), MOST_ENLARGEMENT)


def _word(outline: Outline, image: Image) -> Word:
    return Word(ribbons.box(outline.ribbon, image), outline.ribbon, outline.legibility)


def _height(outline: Outline) -> float:
    return ribbons.height(outline.ribbon)


def _merged(fine: list[Outline], large: Sequence[Outline]) -> list[Outline]:
    """A large word replaces the pieces of it that the finer picture gave, unless they are surer."""
    for word in large:
        edge = ribbons.polygon(word.ribbon).astype(np.float32)
        pieces = [
            piece
            for piece in fine
            if _height(piece) > SMALLEST_PIECE * _height(word)
            and cv2.pointPolygonTest(edge, piece.ribbon.mean(axis=(0, 1)).tolist(), False) > 0
        ]
        if FINER_IS_BETTER * _weight(word) > sum(map(_weight, pieces)):
            fine = [*(piece for piece in fine if piece not in pieces), word]
    return fine


def _weight(outline: Outline) -> float:
    return outline.legibility * _height(outline) * ribbons.length(outline.ribbon)
