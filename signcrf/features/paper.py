"""The paper's features: texture, grating and colour statistics of 48 patches."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace

import cv2
import numpy as np

from ..arrays import Array, Image
from ..crf import LatticeFeatures
from ..images import shrink
from .colour import COLOUR_NAMES, colour_statistics
from .grating import GRATING_NAMES, grating_statistics
from .texture import TEXTURE_NAMES, texture_statistics

ROWS, COLUMNS = 6, 8
PATCH_SIDE = 128
FEATURE_NAMES = (*TEXTURE_NAMES, *GRATING_NAMES, *COLOUR_NAMES)
FEATURE_VERSION = 1
"""Raise this whenever `patch_statistics` changes its numbers: it keys cached features."""


def _features_named(*words: str) -> Array:
    return np.flatnonzero([any(word in name for word in words) for name in FEATURE_NAMES])


_TEXTURE = slice(len(TEXTURE_NAMES))
_HUE, _SATURATION = _features_named("hue"), _features_named("saturation")
_HEAVY_TAILED = _features_named("variance", "deviation", "skew", "kurtosis", "grating")
_LEAST_SPREAD = 1e-6


def patch_statistics(image: Image) -> Array:
    """(6, 8, 735) float32: `FEATURE_NAMES` for each patch of the image stretched to 1024x768."""
    frame = shrink(image, COLUMNS * PATCH_SIDE, ROWS * PATCH_SIDE)
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    patches = grey.reshape(ROWS, PATCH_SIDE, COLUMNS, PATCH_SIDE).swapaxes(1, 2)
    texture = np.array([[texture_statistics(patch) for patch in row] for row in patches])
    return np.dstack(
        [texture, grating_statistics(grey, PATCH_SIDE), colour_statistics(frame, PATCH_SIDE)]
    )


@dataclass(frozen=True, eq=False)
class Scaling:
    """Turns patch statistics into the lattice's features. It is fitted on training images.

    A heavy-tailed statistic x first becomes asinh(x / knee), which is linear up to its typical
    size and logarithmic beyond, so that a few extreme patches cannot rule a linear model.
    """

    knees: Array
    means: Array
    deviations: Array
    mean_distances: Array

    @classmethod
    def fit(cls, statistics: Array) -> "Scaling":
        """Fit to (images, 6, 8, 735) statistics, an image at a time to spare memory."""
        knees = _or_one(np.median(abs(statistics[..., _HEAVY_TAILED]), axis=(0, 1, 2)), 0)

        def compressed() -> Iterator[Array]:
            return (_compress(image, knees).reshape(ROWS * COLUMNS, -1) for image in statistics)

        means = np.mean([image.mean(axis=0) for image in compressed()], axis=0)
        variances = np.mean([((image - means) ** 2).mean(axis=0) for image in compressed()], axis=0)
        nodes_only = cls(knees, means, _or_one(np.sqrt(variances), _LEAST_SPREAD), np.ones(3))
        distances = [
            edges[..., :-1].reshape(-1, 3)
            for lattice in map(nodes_only.lattice, statistics)
            for edges in (lattice.horizontal, lattice.vertical)
        ]
        mean_distances = np.concatenate(distances).mean(axis=0)
        return replace(nodes_only, mean_distances=_or_one(mean_distances, _LEAST_SPREAD))

    def arrays(self) -> dict[str, Array]:
        return asdict(self)

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Scaling":
        """The inverse of `arrays`. Raises ValueError if they cannot have come from there."""
        sizes = len(_HEAVY_TAILED), len(FEATURE_NAMES), len(FEATURE_NAMES), 3
        names = [field.name for field in fields(cls)]
        for name, size in zip(names, sizes, strict=True):
            values = arrays.get(name, np.empty(0))
            lowest = -np.inf if name == "means" else 0
            if values.shape != (size,) or not np.all((values > lowest) & (values < np.inf)):
                raise ValueError(f"its feature scaling's {name} are missing or invalid")
        return cls(*(arrays[name] for name in names))

    def lattice(self, statistics: Array) -> LatticeFeatures:
        """One image's 736 features a node and 4 an edge, each with the bias last.

        An edge has the distances between its patches' standardised textures, hue histograms
        and saturation histograms.
        """
        nodes = (_compress(statistics, self.knees) - self.means) / self.deviations
        groups = nodes[..., _TEXTURE], statistics[..., _HUE], statistics[..., _SATURATION]

        def edges(axis: int) -> Array:
            distances = [np.linalg.norm(np.diff(group, axis=axis), axis=-1) for group in groups]
            return _with_bias(np.dstack(distances) / self.mean_distances)

        return LatticeFeatures(_with_bias(nodes), horizontal=edges(1), vertical=edges(0))


def _compress(statistics: Array, knees: Array) -> Array:
    compressed = statistics.astype(np.float64)
    compressed[..., _HEAVY_TAILED] = np.arcsinh(compressed[..., _HEAVY_TAILED] / knees)
    return compressed


def _or_one(divisors: Array, least: float) -> Array:
    """A statistic that never varied in training is left unscaled."""
    return np.where(divisors > least, divisors, 1.0)


def _with_bias(features: Array) -> Array:
    return np.dstack([features, np.ones(features.shape[:2])]).astype(np.float32)
