"""Composes boards, clutter and photographs into labelled scenes."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array, Image
from ...images import read_image, shrink
from ..labels import LabelledImage, Region
from .boards import LETTER_SIZE, draw_board, pick
from .clutter import draw_clutter
from .materials import Materials

WIDTH, HEIGHT = 512, 384
SIGN_FREE_SHARE = 0.45


def render_scene(
    random: Generator, materials: Materials, streets: Sequence[LabelledImage]
) -> tuple[Image, tuple[Region, ...]]:
    """One scene and its words. The text-free parts of `streets` serve as backgrounds too."""
    with_signs = random.random() > SIGN_FREE_SHARE
    scene = _background(random, materials, streets if with_signs else [])
    for _ in range(random.integers(3)):
        clutter = draw_clutter(random)
        _paste(scene, clutter, _placement(random, clutter, random.uniform(0.5, 1.4)))
    for _ in range(random.integers(2 if with_signs else 6)):
        cut_out = pick(random, materials.cut_outs)
        scale = random.uniform(90, 420) / max(cut_out.shape)
        _paste(scene, cut_out, _placement(random, cut_out, scale))
    words = tuple(_hang_boards(random, materials, scene)) if with_signs else ()
    return _photographed(random, scene), words


def _background(random: Generator, materials: Materials, streets: Sequence[LabelledImage]) -> Image:
    for _ in range(20 if streets and random.random() < 0.6 else 0):
        street = pick(random, streets)
        window = _window(random, street.width, street.height, 0.3, 0.6)
        boxes = [cv2.boundingRect(region.polygon.astype(np.int32)) for region in street.regions]
        if not any(_overlap(window, box) for box in boxes):
            return _cut(read_image(street.path, upright=False), window)
    photograph = pick(random, materials.photographs)
    return _cut(photograph, _window(random, photograph.shape[1], photograph.shape[0], 0.3, 1))


def _window(random: Generator, width: int, height: int, least: float, most: float) -> list[int]:
    scale = min(width / WIDTH, height / HEIGHT) * random.uniform(least, most)
    size = np.maximum([int(WIDTH * scale), int(HEIGHT * scale)], 1)
    return [*random.integers(np.array([width, height]) - size + 1), *size]


def _cut(image: Image, window: Sequence[int]) -> Image:
    x, y, width, height = window
    return shrink(image[y : y + height, x : x + width], WIDTH, HEIGHT)


def _overlap(a: Sequence[int], b: Sequence[int]) -> bool:
    return all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1))


def _hang_boards(random: Generator, materials: Materials, scene: Image) -> Iterator[Region]:
    taken: list[Sequence[int]] = []
    for _ in range(5):
        board = draw_board(random, materials)
        size = np.exp(random.uniform(np.log(12), np.log(150 if random.random() < 0.2 else 48)))
        for _ in range(6):
            placement = _placement(random, board.pixels, size / LETTER_SIZE)
            box = cv2.boundingRect(_moved(_corners(board.pixels), placement).astype(np.int32))
            if not any(_overlap(box, other) for other in taken):
                taken.append(box)
                _paste(scene, board.pixels, placement)
                yield from (Region(_moved(w.polygon, placement), text=w.text) for w in board.words)
                break


def _corners(pixels: Array) -> Array:
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * pixels.shape[1::-1]


def _moved(points: Array, placement: Array) -> Array:
    return cv2.perspectiveTransform(points[None].astype(float), placement)[0]


def _placement(random: Generator, pixels: Array, scale: float) -> Array:
    """A homography that hangs `pixels` somewhere, often on a wall seen from the side."""
    corners = _corners(pixels)
    x, y = ((corners - corners.mean(axis=0)) * scale).T
    if random.random() < 0.5:
        x = x * random.uniform(0.3, 1)
        y = y * (1 + random.uniform(-0.25, 0.25) * np.sign(x)) + x * random.normal(0, 0.28)
    roll = random.normal(0, 0.06)
    centre = random.uniform(0.1, 0.9, 2) * (WIDTH, HEIGHT)
    placed = np.stack([x - roll * y, y + roll * x], axis=1) + centre
    return cv2.getPerspectiveTransform(corners.astype(np.float32), placed.astype(np.float32))


def _paste(scene: Image, pixels: Array, placement: Array) -> None:
    area = cv2.contourArea(_moved(_corners(pixels), placement).astype(np.float32))
    reduction = np.sqrt(pixels.shape[0] * pixels.shape[1] / max(area, 1))
    if reduction > 1.3:
        pixels = cv2.GaussianBlur(pixels, (0, 0), 0.35 * reduction)
    layer = cv2.warpPerspective(pixels, placement, (WIDTH, HEIGHT))
    alpha = layer[..., 3].astype(np.float32) / 255
    scene[:] = cv2.blendLinear(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), scene, alpha, 1 - alpha)


def _photographed(random: Generator, scene: Image) -> Image:
    """Uneven light, a soft lens and compression, over boards and background alike."""
    light = cv2.resize(random.uniform(0.6, 1.15, (3, 4)).astype(np.float32), (WIDTH, HEIGHT))
    scene = cv2.multiply(scene, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    scene = cv2.GaussianBlur(scene, (0, 0), random.uniform(0.2, 0.8))
    _, jpeg = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 95))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
