import numpy as np
import pytest
from scipy.signal import resample

from signcrf.features.pyramid import ORIENTATIONS, SCALES, decompose


@pytest.fixture(scope="module")
def pyramid(references):
    return decompose(references["patches"][-1] / np.float32(255))


@pytest.mark.parametrize("scale", range(SCALES))
def test_bands_match_pyrtools(references, pyramid, scale):
    bands = pyramid.bands[scale].reshape(ORIENTATIONS, -1)
    errors = abs(bands[:, references["band_places"][scale]] - references["band_samples"][scale])
    assert np.all(errors.max(axis=1) < 1e-5 * abs(bands).max(axis=1))


def test_highpass_matches_pyrtools(references, pyramid):
    assert pyramid.highpass_variance == pytest.approx(references["highpass_variance"], rel=2e-5)


@pytest.mark.parametrize("scale", range(SCALES - 1))
def test_a_parent_is_the_next_band_enlarged(pyramid, scale):
    side = 128 >> scale
    enlarged = resample(resample(pyramid.bands[scale + 1], side, axis=1), side, axis=2)
    np.testing.assert_allclose(pyramid.parents[scale], enlarged, atol=1e-5 * abs(enlarged).max())


def test_lows_halve_in_size_and_have_no_mean(pyramid):
    assert [low.shape for low in pyramid.lows] == [(n, n) for n in (128, 64, 32, 16, 8)]
    assert all(abs(low.mean()) < 1e-5 * low.std() for low in pyramid.lows)


@pytest.mark.parametrize("scale", range(SCALES))
@pytest.mark.parametrize(
    ("orientation", "down", "across"), [(0, 0, 1), (1, 0.75, 0.75), (2, 1, 0), (3, 0.75, -0.75)]
)
def test_stripes_excite_their_own_band_most(scale, orientation, down, across):
    y, x = np.mgrid[:128, :128]
    stripes = np.cos(2 * np.pi * (down * y + across * x) / (4 << scale)).astype(np.float32)
    strengths = [abs(b).mean(axis=(1, 2)) / 4**s for s, b in enumerate(decompose(stripes).bands)]
    assert divmod(np.argmax(strengths), ORIENTATIONS) == (scale, orientation)
