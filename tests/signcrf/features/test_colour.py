import colorsys

import numpy as np
import pytest

from signcrf.features.colour import COLOUR_NAMES, colour_statistics


def paint(hue, saturation=1.0, value=1.0):
    colour = np.round(255 * np.array(colorsys.hsv_to_rgb(hue % 360 / 360, saturation, value)))
    return np.full((4, 4, 3), colour[::-1], np.uint8)


def shares(statistics):
    return {name: s for name, s in zip(COLOUR_NAMES, statistics.ravel(), strict=True) if s}


@pytest.mark.parametrize("centre", range(0, 360, 30))
def test_hue_bins_are_centred_and_wrap_around(centre):
    for hue in centre - 14, centre, centre + 14:
        assert shares(colour_statistics(paint(hue), 4)) == {f"hue.{centre}": 1, "saturation.7": 1}


@pytest.mark.parametrize("eighth", range(1, 8))
def test_saturation_bins_are_eighths(eighth):
    statistics = colour_statistics(paint(120, (eighth + 0.5) / 8), 4)
    assert shares(statistics) == {"hue.120": 1, f"saturation.{eighth}": 1}


@pytest.mark.parametrize(("level", "has_hue"), [(0, False), (25, False), (26, True)])
def test_pale_and_dark_pixels_have_no_hue(level, has_hue):
    for patch in paint(240, saturation=level / 255), paint(240, value=level / 255):
        statistics = colour_statistics(patch, 4)[0, 0]
        assert (statistics[:12].sum(), statistics[12:].sum()) == (has_hue, 1)


def test_each_patch_counts_its_own_pixels():
    image = np.zeros((8, 12, 3), np.uint8)
    image[4:, 6:10] = paint(60)
    statistics = colour_statistics(image, 4)
    assert statistics[..., COLOUR_NAMES.index("hue.60")].tolist() == [[0, 0, 0], [0, 0.5, 0.5]]
    assert shares(statistics[1, 2]) == {"hue.60": 0.5, "saturation.0": 0.5, "saturation.7": 0.5}
