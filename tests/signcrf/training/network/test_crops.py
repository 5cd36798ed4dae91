import numpy as np
import pytest

from signcrf.training.labels import Region
from signcrf.training.network.crops import CROP, MOST_PIXELS, CropSampler, Scene


def white_bar(width, height):
    pixels = np.zeros((height, width, 3), np.uint8)
    left, top, right, bottom = width // 3, height // 2, width // 2, height // 2 + height // 16
    pixels[top:bottom, left:right] = 255
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
    return Scene.of(pixels, [Region(corners, text="word")])


@pytest.mark.parametrize("size", [(800, 600), (4000, 3000)])
def test_targets_follow_the_pixels_through_augmentation(size):
    scene = white_bar(*size)
    assert scene.pixels.size <= 3.01 * MOST_PIXELS
    pixels, targets = CropSampler([scene], []).batch(np.random.default_rng(0), 24)
    marked = [
        (crop, core) for crop, core in zip(pixels, targets.cores, strict=True) if core.sum() > 50
    ]
    assert len(marked) > 12
    for crop, core in marked:
        grey = crop[::2, ::2].mean(axis=2)
        assert np.abs(grey[core == 1] - np.median(grey)).min() > 15


def test_a_seed_fixes_the_batch():
    sampler = CropSampler([white_bar(800, 600)], [white_bar(400, 300)])
    first, again, other = (sampler.batch(np.random.default_rng(s), 4)[0] for s in (1, 1, 2))
    assert first.shape == (4, CROP, CROP, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
