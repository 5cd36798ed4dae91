"""Trains the paper's model: patch statistics into the CRF, then an operating point."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from ..choices import Features, Inference, Objective
from ..crf import BACKGROUND, SIGN, Weights
from ..crf.learning import FOLDS, Example, fit
from ..features.paper import COLUMNS, FEATURE_NAMES, ROWS, Scaling
from ..modelfile import Model
from ..regions import find_regions
from .cells import cell_labels
from .featurecache import cached_statistics
from .labels import LabelledImage
from .measures import Counts, count_cells, found_patches

INFERENCE = Inference.MPM
SHIFTS = np.arange(-20, 31) / 10
"""The operating points to try, in log-odds."""
FEWEST_HELD_OUT = 5


def train_paper(images: Sequence[LabelledImage], objective: Objective) -> Model:
    statistics = np.empty((len(images), ROWS, COLUMNS, len(FEATURE_NAMES)), np.float32)
    for i, image in enumerate(tqdm(images, "Measuring patches", unit=" images", disable=None)):
        statistics[i] = cached_statistics(image.path)
    scaling = Scaling.fit(statistics)
    examples = [
        Example(
            scaling.lattice(patches),
            cell_labels(image.regions, image.width, image.height, ROWS, COLUMNS, image.exhaustive),
        )
        for image, patches in zip(images, statistics, strict=True)
    ]
    del statistics
    held_out = [e for e, image in zip(examples, images, strict=True) if image.held_out]
    rest = [e for e, image in zip(examples, images, strict=True) if not image.held_out]
    variances, shift, validation = None, 0.0, {}
    if _teaches(rest, FOLDS) and _teaches(held_out, FEWEST_HELD_OUT):
        trial = fit(rest, objective)
        variances = trial.node_variance, trial.edge_variance
        shift, counts = operating_point(held_out, trial.weights)
        validation = {"held_out_images": len(held_out), "held_out_f1": round(counts.f1, 4)}
    final = fit(examples, objective, variances)
    training = {
        "images": len(images),
        "objective": objective,
        "node_variance": final.node_variance,
        "edge_variance": final.edge_variance,
        "shift": shift,
        **validation,
    }
    settings = {"grid": [ROWS, COLUMNS], "inference": INFERENCE, "training": training}
    return Model(Features.PAPER, final.weights.shifted(shift), settings, scaling.arrays())


def operating_point(examples: Sequence[Example], weights: Weights) -> tuple[float, Counts]:
    """The shift with the best patch F1 of the reported boxes; of equals, the smallest."""

    def pooled(shifted: Weights) -> Counts:
        counts = Counts()
        for features, labels in examples:
            signs = find_regions(features, shifted, INFERENCE).signs(COLUMNS, ROWS)
            counts += count_cells(labels, found_patches(signs, COLUMNS, ROWS))
        return counts

    shifts = tqdm(sorted(SHIFTS, key=abs), "Choosing the threshold", disable=None, leave=False)
    trials = ((float(shift), pooled(weights.shifted(shift))) for shift in shifts)
    return max(trials, key=lambda trial: trial[1].f1)


def _teaches(examples: Sequence[Example], fewest: int) -> bool:
    """Whether enough of these images show each label."""
    return all(
        sum((example.labels == label).any() for example in examples) >= fewest
        for label in (BACKGROUND, SIGN)
    )
