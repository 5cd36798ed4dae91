import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from signcrf.features.moments import NEGLIGIBLE_VARIANCE, moments


@given(st.integers(0, 1000), st.integers(3, 500), st.sampled_from([0, 1000]))
def test_moments_match_scipy_even_far_from_zero(seed, count, offset):
    values = np.float32(offset + np.random.default_rng(seed).exponential(size=count))
    exact = values.astype(float)
    expected = exact.mean(), exact.var(), stats.skew(exact), stats.kurtosis(exact, fisher=False)
    assert moments(values, NEGLIGIBLE_VARIANCE) == pytest.approx(expected, rel=1e-6, abs=1e-9)


def test_negligible_variance_counts_as_gaussian():
    assert moments(np.float32([0, 0, 0, 1e-7]), NEGLIGIBLE_VARIANCE)[2:] == (0, 3)
