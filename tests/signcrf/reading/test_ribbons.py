import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcrf.reading import ribbons
from signcrf.reading.straighten import WIDEST, straighten
from tests.lettering import arch, straight


@given(st.integers(0, 3), st.booleans(), st.floats(-40, 40))
def test_a_quadrilateral_gives_one_ribbon_from_any_corner_in_either_direction(first, back, degrees):
    ribbon = straight(50, 20, 120, 30, degrees)
    corners = np.roll(ribbons.polygon(ribbon[[0, -1]]), first, axis=0)[:: -1 if back else 1]
    np.testing.assert_allclose(ribbons.from_polygon(corners, 5), ribbon, atol=1e-6)


@pytest.mark.parametrize("first", range(0, 14, 3))
def test_a_curved_outline_is_split_at_its_ends(first):
    ribbon = arch(200, 200, 80, 25, 140)
    outline = np.roll(ribbons.polygon(ribbon), first, axis=0)
    np.testing.assert_allclose(ribbons.from_polygon(outline), ribbon, atol=1e-6)


def test_a_tall_box_is_a_digit_or_a_word_running_down_as_its_text_says():
    box = [[0, 0], [10, 0], [10, 40], [0, 40]]
    assert ribbons.height(ribbons.from_polygon(box, 1)) == pytest.approx(40)
    assert ribbons.height(ribbons.from_polygon(box, 5)) == pytest.approx(10)


@pytest.mark.parametrize("points", [[[3, 3]] * 6, [[0, 0], [9, 0], [5, 5]], [[1, 1]] * 4])
def test_degenerate_outlines_give_finite_ribbons(points):
    ribbon = ribbons.from_polygon(points)
    assert ribbon.shape == (ribbons.RUNGS, 2, 2)
    assert np.isfinite(ribbon).all()


def test_lengthening_moves_the_ends_by_word_heights():
    longer = ribbons.lengthened(straight(100, 50, 80, 20), 0.5)
    np.testing.assert_allclose(longer, straight(90, 50, 100, 20))


def test_a_box_stays_inside_the_image():
    assert ribbons.box(straight(-5, 10, 200, 50), np.zeros((40, 100, 3))) == (0, 10, 100, 30)
    assert ribbons.box(straight(500, 500, 9, 9), np.zeros((40, 100, 3))) == (99, 39, 1, 1)


def test_straightening_an_upright_word_copies_its_pixels():
    image = np.random.default_rng(0).integers(0, 256, (100, 200, 3), np.uint8)
    np.testing.assert_array_equal(
        straighten(image, straight(30, 20, 96, 32), 32), image[20:52, 30:126]
    )


def test_straightening_lays_an_arch_flat():
    radii = np.hypot(*(np.indices((200, 400))[::-1] - np.array([200, 200])[:, None, None]))
    image = np.dstack([np.clip(radii, 0, 255).astype(np.uint8)] * 3)
    flat = straighten(image, arch(200, 200, 100, 32, 90), 32)[..., 0].astype(int)
    assert np.ptp(flat, axis=1).max() <= 3
    assert flat[0, 0] - flat[-1, 0] == pytest.approx(31, abs=2)


def test_a_crop_has_a_bounded_width():
    crop = straighten(np.zeros((9, 50_000, 3), np.uint8), straight(0, 0, 50_000, 2), 32)
    assert crop.shape == (32, WIDEST, 3)
