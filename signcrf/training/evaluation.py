"""Runs a detector over labelled sets, and tabulates its scores."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from ..arrays import Image
from ..errors import SigncrfError
from ..images import read_image
from ..signs import Sign
from .labels import LabelledImage
from .measures import Counts, Scores, score_image

HEADINGS = ("set", "images", "patch P/R/F1", "word P/R/F1", "false text", "false regions", "ms")


@dataclass(frozen=True)
class Evaluation:
    name: str
    scores: Scores
    seconds: float
    """Processor time from decoded image to result, in all."""
    exhaustive: bool
    faults: list[SigncrfError]
    """Why each image that was left out could not be read."""


def evaluate(
    name: str, images: Sequence[LabelledImage], detect: Callable[[Image], list[Sign]]
) -> Evaluation:
    scores, seconds, faults = Scores(), 0.0, []
    for labelled in tqdm(images, name, unit=" images", disable=None, leave=False):
        try:
            image = read_image(labelled.path, upright=False)
        except SigncrfError as fault:
            faults.append(fault)
            continue
        start = time.process_time()
        signs = detect(image)
        seconds += time.process_time() - start
        scores += score_image(labelled, signs)
    return Evaluation(name, scores, seconds, all(image.exhaustive for image in images), faults)


def table(evaluations: Sequence[Evaluation], reads: bool) -> str:
    """Percentages, with a dash where the labels or the model give a measure no meaning."""
    rows = [HEADINGS, *(_row(evaluation, reads) for evaluation in evaluations)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _row(evaluation: Evaluation, reads: bool) -> tuple[str, ...]:
    scores = evaluation.scores

    def ratios(counts: Counts) -> str:
        if not counts.labelled:
            return "-"
        if not evaluation.exhaustive:
            return f"- / {100 * counts.recall:.1f} / -"
        return " / ".join(f"{100 * r:.1f}" for r in (counts.precision, counts.recall, counts.f1))

    def alarms(count: int) -> str:
        return f"{count} of {scores.sign_free}" if scores.sign_free else "-"

    return (
        evaluation.name,
        str(scores.images),
        ratios(scores.patches),
        ratios(scores.words) if reads else "-",
        alarms(scores.false_text) if reads else "-",
        alarms(scores.false_regions),
        f"{1000 * evaluation.seconds / scores.images:.0f}" if scores.images else "-",
    )
