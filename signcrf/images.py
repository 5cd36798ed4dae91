"""Finds and reads photographs."""

import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from .arrays import Image
from .errors import SigncrfError

MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF")
SUFFIXES = frozenset(
    {".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
    | {".avif", ".heic", ".heif"}  # Unreadable, but a phone's photographs must not be passed over.
)

_STRIP_ROWS = 256
_BEHIND_TRANSPARENCY = (128, 128, 128, 255)
"""Grey, against which both black and white lettering show."""


def find_images(path: Path) -> list[Path]:
    """A file itself, or the photographs in and below a folder, in order, without dot-files."""
    if not path.is_dir():
        return [path]

    def refuse(error: OSError) -> None:
        raise error

    found: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = (Path(folder, name) for name in names if not name.startswith("."))
        found += (file for file in files if file.suffix.lower() in SUFFIXES)
    if not found:
        raise SigncrfError(f"{path}: no photographs in this folder")
    return sorted(found)


def read_image(path: Path, *, upright: bool = True) -> Image:
    """Decode a photograph. Labels refer to stored pixels, so their readers pass upright=False."""
    with _opened(path) as picture:
        if upright:
            PIL.ImageOps.exif_transpose(picture, in_place=True)
        width, height = picture.size
        image = np.empty((height, width, 3), np.uint8)
        for top in range(0, height, _STRIP_ROWS):  # Whole, it would be in memory four times.
            strip = picture.crop((0, top, width, min(top + _STRIP_ROWS, height)))
            image[top : top + _STRIP_ROWS] = _blue_green_red(strip)
    return image


def stored_size(path: Path) -> tuple[int, int]:
    """Width and height before any rotation tag, without decoding."""
    with _opened(path) as picture:
        return picture.size


def shrink(image: Image, width: int, height: int) -> Image:
    """Resize quickly without aliasing: halve while that is not too small, then interpolate."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)


@contextmanager
def _opened(path: Path) -> Iterator[PIL.Image.Image]:
    """Pillow decodes, because OpenCV pads a cut JPEG with grey and prints its own warnings."""
    too_large = f"{path}: larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(path, formats=FORMATS) as file,
        ):
            if file.width * file.height > MAX_PIXELS:
                raise SigncrfError(too_large)
            yield file
    except PIL.Image.DecompressionBombError as error:
        raise SigncrfError(too_large) from error
    except PIL.UnidentifiedImageError as error:
        raise SigncrfError(f"{path}: not a readable image ({', '.join(FORMATS)})") from error
    except (OSError, EOFError, SyntaxError, TypeError, ValueError, struct.error) as error:
        cause = getattr(error, "strerror", None) or f"damaged image: {error}"
        raise SigncrfError(f"{path}: {cause}") from error


def _blue_green_red(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        behind = PIL.Image.new("RGBA", picture.size, _BEHIND_TRANSPARENCY)
        picture = PIL.Image.alpha_composite(behind, picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)
