"""Cuts augmented training crops from photographs and rendered scenes."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array, Image
from ...images import shrink
from ...locating import DISTANT_VIEW
from ...reading import ribbons
from ..labels import Region
from .targets import Targets, draw_targets

CROP = 256
TYPICAL_PIXELS = 900 * 506
MOST_PIXELS = 1_000_000
RENDERED_SHARE = 0.26
ON_A_WORD_SHARE = 0.7
DISTANT_SHARE = 0.08


@dataclass(frozen=True)
class Scene:
    """Decoded pixels, with (words, rungs, 2, 2) ribbons and whether each is legible."""

    pixels: Image
    ribbons: Array
    legible: Array

    @classmethod
    def of(cls, pixels: Image, regions: Sequence[Region]) -> "Scene":
        """Large photographs are reduced, to spare memory and so that crops do not alias."""
        scale = min(1.0, (MOST_PIXELS / (pixels.shape[0] * pixels.shape[1])) ** 0.5)
        pixels = shrink(pixels, *(max(round(side * scale), 1) for side in pixels.shape[1::-1]))
        outlines = [
            ribbons.from_polygon(region.polygon * scale, len(region.text)) for region in regions
        ]
        legible = [region.legible and region.category == "text" for region in regions]
        return cls(pixels, np.reshape(outlines, (-1, ribbons.RUNGS, 2, 2)), np.array(legible, bool))


class CropSampler:
    """Draws photographs in proportion to their area, and mixes in rendered scenes."""

    def __init__(self, photographs: Sequence[Scene], rendered: Sequence[Scene]) -> None:
        self._scenes = [*photographs, *rendered]
        areas = np.array([scene.pixels.size for scene in photographs], float)
        evenly = np.full(len(rendered), RENDERED_SHARE / max(len(rendered), 1))
        self._cumulative = np.cumsum([*(areas / areas.sum() * (1 - RENDERED_SHARE)), *evenly])

    def batch(self, random: Generator, count: int) -> tuple[Array, Targets]:
        """(count, CROP, CROP, 3) pixels and their stacked targets."""
        chosen = np.searchsorted(self._cumulative, random.random(count) * self._cumulative[-1])
        pixels, targets = zip(*(_crop(random, self._scenes[i]) for i in chosen), strict=True)
        return np.stack(pixels), Targets(*map(np.stack, zip(*targets, strict=True)))


def _crop(random: Generator, scene: Scene) -> tuple[Image, Targets]:
    if random.random() < DISTANT_SHARE:
        scene = _from_afar(scene)
    linear, shift = _view(random, scene)
    # OpenCV puts pixel centres at whole numbers; our outlines put their corners there.
    matrix = np.column_stack([linear, shift + linear.sum(axis=1) / 2 - 0.5])
    border = random.uniform(0, 255, 3).tolist()
    pixels = cv2.warpAffine(scene.pixels, matrix, (CROP, CROP), borderValue=border)
    moved = scene.ribbons @ linear.T + shift
    seen = ((moved.max(axis=(1, 2)) > 0) & (moved.min(axis=(1, 2)) < CROP)).all(axis=1)
    words = list(zip(moved[seen], scene.legible[seen], strict=True))
    return _degraded(random, pixels), draw_targets(words, CROP)


def _from_afar(scene: Scene) -> Scene:
    """As the search for very large lettering sees it."""
    size = np.array(scene.pixels.shape[1::-1])
    small = np.maximum(size * DISTANT_VIEW * np.sqrt(TYPICAL_PIXELS / size.prod()), 1).astype(int)
    return Scene(shrink(scene.pixels, *small), scene.ribbons * small / size, scene.legible)


def _view(random: Generator, scene: Scene) -> tuple[Array, Array]:
    """A random scale, stretch, shear and roll about a word or about any point."""
    size = np.array(scene.pixels.shape[1::-1])
    scale = min(1, np.sqrt(TYPICAL_PIXELS / size.prod())) * np.exp(random.uniform(-0.35, 0.35))
    centre = random.random(2) * size
    if scene.legible.any() and random.random() < ON_A_WORD_SHARE:
        word = scene.ribbons[random.choice(np.flatnonzero(scene.legible))]
        if ribbons.height(word) * scale > 40 and random.random() < 0.5:
            scale = max(0.4, scale * random.uniform(0.45, 0.8))
        centre = word.mean(axis=(0, 1)) + random.uniform(-0.35, 0.35, 2) * CROP / scale
    reach = np.minimum(0.45 * CROP / scale, size / 2)
    centre = np.clip(centre, reach, size - reach)
    roll = random.normal(0, 0.25 if random.random() < 0.15 else 0.05)
    stretch, shear = np.exp(random.normal(0, 0.1)), random.normal(0, 0.08)
    rotation = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]])
    linear = scale * rotation @ np.array([[stretch, 0], [shear, 1 / stretch]])
    return linear, CROP / 2 - linear @ centre


def _degraded(random: Generator, pixels: Image) -> Image:
    """Other colours, walking blur, low light and sensor noise."""
    if random.random() < 0.3:
        pixels = np.ascontiguousarray(pixels[..., random.permutation(3)])
    saturation = random.uniform(0.4, 1.4)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    pixels = cv2.transform(pixels, mix * random.uniform(0.9, 1.1, (3, 1)))
    if random.random() < 0.15:
        streak = np.zeros((7, 7), np.float32)
        x, y = (int(offset) for offset in random.integers(-2, 3, 2))
        cv2.line(streak, (3 - x, 3 - y), (3 + x, 3 + y), (1.0,))
        pixels = cv2.filter2D(pixels, -1, streak / streak.sum())
    levels = np.linspace(0, 1, 256) ** np.exp(random.normal(0, 0.25))
    if random.random() < 0.06:
        levels = 1 - levels
    gain = random.uniform(0.2, 0.6) if random.random() < 0.12 else random.uniform(0.75, 1.25)
    levels = levels * gain + random.uniform(-0.04, 0.1)
    pixels = cv2.LUT(pixels, np.clip(levels * 255, 0, 255).astype(np.uint8))
    if random.random() < 0.2:
        noise = random.integers(0, 256, pixels.shape, np.uint8)
        strength = random.uniform(0.02, 0.09)
        pixels = cv2.addWeighted(pixels, 1, noise, strength, -128 * strength)
    return pixels
