"""Fits weights by L-BFGS under a Gaussian prior whose variances are cross-validated."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from ..arrays import Array
from ..choices import Objective
from ..errors import SigncrfError
from . import trp
from .lattice import Contrasts, Weights
from .objectives import Case, Example, curvature, log_likelihood

__all__ = ["Example", "Fit", "fit", "without_each_fold"]

NODE_VARIANCES = (1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0)
EDGE_VARIANCES = (1e-6, 1e-5, *NODE_VARIANCES)
"""Real labels are so smooth that a loose prior learns couplings which swamp the cells."""
CLEARLY_WORSE = 1.002
BIAS_VARIANCE = 100.0
"""Signs are rare, and no prior should hide that."""
FOLDS = 3

PASSES, STEPS_PER_PASS = 8, 30
GRADIENT_TOLERANCE = 0.03
"""In standard deviations of the weights' posterior, near enough."""
CURVATURE_IMAGES = 500

Item = TypeVar("Item")


class Fit(NamedTuple):
    weights: Weights
    node_variance: float
    edge_variance: float
    """Zero for MaxEnt, which has no edges."""


def fit(
    examples: Sequence[Example],
    objective: Objective,
    variances: tuple[float, float] | None = None,
) -> Fit:
    """Fit MaxEnt, then free the edges. Images may differ in size, and are never copied.

    `variances` are the prior's, for node and edge weights. By default they are cross-validated.
    """
    if not examples:
        raise SigncrfError("there are no images to learn from")
    nodes, horizontal, _ = examples[0].features
    zero = Contrasts(np.zeros(nodes.shape[-1]), np.zeros((2, 3, horizontal.shape[-1])))
    cases = [case for example in examples if (case := Case.of(example, zero)).known.any()]
    if not any(case.signs.any() for case in cases):
        raise SigncrfError("the labels mark no cell as sign, so there is nothing to learn")
    if not any((case.known & ~case.signs).any() for case in cases):
        raise SigncrfError(
            "the labels mark no cell as background: add photographs in which every sign is labelled"
        )
    with tqdm(desc="Fitting the CRF", unit=" steps", disable=None, leave=False) as progress:
        climber = _Climber(progress.update)
        node, edge = variances or climber.cross_validate(cases, objective, zero)
        best = climber.maximise(cases, Objective.MAXENT, (node, 0.0), zero)
        if objective == Objective.MAXENT:
            return Fit(best.weights(), node, 0.0)
        best = climber.maximise(cases, objective, (node, edge), best)
    if stuck := sum(not trp.propagate(case.potentials(best)).converged for case in cases):
        logging.getLogger(__name__).warning(
            "TRP did not converge on %d of %d training images", stuck, len(cases)
        )
    return Fit(best.weights(), node, edge)


def without_each_fold(items: Sequence[Item]) -> list[list[Item]]:
    """Item i belongs to fold i % FOLDS."""
    return [[item for i, item in enumerate(items) if i % FOLDS != fold] for fold in range(FOLDS)]


class _Climber:
    """The optimiser, which calls `on_step` after each pass over the images."""

    def __init__(self, on_step: Callable[[], object]) -> None:
        self._on_step = on_step

    def cross_validate(
        self, cases: list[Case], objective: Objective, zero: Contrasts
    ) -> tuple[float, float]:
        """Choose the node variance with MaxEnt, then the edge variance."""
        if len(cases) < FOLDS:
            raise SigncrfError(f"training needs at least {FOLDS} labelled images")
        nodes = [(variance, 0.0) for variance in NODE_VARIANCES]
        chosen, starts = self._search(cases, Objective.MAXENT, nodes, [zero] * FOLDS)
        if objective == Objective.MAXENT:
            return chosen
        edges = [(chosen[0], variance) for variance in EDGE_VARIANCES]
        return self._search(cases, objective, edges, starts)[0]

    def _search(
        self,
        cases: list[Case],
        objective: Objective,
        candidates: list[tuple[float, float]],
        starts: list[Contrasts],
    ) -> tuple[tuple[float, float], list[Contrasts]]:
        """Loosen the prior until held-out images suffer. Each fold starts from its last fit."""
        chosen, least = candidates[0], np.inf
        for variances in candidates:
            fits = [
                self.maximise(rest, objective, variances, start)
                for rest, start in zip(without_each_fold(cases), starts, strict=True)
            ]
            loss = sum(_log_loss(case, fits[i % FOLDS]) for i, case in enumerate(cases))
            if loss < least:
                chosen, least, starts = variances, loss, fits
            elif loss > CLEARLY_WORSE * least:
                break
        return chosen, starts

    def maximise(
        self,
        cases: list[Case],
        objective: Objective,
        variances: tuple[float, float],
        start: Contrasts,
    ) -> Contrasts:
        """Texture features are so correlated that plain L-BFGS needs hundreds of steps. So each
        pass works in coordinates in which the curvature at its start is the identity."""
        node_size = len(start.node)
        # A node contrast is the difference of two weights, so it has twice their variance.
        prior = np.repeat(
            [2 * variances[0], 2 * BIAS_VARIANCE, variances[1]], [node_size - 1, 1, start.edge.size]
        )

        def unpack(vector: Array) -> Contrasts:
            return Contrasts(vector[:node_size], vector[node_size:].reshape(start.edge.shape))

        def loss(step: Array, origin: Array, basis: Array) -> tuple[float, Array]:
            vector = origin + basis @ step
            value, gradient = log_likelihood(cases, unpack(vector), objective)
            pull = np.divide(vector, prior, out=np.zeros_like(vector), where=prior > 0)
            self._on_step()
            return vector @ pull / 2 - value, (pull - np.append(*gradient)) @ basis

        vector = np.append(*start)
        options = {"maxiter": STEPS_PER_PASS, "maxcor": STEPS_PER_PASS, "gtol": GRADIENT_TOLERANCE}
        for _ in range(PASSES):
            basis = _whitening(cases, unpack(vector), prior)
            result = minimize(
                loss, np.zeros_like(vector), (vector, basis), "L-BFGS-B", jac=True, options=options
            )
            vector = vector + basis @ result.x
            if result.nit < STEPS_PER_PASS:
                break
        return unpack(vector)


def _whitening(cases: list[Case], contrasts: Contrasts, prior: Array) -> Array:
    """Columns that are unit steps of the posterior. Weights with no variance cannot move."""
    chosen = np.linspace(0, len(cases) - 1, min(len(cases), CURVATURE_IMAGES)).astype(int)
    hessian = curvature([cases[i] for i in chosen], contrasts) * (len(cases) / len(chosen))
    deviations = np.sqrt(prior)
    values, vectors = np.linalg.eigh(hessian * np.outer(deviations, deviations))
    return deviations[:, None] * vectors / np.sqrt(1 + np.maximum(values, 0))


def _log_loss(case: Case, contrasts: Contrasts) -> float:
    """Of the marginals. Unlike F1 it is smooth, and does not hang on an operating point."""
    odds = trp.propagate(case.potentials(contrasts)).odds
    return float(np.log1p(np.where(case.signs, 1 / odds, odds)[case.known]).sum())
