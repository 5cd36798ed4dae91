"""Labels an image's cells."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..choices import Inference
from . import local, trp
from .lattice import LatticeFeatures, Weights
from .potentials import checked, potentials


class Prediction(NamedTuple):
    signs: Array
    """(rows, columns) bool"""
    probabilities: Array
    """Each cell's chance of sign: its marginal for MPM, else given its neighbours' labels."""
    converged: bool
    """If not, the rest comes from the last round, and is still usable."""


def predict(features: LatticeFeatures, weights: Weights, inference: Inference) -> Prediction:
    contrasts = weights.contrasts()
    features = checked(features, contrasts)
    model = potentials(features, contrasts, np.ones(features.nodes.shape[:2], bool))
    match Inference(inference):
        case Inference.MPM:
            beliefs = trp.propagate(model)
            return Prediction(beliefs.odds > 1, beliefs.probabilities, beliefs.converged)
        case Inference.MAP:
            beliefs = trp.propagate(model, maximise=True)
            # A fixed point is already a local optimum. This repairs a run that did not reach one.
            signs, _ = local.icm(model, trp.backtrack(beliefs))
            converged = beliefs.converged
        case Inference.ICM:
            signs, converged = local.icm(model, features.nodes @ contrasts.node > 0)
    return Prediction(signs, local.probability(local.conditional_log_odds(model, signs)), converged)
