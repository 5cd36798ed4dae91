import cv2
import numpy as np

from benchmarks.race import race
from benchmarks.report import results_table
from signcrf.signs import Box, Sign, Word
from signcrf.training.labels import LabelledImage, Region


def saying(text):
    box = Box(1, 1, 8, 8)
    return lambda image: [Sign(box, 1, ((Word(box, None, 1, text, 1, True),),))]


def test_each_system_is_scored_on_its_own_output(tmp_path):
    cv2.imwrite(str(path := tmp_path / "a.png"), np.zeros((60, 80, 3), np.uint8))
    word = Region(np.array([[1, 1], [9, 1], [9, 9], [1, 9]]), text="Exit")
    sets = {
        "icdar2015": [LabelledImage(path, 80, 60, (word,))],
        "no-signs": [LabelledImage(path, 80, 60, ())],
    }
    results = race(
        {"right": saying("EXIT"), "wrong": saying("EDIT"), "blind": lambda image: []}, sets
    )
    for result, seconds in zip(results.values(), (0.05, 0.2, 0.1), strict=True):
        result.seconds["icdar2015"] = seconds
    assert results_table(results, "wrong").splitlines()[2:] == [
        "| right | 50 | 0.250 | 100.0 / 100.0 / 100.0 | 100.0 | 1 / 1 |",
        "| wrong | 200 | 1.000 | 0.0 / 0.0 / 0.0 | 100.0 | 1 / 1 |",
        "| blind | 100 | 0.500 | - | 0.0 | - / 0 |",
    ]
