import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcrf.features.texture import TEXTURE_NAMES, texture_statistics


def named(*words):
    return np.array([any(word in name for word in words) for name in TEXTURE_NAMES])


def assert_alike(actual, expected, tolerance=1e-4):
    """Statistics without units may lie near zero, so their tolerance is absolute too."""
    limits = tolerance * (abs(expected) + named("lag", "*", "skew"))
    assert list(np.compress(~(abs(actual - expected) <= limits), TEXTURE_NAMES)) == []


@pytest.mark.parametrize("index", range(3))
def test_all_statistics_match_plenoptic(references, index):
    expected = dict(zip(references["names"], references["statistics"][index], strict=True))
    assert len(expected) == len(set(TEXTURE_NAMES)) == 710
    assert_alike(
        texture_statistics(references["patches"][index]),
        np.array([expected[name] for name in TEXTURE_NAMES]),
        np.where(named("pixel"), 2e-4, 2e-5),  # plenoptic's pixel variance divides by n - 1
    )


@given(down=st.integers(0, 7), across=st.integers(0, 7))
def test_rolling_by_the_coarsest_pixel_changes_nothing(references, down, across):
    patch = references["patches"][-1]
    rolled = np.roll(patch, (16 * down, 16 * across), (0, 1))
    assert_alike(texture_statistics(rolled), texture_statistics(patch))


def test_contrast_changes_only_the_statistics_with_units(references):
    dim = references["patches"][-1] // 4
    gains = np.select([named("variance"), named("deviation", "mean", "min", "max")], [16, 4], 1)
    assert_alike(texture_statistics(dim * 4), texture_statistics(dim) * gains)


@given(st.integers(0, 255))
def test_a_flat_patch_has_no_texture(level):
    expected = np.select([named("kurtosis"), named("mean", "min", "max")], [3, level / 255], 0)
    statistics = texture_statistics(np.full((128, 128), level, np.uint8))
    np.testing.assert_allclose(statistics, expected, atol=1e-7)


def test_rounding_noise_is_not_reported_as_correlation():
    """Upright stripes leave the level orientation with nothing but rounding errors."""
    stripes = np.tile(np.random.default_rng(0).integers(0, 256, 128, np.uint8), (128, 1))
    statistics = texture_statistics(stripes)
    assert not statistics[named("magnitude2.lag", "magnitude2*", "real2*", "parent.real2")].any()
    assert statistics[named("magnitude0.lag(1,0)")] == pytest.approx(1, abs=1e-5)
