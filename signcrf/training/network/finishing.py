"""Fits what follows the frozen network: the CRF, and the confidence of readings.

Both learn from scenes that the network never saw. On its own training images it is too
sure, and they would only learn to believe it.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from tqdm import tqdm

from ...arrays import Array, Image
from ...choices import Objective
from ...crf import LatticeFeatures, Weights
from ...crf.learning import Example, fit
from ...errors import SigncrfError
from ...features.network import SignNetwork
from ...locating import NetworkLocator, working_scale
from ...reading import ribbons
from ...reading.reader import WordReader
from ...signs import Line
from ..cells import cell_labels
from ..labels import LabelledImage
from ..measures import judge_words

LabelledScene = tuple[LabelledImage, Image]
FEWEST_READINGS = 20


def fit_crf(
    network: SignNetwork, scenes: Sequence[LabelledScene], working_pixels: int, objective: Objective
) -> Weights:
    examples = []
    for labels, pixels in tqdm(scenes, "Cell features", disable=None):
        lattice = network(pixels, working_scale(pixels, working_pixels)).lattice()
        rows, columns = lattice.nodes.shape[:2]
        cells = cell_labels(labels.regions, labels.width, labels.height, rows, columns)
        examples.append(Example(lattice, cells))
    return fit(examples, objective).weights


def fit_calibration(
    locate: NetworkLocator, reader: WordReader, scenes: Sequence[LabelledScene]
) -> Array:
    """Weights that turn a reading's evidence into the log odds that it is right."""
    judged = [
        pair
        for labels, pixels in tqdm(scenes, "Calibrating", disable=None)
        for pair in _judged_evidence(locate, reader, labels, pixels)
    ]
    right = np.array([verdict for _, verdict in judged], np.int8)
    if len(right) < FEWEST_READINGS or right.all() or not right.any():
        raise SigncrfError(
            f"the network read {right.sum()} of {len(right)} held-out words rightly, "
            "which is too little to learn how sure to be: train longer or on more photographs"
        )
    # Logistic regression is MaxEnt on a lattice one cell wide.
    count = len(right)
    evidence = np.array([evidence for evidence, _ in judged])[:, None]
    column = LatticeFeatures(evidence, np.zeros((count, 0, 1)), np.zeros((count - 1, 1, 1)))
    fitted = fit([Example(column, right[:, None])], Objective.MAXENT, variances=(1.0, 0.0))
    return fitted.weights.contrasts().node


def _judged_evidence(
    locate: NetworkLocator, reader: WordReader, labels: LabelledImage, pixels: Image
) -> Iterator[tuple[Array, bool]]:
    if any(region.legible and not region.text for region in labels.regions):
        return  # Without transcriptions, right readings would count as wrong.
    words = [
        word
        for sign in locate(pixels)
        for row in sign.rows
        for word in row
        if reader.worth_reading(word, row)
    ]
    readings = [reading for word in words for reading in reader.readings(pixels, word)]
    lines = [Line(ribbons.box(reading.ribbon, pixels), reading.text, 1) for reading in readings]
    for reading, verdicts in zip(readings, judge_words(labels, lines, shortest=1), strict=True):
        yield from ((reading.evidence, verdict) for verdict in verdicts if verdict is not None)
