from math import ceil

import cv2
import numpy as np
import pytest
from scipy import signal, stats

from signcrf.features.grating import (
    EVENNESS,
    ROW_STEP,
    WAVELENGTHS,
    grating_response,
    grating_statistics,
)


def gabor(wavelength):
    radius = ceil(3 * 0.56 * wavelength / 0.5)
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    envelope = np.exp(-(x**2 + (0.5 * y) ** 2) / (2 * (0.56 * wavelength) ** 2))
    wave = np.cos(2 * np.pi * x / wavelength)
    taps = envelope * (wave - (envelope * wave).sum() / envelope.sum())
    return taps / (taps * wave).sum()


def rectified(image, taps):
    padded = np.pad(image, len(taps) // 2, "symmetric")
    return np.maximum(signal.fftconvolve(padded, taps, "valid"), 0)


def field_peak(weighted, start, stop):
    margin, width = 32, weighted.shape[1]
    padded = np.pad(weighted, [(0, 0), (margin, margin)])
    offsets = range(margin + ceil(start), margin + ceil(stop))
    return np.max([padded[:, offset : offset + width] for offset in offsets], axis=0)


def plain_response(grey):
    """The operator as defined: whole two-dimensional kernels at every pixel, in float64."""
    response = np.zeros(grey.shape)
    for w in WAVELENGTHS:
        polarities = [rectified(grey / 255, sign * gabor(w)) for sign in (1, -1)]
        weighted = [bars * rectified(bars, gabor(4 * w).T) for bars in polarities]
        for first in 0, 1:
            fields = np.array(
                [
                    field_peak(weighted[(first + n) % 2], n * w / 2, (n + 1) * w / 2)
                    for n in range(-3, 3)
                ]
            )
            fires = (fields.min(0) >= EVENNESS * fields.max(0)) & (fields.max(0) > 1e-6)
            response = np.maximum(response, fires * fields.mean(0))
    return response[ROW_STEP // 2 :: ROW_STEP]


def bars(count, wavelength=8, height=16, level=255):
    image = np.zeros((256, 256), np.uint8)
    for left in range(64, 64 + count * wavelength, wavelength):
        image[128 - height // 2 : 128 + height // 2, left : left + wavelength // 2] = level
    return image


@pytest.fixture(scope="module")
def lettering():
    """Print of several sizes on a noisy ground, some of it running off the edges."""
    image = np.random.default_rng(0).integers(0, 20, (192, 256), np.uint8)
    for baseline, size in (12, 0.4), (50, 0.6), (105, 1.0), (180, 1.6):
        cv2.putText(image, "MILL HILL, million", (-3, baseline), 0, size, 200, ceil(2 * size))
    return image


def test_the_fast_operator_matches_the_plain_one(lettering):
    fast, plain = grating_response(lettering), plain_response(lettering)
    assert (plain > 0.05 * plain.max()).mean() > 0.05
    # A few cells lie on the evenness threshold, and fall to either side of it.
    assert (abs(fast - plain) > 0.03 * plain.max()).mean() < 0.005
    assert abs(fast - plain).sum() < 0.04 * plain.sum()


def test_lone_bars_pairs_and_edges_are_ignored():
    step = np.zeros((256, 256), np.uint8)
    step[120:136, 128:] = 255
    for image in bars(1), bars(2), step:
        assert not grating_response(image).any()


def test_more_bars_respond_more():
    three, four, eight = (grating_response(bars(count)).sum() for count in (3, 4, 8))
    assert 0 < three < four < eight


@pytest.mark.parametrize("wavelength", WAVELENGTHS)
def test_every_wavelength_answers_alike_where_its_bars_are(wavelength):
    response = grating_response(bars(8, wavelength, 2 * wavelength))
    row, column = np.unravel_index(response.argmax(), response.shape)
    assert response.max() == pytest.approx(grating_response(bars(8)).max(), rel=0.2)
    assert abs(row * ROW_STEP + ROW_STEP // 2 - 128) <= ROW_STEP
    assert 64 < column < 64 + 8 * wavelength


def test_full_height_bars_and_level_bars_give_almost_nothing():
    for image in bars(8, height=256), bars(8).T:
        assert grating_response(image).max() < 0.01 * grating_response(bars(8)).max()


def test_inversion_changes_nothing():
    response = grating_response(bars(8))
    np.testing.assert_allclose(grating_response(255 - bars(8)), response, atol=1e-5)


def test_halving_the_contrast_quarters_the_response():
    full, half = grating_response(bars(8, level=200)), grating_response(bars(8, level=100))
    np.testing.assert_allclose(4 * half, full, atol=1e-5)


def test_statistics_describe_each_patch_of_the_response(lettering):
    patch = grating_response(lettering)[64 // ROW_STEP : 128 // ROW_STEP, 128:192].ravel()
    kurtosis = stats.kurtosis(patch, fisher=False)
    expected = patch.mean(), patch.var(), stats.skew(patch), kurtosis, patch.max()
    np.testing.assert_allclose(grating_statistics(lettering, 64)[1, 2], expected, rtol=1e-4)


@pytest.mark.parametrize("level", [0, 77, 255])
def test_a_flat_image_is_silent(level):
    statistics = grating_statistics(np.full((8, 8), level, np.uint8), 8)
    assert statistics.tolist() == [[[0, 0, 0, 3, 0]]]
