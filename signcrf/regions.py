"""Groups the cells that the CRF labels as sign into connected regions."""

from dataclasses import dataclass

import cv2
import numpy as np

from .arrays import Array
from .crf import Inference, LatticeFeatures, Weights, predict
from .signs import Box, Sign


@dataclass(frozen=True, eq=False)
class Regions:
    index: Array
    """(rows, columns) int32: 0 for background, else the region's number, from 1 to `count`"""
    count: int
    scores: Array
    """(rows, columns): each cell's probability of sign"""

    def signs(self, width: int, height: int) -> list[Sign]:
        """One unread sign for each region, on an image of this size that the grid covers.

        Boxes round inwards, so that none touches a neighbouring row or column of cells.
        """
        signs = []
        for number in range(1, self.count + 1):
            rows, columns = np.nonzero(self.index == number)
            x, box_width = _span(columns, self.index.shape[1], width)
            y, box_height = _span(rows, self.index.shape[0], height)
            score = float(self.scores[rows, columns].max())
            signs.append(Sign(Box(x, y, box_width, box_height), score))
        return signs


def find_regions(features: LatticeFeatures, weights: Weights, inference: Inference) -> Regions:
    """Cells are connected as in the lattice: by their sides, not their corners."""
    prediction = predict(features, weights, inference)
    labels, index = cv2.connectedComponents(prediction.signs.view(np.uint8), connectivity=4)
    return Regions(index, labels - 1, prediction.probabilities)


def _span(cells: Array, cell_count: int, pixels: int) -> tuple[int, int]:
    """The first whole pixel of these cells along one axis, and how many follow: at least one."""
    start = min(-(-int(cells.min()) * pixels // cell_count), pixels - 1)
    return start, max((int(cells.max()) + 1) * pixels // cell_count - start, 1)
