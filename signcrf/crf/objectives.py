"""What training maximises, with gradients. Unknown cells and their edges are left out."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..choices import Objective
from ..compiled import kernel
from . import local, trp
from .lattice import SIGN, UNKNOWN, Contrasts, LatticeFeatures
from .potentials import Potentials, add_gradient, checked, potentials


class Example(NamedTuple):
    features: LatticeFeatures
    labels: Array
    """(rows, columns) of BACKGROUND, SIGN or UNKNOWN"""


class Case(NamedTuple):
    """An example in the form that the kernels take."""

    features: LatticeFeatures
    signs: Array
    known: Array

    @classmethod
    def of(cls, example: Example, contrasts: Contrasts) -> "Case":
        features = checked(example.features, contrasts)
        labels = np.ascontiguousarray(example.labels)
        if labels.shape != features.nodes.shape[:2]:
            raise ValueError(f"labels have shape {labels.shape}, nodes {features.nodes.shape}")
        if not all(np.isfinite(array).all() for array in features):
            raise ValueError("features are not finite")
        return cls(features, labels == SIGN, labels != UNKNOWN)

    def potentials(self, contrasts: Contrasts) -> Potentials:
        return potentials(self.features, contrasts, self.known)


def log_likelihood(
    cases: Iterable[Case], contrasts: Contrasts, objective: Objective
) -> tuple[float, Contrasts]:
    """The objective summed over images, and its gradient.

    MaxEnt is pseudo-likelihood on a lattice whose edge weights are zero, and stay so.
    """
    total, gradient = 0.0, Contrasts(*map(np.zeros_like, contrasts))
    one_image = _trp_likelihood if objective == Objective.TRP else _pseudo_likelihood
    for case in cases:
        value, slopes = one_image(case.potentials(contrasts), case)
        add_gradient(case.features, slopes, case.known, gradient)
        total += value
    if objective == Objective.MAXENT:
        gradient.edge[:] = 0
    return total, gradient


def curvature(cases: list[Case], contrasts: Contrasts) -> Array:
    """Minus the Hessian of the pseudo-likelihood, over the node then the edge contrasts."""
    blocks = []
    for case in cases:
        chance = local.probability(
            local.conditional_log_odds(case.potentials(contrasts), case.signs)
        )
        spread = np.sqrt(chance * (1 - chance))[case.known, None]
        blocks.append((spread * _log_odds_gradients(case)[case.known]).astype(np.float32))
    rows = np.concatenate(blocks)
    return rows.T @ rows


def _log_odds_gradients(case: Case) -> Array:
    """(rows, columns, K + 6 J): how each cell's conditional log-odds depend on the contrasts."""
    nodes, *edges = case.features
    by_edge = np.zeros((*case.known.shape, 2, 3, edges[0].shape[-1]), nodes.dtype)
    spins = np.where(case.signs, 1, -1)[..., None]
    rows, columns = case.known.shape
    for d in range(2):
        u, v = np.s_[: rows - d, : columns - 1 + d], np.s_[d:, 1 - d :]
        kept = edges[d] * (case.known[u] & case.known[v])[..., None]
        by_edge[u][:, :, d, 0] = by_edge[v][:, :, d, 1] = kept
        by_edge[u][:, :, d, 2] += kept * spins[v]
        by_edge[v][:, :, d, 2] += kept * spins[u]
    return np.concatenate([nodes, by_edge.reshape(*case.known.shape, -1)], axis=-1)


def _pseudo_likelihood(model: Potentials, case: Case) -> tuple[float, Potentials]:
    log_odds = local.conditional_log_odds(model, case.signs)
    value, *slopes = _conditional_fit(log_odds, case.signs, case.known)
    return value, Potentials(*slopes)


def _trp_likelihood(model: Potentials, case: Case) -> tuple[float, Potentials]:
    # Messages start afresh, as in prediction. Kept from the last step they can hold on to
    # another fixed point, and the line search then sees a function that depends on its past.
    log_z, slopes = trp.bethe(model, trp.propagate(model))
    return _observed_less_expected(*model, *slopes, case.signs, case.known) - log_z, slopes


@kernel
def _conditional_fit(
    log_odds: Array, signs: Array, known: Array
) -> tuple[float, Array, Array, Array]:
    rows, columns = signs.shape
    value, by_field = 0.0, np.zeros((rows, columns))
    for r in range(rows):
        for c in range(columns):
            if known[r, c]:
                spin = 2 * signs[r, c] - 1
                margin = spin * log_odds[r, c]
                tail = math.exp(-abs(margin))
                value += min(margin, 0.0) - math.log(1 + tail)
                by_field[r, c] = spin * (tail if margin > 0 else 1.0) / (1 + tail)
    by_coupling = np.empty((rows, columns - 1)), np.empty((rows - 1, columns))
    for d, slopes in enumerate(by_coupling):
        for r in range(slopes.shape[0]):
            for c in range(slopes.shape[1]):
                u, v = (r, c), (r + d, c + 1 - d)
                slopes[u] = by_field[u] * (2 * signs[v] - 1) + by_field[v] * (2 * signs[u] - 1)
    return value, by_field, by_coupling[0], by_coupling[1]


@kernel
def _observed_less_expected(
    field: Array,
    horizontal: Array,
    vertical: Array,
    by_field: Array,
    by_horizontal: Array,
    by_vertical: Array,
    signs: Array,
    known: Array,
) -> float:
    """Turn expectations into slopes, in place, and return the true labelling's score."""
    score = 0.0
    for r in range(signs.shape[0]):
        for c in range(signs.shape[1]):
            # An unknown cell has no potentials, so it doubles Z: cancel that.
            score += field[r, c] * signs[r, c] if known[r, c] else math.log(2)
            by_field[r, c] = signs[r, c] - by_field[r, c]
    for d, (coupling, slopes) in enumerate(((horizontal, by_horizontal), (vertical, by_vertical))):
        for r in range(slopes.shape[0]):
            for c in range(slopes.shape[1]):
                agree = signs[r, c] == signs[r + d, c + 1 - d]
                score += coupling[r, c] * agree
                slopes[r, c] = agree - slopes[r, c]
    return score
