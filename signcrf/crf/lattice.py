"""The model: features, weights, and the score that they give to a labelling."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array

BACKGROUND, SIGN, UNKNOWN = 0, 1, -1

# An orthonormal basis for the part of an edge's 2x2 table that is not a constant: how much it
# favours sign at its first cell, sign at its second cell, and agreement between the two.
_EDGE_BASIS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1], [1, -1, -1, 1]]) / 2


class LatticeFeatures(NamedTuple):
    """One image's features. The last node feature is the bias, 1."""

    nodes: Array
    """(rows, columns, K)"""
    horizontal: Array
    """(rows, columns - 1, J), between a cell and the one to its right"""
    vertical: Array
    """(rows - 1, columns, J), between a cell and the one below"""


class Contrasts(NamedTuple):
    """The differences between weights. With two labels, probabilities depend on nothing else."""

    node: Array
    """(K,), sign minus background"""
    edge: Array
    """(2, 3, J): direction; first cell, second cell or agreement; feature"""

    def weights(self) -> "Weights":
        """The smallest weights with these differences, which a zero-mean prior would choose."""
        mu = (_EDGE_BASIS.T @ self.edge).reshape(2, 2, 2, -1)
        return Weights(np.stack([-self.node, self.node]) / 2, mu)


@dataclass(frozen=True, eq=False)
class Weights:
    lam: Array
    """(2, K): label, feature"""
    mu: Array
    """(2, 2, 2, J): horizontal or vertical; left or upper cell's label; the other's; feature"""

    def contrasts(self) -> Contrasts:
        node = self.lam[SIGN].astype(float) - self.lam[BACKGROUND]
        return Contrasts(node, _EDGE_BASIS @ self.mu.reshape(2, 4, -1))

    def shifted(self, log_odds: float) -> "Weights":
        """Make every cell likelier to be sign by this much, to trade precision for recall."""
        lam = self.lam.astype(float)
        lam[:, -1] += (-log_odds / 2, log_odds / 2)
        return Weights(lam, self.mu)
