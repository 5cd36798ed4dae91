"""Reads ICDAR 2015 as its organisers publish it: `gt_NAME.txt` for each image NAME."""

from pathlib import Path

import numpy as np

from ..errors import SigncrfError
from ..images import find_images, stored_size
from .labels import LabelledImage, Region

ILLEGIBLE = "###"


def read_icdar(image_folder: Path, label_folder: Path) -> list[LabelledImage]:
    if not image_folder.is_dir():
        raise SigncrfError(f"{image_folder}: not a folder; unzip the images first")
    return [
        LabelledImage(path, *stored_size(path), _regions(label_folder / f"gt_{path.stem}.txt"))
        for path in find_images(image_folder)
    ]


def _regions(file: Path) -> tuple[Region, ...]:
    """Each line holds four corners and then the text, which may have commas of its own."""
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise SigncrfError(f"{file}: not UTF-8 text; save it as UTF-8") from error
    regions = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        *corners, text = (field.strip() for field in line.split(",", 8))
        try:
            polygon = np.asarray_chkfinite(np.array(corners, float)).reshape(4, 2)
        except ValueError as error:
            raise SigncrfError(f"{file}, line {number}: not eight numbers and a text") from error
        legible = text != ILLEGIBLE
        regions.append(Region(polygon, text=text if legible else "", legible=legible))
    return tuple(regions)
