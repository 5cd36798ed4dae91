"""Reads photographs."""

from pathlib import Path

import cv2

from .arrays import Image
from .errors import SigncrfError


def read_image(path: Path, *, upright: bool = True) -> Image:
    """Decode a photograph. Labels refer to stored pixels, so their readers pass upright=False."""
    image = cv2.imread(str(path), cv2.IMREAD_COLOR | (0 if upright else cv2.IMREAD_IGNORE_ORIENTATION))
    if image is None:
        raise SigncrfError(f"{path}: not a readable image")
    return image


def shrink(image: Image, width: int, height: int) -> Image:
    """Resize quickly without aliasing: halve while that is not too small, then interpolate."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)
