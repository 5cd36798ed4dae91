"""The default model's features: one pass of a small convolutional network."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Array, Image
from ..crf import LatticeFeatures
from ..crf.local import probability
from ..images import shrink
from ..runtime import open_session

CORE_STRIDE, SHAPE_STRIDE, CELL_STRIDE = 2, 8, 16
SIDE_STEP = 32
TYPICAL_HEIGHT = 20.0
"""The network gives word heights as the logarithm of their ratio to this."""
SIGN_LOGIT = 12
"""Its place in `cells` and among the node features; the learned features come before it."""


@dataclass(frozen=True)
class Maps:
    """The network's outputs for one picture, which was resized by `scale` along x and y.

    cores, (height / 2, width / 2): the logit of lying in a word's core.
    shapes, (4, height / 8, width / 8): log word height, the cosine and sine of twice the
        upright strokes' angle, and the logit of being legible.
    cells, (13, height / 16, width / 16): twelve learned features and the logit of being sign.
    """

    cores: Array
    shapes: Array
    cells: Array
    scale: Array

    def lattice(self) -> LatticeFeatures:
        """Nodes hold `cells`, the strongest core, its legibility and a bias."""
        block = CELL_STRIDE // CORE_STRIDE
        strongest = _block_maxima(self.cores, block, block)
        legibility = _block_maxima(self.shapes[3], *[CELL_STRIDE // SHAPE_STRIDE] * 2)
        presence = probability(strongest)
        nodes = np.dstack(
            [*self.cells, strongest / 4, legibility * presence, np.ones_like(presence)]
        )
        across = _block_maxima(self.cores[:, block::block], block, 1)
        down = _block_maxima(self.cores[block::block], 1, block)
        return LatticeFeatures(
            nodes, _edges(nodes[:, :-1], nodes[:, 1:], across), _edges(nodes[:-1], nodes[1:], down)
        )


class SignNetwork:
    def __init__(self, graph: bytes, threads: int = 1) -> None:
        self._session = open_session(graph, "the model's network", threads)

    def __call__(self, image: Image, scale: float) -> Maps:
        """Look at `image` resized by about `scale`."""
        resized = network_input(image, scale)
        cores, shapes, cells = self._session.run(None, {"image": resized[None]})
        return Maps(cores[0, 0], shapes[0], cells[0], np.divide(resized.shape, image.shape)[1::-1])


def network_input(image: Image, scale: float) -> Image:
    """Resized, with an unused fourth channel: integer convolutions are much faster on fours."""
    width, height = (max(round(side * scale / SIDE_STEP), 1) for side in image.shape[1::-1])
    return cv2.cvtColor(shrink(image, width * SIDE_STEP, height * SIDE_STEP), cv2.COLOR_BGR2BGRA)


def _block_maxima(values: Array, rows: int, columns: int) -> Array:
    return cv2.dilate(values, np.ones((rows, columns), np.uint8), anchor=(0, 0))[::rows, ::columns]


def _edges(first: Array, second: Array, crossing: Array) -> Array:
    """How unlike two cells are, whether a word runs from one into the other, and a bias."""
    difference = np.abs(first - second)
    unlike = difference[..., :SIGN_LOGIT] @ np.full(SIGN_LOGIT, 1 / SIGN_LOGIT, np.float32)
    return np.dstack(
        [unlike, difference[..., SIGN_LOGIT] / 4, probability(crossing), np.ones_like(unlike)]
    )
