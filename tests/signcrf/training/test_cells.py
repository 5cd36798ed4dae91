import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcrf.training.cells import cell_labels, coverage
from signcrf.training.labels import Region


def rectangle(left, top, right, bottom):
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


@given(st.integers(0, 2**32 - 1), st.integers(1, 7), st.integers(1, 7), st.sampled_from([1, -1]))
def test_coverage_is_the_clipped_area(seed, rows, columns, direction):
    points = np.random.default_rng(seed).uniform(-30, 130, (5, 2)).astype(np.float32)
    polygon = cv2.convexHull(points)[::direction, 0]
    covered = coverage([polygon], 100, 90, rows, columns)
    for r, c in np.ndindex(rows, columns):
        cell = rectangle(c, r, c + 1, r + 1) * (100 / columns, 90 / rows)
        area, _ = cv2.intersectConvexConvex(polygon, cell.astype(np.float32))
        assert covered[r, c] == pytest.approx(area * rows * columns / 9000, abs=1e-3)


def test_a_curved_word_does_not_cover_its_hollow():
    arch = np.array([(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)])
    assert coverage([arch, arch], 3, 2, 2, 3).tolist() == [[1, 1, 1], [1, 0, 1]]


@pytest.mark.parametrize(("exhaustive", "rest"), [(True, 0), (False, -1)])
def test_legible_beats_illegible_which_beats_background(exhaustive, rest):
    regions = [
        Region(rectangle(90, 5, 101, 9)),
        Region(rectangle(150, 5, 300, 9), legible=False),
        Region(rectangle(500, 500, 600, 600)),
    ]
    assert cell_labels(regions, 400, 10, 1, 4, exhaustive).tolist() == [[1, 1, -1, rest]]
