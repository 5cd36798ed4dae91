import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from signcrf.features.correlation import LAGS, autocorrelations, cross_correlations


def zero_mean_images(seed, side):
    images = np.random.default_rng(seed).normal(size=(4, side, side)).cumsum(axis=2)
    return np.float32(images - images.mean(axis=(1, 2), keepdims=True))


def test_lags_and_their_opposites_fill_the_neighbourhood():
    covered = [*LAGS, (0, 0), *((-down, -across) for down, across in LAGS)]
    assert sorted(covered) == [(down, across) for down in range(-3, 4) for across in range(-3, 4)]


@given(st.integers(0, 1000), st.integers(4, 40))
def test_autocorrelations_match_rolling(seed, side):
    images = zero_mean_images(seed, side)
    expected = [
        [a.std(), *((a * np.roll(a, lag, (0, 1))).mean() / a.var() for lag in LAGS)] for a in images
    ]
    np.testing.assert_allclose(autocorrelations(images, 0), expected, atol=1e-5)


@given(st.integers(0, 1000), st.integers(4, 40))
def test_cross_correlations_match_numpy(seed, side):
    first, second = zero_mean_images(seed, side), zero_mean_images(seed + 1, side)
    expected = np.corrcoef(first.reshape(4, -1), second.reshape(4, -1))[:4, 4:]
    np.testing.assert_allclose(cross_correlations(first, second, 0), expected, atol=1e-5)


def test_only_the_negligible_image_loses_its_correlations():
    images = zero_mean_images(0, 8)
    images[1] *= 1e-8
    kept = np.array([True, False, True, True])
    assert np.array_equal(autocorrelations(images, 1e-12)[:, 1:].any(axis=1), kept)
    assert np.array_equal(cross_correlations(images, images, 1e-12) != 0, np.outer(kept, kept))
