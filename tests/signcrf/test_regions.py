import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcrf.crf import Inference, LatticeFeatures, Weights
from signcrf.regions import Regions, find_regions
from signcrf.signs import Box
from signcrf.training.measures import found_patches

INDEPENDENT = Weights(np.array([[0.0], [1.0]]), np.zeros((2, 2, 2, 1)))


def lattice(log_odds):
    nodes = np.array(log_odds, float)[..., None]
    return LatticeFeatures(nodes, nodes[:, 1:], nodes[1:])


@pytest.mark.parametrize("inference", Inference)
def test_cells_join_by_sides_and_not_by_corners(inference):
    regions = find_regions(lattice([[1, 3, -1], [-1, -1, 2]]), INDEPENDENT, inference)
    assert (regions.count, regions.index.dtype) == (2, np.int32)
    assert regions.index.tolist() == [[1, 1, 0], [0, 0, 2]]
    signs = regions.signs(300, 100)
    assert [sign.box for sign in signs] == [Box(0, 0, 200, 50), Box(200, 50, 100, 50)]
    assert [sign.score for sign in signs] == pytest.approx([0.9526, 0.8808], abs=1e-4)


def test_background_has_no_regions():
    assert find_regions(lattice([[-1]]), INDEPENDENT, Inference.MPM).signs(9, 9) == []


@given(st.integers(1, 5000), st.integers(1, 5000), st.integers(0, 5), st.integers(0, 7))
def test_a_box_stays_in_its_cell_and_in_the_image(width, height, row, column):
    index = np.zeros((6, 8), np.int32)
    index[row, column] = 1
    (sign,) = Regions(index, 1, index * 1.0).signs(width, height)
    assert sign.box.overlap(Box(0, 0, width, height)) == sign.box.area > 0
    if min(width, height) >= 16:
        assert (found_patches([sign], width, height) == index).all()
