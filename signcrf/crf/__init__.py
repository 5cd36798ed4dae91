"""A two-label conditional random field on a lattice: arrays in, arrays out.

Fitting lives in `signcrf.crf.learning`, so that prediction never imports SciPy.
"""

from ..choices import Inference, Objective
from .lattice import BACKGROUND, SIGN, UNKNOWN, LatticeFeatures, Weights
from .prediction import Prediction, predict

__all__ = [
    "BACKGROUND",
    "SIGN",
    "UNKNOWN",
    "Inference",
    "LatticeFeatures",
    "Objective",
    "Prediction",
    "Weights",
    "predict",
]
