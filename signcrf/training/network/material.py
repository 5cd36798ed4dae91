"""Gathers what the network learns from: photographs, and scenes rendered over them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...images import read_image
from ..labels import LabelledImage
from ..rendering.materials import load_materials
from ..rendering.scenes import HEIGHT, WIDTH, render_scene
from .crops import CropSampler, Scene
from .finishing import LabelledScene

TRAINING_SEED, HELD_OUT_SEED = 2, 3


def crop_sampler(images: Sequence[LabelledImage], rendered: int) -> CropSampler:
    def prepared(scenes: Iterator[LabelledScene]) -> list[Scene]:
        return [Scene.of(pixels, labels.regions) for labels, pixels in scenes]

    scenes = prepared(_rendered(images, rendered, TRAINING_SEED))
    return CropSampler(prepared(_decoded(images)), scenes)


def held_out_scenes(images: Sequence[LabelledImage], rendered: int) -> list[LabelledScene]:
    return [*_rendered(images, rendered, HELD_OUT_SEED), *_decoded(images)]


def _decoded(images: Sequence[LabelledImage]) -> Iterator[LabelledScene]:
    for image in tqdm(images, "Decoding", disable=None):
        yield image, read_image(image.path, upright=False)


def _rendered(streets: Sequence[LabelledImage], count: int, seed: int) -> Iterator[LabelledScene]:
    materials = load_materials()
    for index in tqdm(range(count), "Rendering", disable=None):
        pixels, words = render_scene(np.random.default_rng([seed, index]), materials, streets)
        yield LabelledImage(Path(f"rendered-{index}"), WIDTH, HEIGHT, words), pixels
