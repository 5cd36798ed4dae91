"""From features and weights to one number a cell and one an edge, and back for gradients."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import kernel
from .lattice import Contrasts, LatticeFeatures

_VECTORISED_SUMS = {"reassoc", "contract"}


class Potentials(NamedTuple):
    """Up to a constant, a labelling scores the field of each sign cell, plus the coupling of
    each edge whose two cells agree. All are float64, in natural logarithms."""

    field: Array
    """(rows, columns)"""
    horizontal: Array
    """(rows, columns - 1)"""
    vertical: Array
    """(rows - 1, columns)"""


def potentials(features: LatticeFeatures, contrasts: Contrasts, known: Array) -> Potentials:
    """Cells that are not `known` (rows, columns) are left out, with their edges."""
    return Potentials(*_weigh(*features, *contrasts, known))


def add_gradient(
    features: LatticeFeatures, slopes: Potentials, known: Array, gradient: Contrasts
) -> None:
    """The chain rule through `potentials`, given the derivatives with respect to its result."""
    _accumulate(*features, *slopes, known, *gradient)


def checked(features: LatticeFeatures, contrasts: Contrasts) -> LatticeFeatures:
    """Features in the one memory layout that the kernels, which check no bounds, expect."""
    rows, columns = features.nodes.shape[:2]
    node_size, edge_size = len(contrasts.node), contrasts.edge.shape[-1]
    needed = [
        (rows, columns, node_size),
        (rows, columns - 1, edge_size),
        (rows - 1, columns, edge_size),
    ]
    if (given := [array.shape for array in features]) != needed:
        raise ValueError(f"features have shapes {given}, but the weights need {needed}")
    dtype = np.result_type(features.nodes, np.float32)
    return LatticeFeatures(*(np.require(array, dtype, ["C", "W"]) for array in features))


@kernel(fastmath=_VECTORISED_SUMS)
def _weigh(
    nodes: Array, horizontal: Array, vertical: Array, node: Array, edge: Array, known: Array
) -> tuple[Array, Array, Array]:
    field = np.zeros(known.shape)
    for r in range(nodes.shape[0]):
        for c in range(nodes.shape[1]):
            if known[r, c]:
                total = 0.0
                for k in range(len(node)):
                    total += nodes[r, c, k] * node[k]
                field[r, c] = total
    couplings = np.zeros(horizontal.shape[:2]), np.zeros(vertical.shape[:2])
    for d, edges in enumerate((horizontal, vertical)):
        coupling = couplings[d]
        for r in range(edges.shape[0]):
            for c in range(edges.shape[1]):
                if known[r, c] and known[r + d, c + 1 - d]:
                    first = second = agreement = 0.0
                    for j in range(edges.shape[2]):
                        first += edges[r, c, j] * edge[d, 0, j]
                        second += edges[r, c, j] * edge[d, 1, j]
                        agreement += edges[r, c, j] * edge[d, 2, j]
                    field[r, c] += first
                    field[r + d, c + 1 - d] += second
                    coupling[r, c] = agreement
    return field, couplings[0], couplings[1]


@kernel(fastmath=_VECTORISED_SUMS)
def _accumulate(
    nodes: Array,
    horizontal: Array,
    vertical: Array,
    by_field: Array,
    by_horizontal: Array,
    by_vertical: Array,
    known: Array,
    node: Array,
    edge: Array,
) -> None:
    for r in range(nodes.shape[0]):
        for c in range(nodes.shape[1]):
            if known[r, c]:
                slope = by_field[r, c]
                for k in range(len(node)):
                    node[k] += slope * nodes[r, c, k]
    for d, (edges, by_coupling) in enumerate(
        ((horizontal, by_horizontal), (vertical, by_vertical))
    ):
        for j in range(edges.shape[2]):
            first = second = agreement = 0.0
            for r in range(edges.shape[0]):
                for c in range(edges.shape[1]):
                    if known[r, c] and known[r + d, c + 1 - d]:
                        first += edges[r, c, j] * by_field[r, c]
                        second += edges[r, c, j] * by_field[r + d, c + 1 - d]
                        agreement += edges[r, c, j] * by_coupling[r, c]
            edge[d, 0, j] += first
            edge[d, 1, j] += second
            edge[d, 2, j] += agreement
