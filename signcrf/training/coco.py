"""Reads COCO sets: a `labels.json` beside its images."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..arrays import Array
from ..errors import SigncrfError
from ..images import stored_size
from .labels import LabelledImage, Region

LABELS_NAME = "labels.json"
IMAGE_FOLDERS = (".", "images", "../images")
"""Where a `file_name` may start, seen from the labels. CVAT exports to the last."""


def read_sets(paths: Sequence[Path]) -> list[LabelledImage]:
    """Each path is a labels file, a set's folder, or a folder of sets."""
    return [image for file in find_labels(paths) for image in read_coco(file)]


def find_labels(paths: Sequence[Path]) -> list[Path]:
    """The labels files at or below these paths, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise SigncrfError(f"{path}: no such file or folder")
        found = list(_labels_below(path, set())) if path.is_dir() else [path]
        if not found:
            raise SigncrfError(f"{path}: no {LABELS_NAME} in or below this folder")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def read_coco(file: Path) -> list[LabelledImage]:
    """Also checks each photograph's header, so that a mistake shows before hours of work."""
    with _reading(file, "not COCO labels"):
        coco = json.loads(file.read_bytes())
        if not isinstance(coco, dict):
            raise ValueError('expected an object with "images" and "annotations"')
        entries = _by_id(coco["images"], "images")
        categories = _by_id(coco.get("categories") or [], "categories")
        names = {key: str(category["name"]) for key, category in categories.items()}
        notes = list(coco["annotations"])
    if not entries:
        raise SigncrfError(f"{file}: lists no images")
    regions: dict[str, list[Region]] = {key: [] for key in entries}
    for number, note in enumerate(notes, 1):
        with _reading(file, f"annotation {number}"):
            _referred(regions, note, "image_id").append(_region(note, names))
    every = [region for found in regions.values() for region in found]
    if every and all(region.polygon.max() <= 1 for region in every):
        raise SigncrfError(f"{file}: the coordinates are fractions, but COCO's are pixels")
    with _reading(file, "info"):
        exhaustive = _is_exhaustive(coco.get("info"), list(names.values()), every)
    images = []
    for key, entry in entries.items():
        with _reading(file, f"image {key}"):
            images.append(_image(file.parent, entry, tuple(regions[key]), exhaustive))
    return images


def _labels_below(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Follows links, since a folder of links is the easy way to mix sets."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.lower() == LABELS_NAME:
            yield path
        elif path.is_dir() and not path.name.startswith(".") and path.resolve() not in visited:
            yield from _labels_below(path, visited)


@contextmanager
def _reading(file: Path, place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise SigncrfError(f'{file}: {place}: "{error.args[0]}" is missing') from error
    except (AttributeError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise SigncrfError(f"{file}: {place}: {error}") from error


def _key(identifier: Any) -> str:
    """Tools write the same id as 7, 7.0 or "7"."""
    return str(identifier).removesuffix(".0")


def _by_id(entries: list[dict], kind: str) -> dict[str, dict]:
    indexed: dict[str, dict] = {}
    for entry in entries:
        if indexed.setdefault(_key(entry["id"]), entry) is not entry:
            raise ValueError(f"two {kind} have the id {entry['id']}")
    return indexed


def _referred(table: dict[str, Any], note: dict, field: str) -> Any:
    if (key := _key(note[field])) not in table:
        raise ValueError(f"its {field}, {key}, is not listed")
    return table[key]


def _region(note: dict, names: dict[str, str]) -> Region:
    category = _referred(names, note, "category_id") if names else "sign"
    text = (note.get("attributes") or {}).get("text")
    crowd = _flag(note.get("iscrowd") or 0, "iscrowd")
    return Region(_outline(note), category, "" if text is None else str(text), not crowd)


def _flag(value: Any, name: str) -> bool:
    if (word := _key(value).lower()) not in ("0", "1", "false", "true"):
        raise ValueError(f"{name} is {value!r}, not true, false, 1 or 0")
    return word in ("1", "true")


def _outline(note: dict) -> Array:
    """The polygon; the hull of several; or the box, where there is none or only a mask."""
    parts = note.get("segmentation")
    if isinstance(parts, list) and any(parts):
        points = _numbers(np.hstack([np.ravel(part) for part in parts]).tolist(), "segmentation")
        if len(points) < 6 or len(points) % 2:
            raise ValueError("a segmentation needs an x and a y for three points or more")
        points = points.reshape(-1, 2)
        if len(parts) > 1 and np.size(parts[0]) >= 6:
            return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2).astype(float)
        return points
    box = _numbers(note["bbox"], "bbox")
    if box.shape != (4,) or (box[2:] < 0).any():
        raise ValueError(f"bbox is {note['bbox']}, not [x, y, width, height]")
    return box[:2] + box[2:] * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def _numbers(values: Any, name: str) -> Array:
    numbers = np.array(values, float)
    if not (np.abs(numbers) < 1e6).all():
        raise ValueError(f"{name} holds something that is not a pixel position")
    return numbers


def _is_exhaustive(info: Any, categories: list[str], regions: list[Region]) -> bool:
    """A set that has a category for text, yet labels only special kinds of sign, skipped it."""
    if isinstance(info, dict) and "exhaustive" in info:
        return _flag(info["exhaustive"], "exhaustive")
    used = {region.category.casefold() for region in regions}
    return not used or bool(used & {"text", "sign"}) or "text" not in map(str.casefold, categories)


def _image(
    folder: Path, entry: dict, regions: tuple[Region, ...], exhaustive: bool
) -> LabelledImage:
    name = entry["file_name"].replace("\\", "/")
    path = next((p for base in IMAGE_FOLDERS if (p := folder / base / name).is_file()), None)
    if path is None:
        raise ValueError(f"{folder / name} is missing")
    width, height = stored_size(path)
    stated = float(entry.get("width") or width), float(entry.get("height") or height)
    if not all(map(math.isclose, stated, (width, height))):
        turned = "; apply its rotation tag to its pixels" if stated == (height, width) else ""
        raise ValueError(
            f"{name} is stored as {width}x{height}, "
            f"but was labelled as {stated[0]:g}x{stated[1]:g}{turned}"
        )
    for region in regions:
        low, high = region.polygon.min(axis=0), region.polygon.max(axis=0)
        if (high < 0).any() or (low > (width, height)).any():
            raise ValueError(f"the outline at {low[0]:g}, {low[1]:g} lies outside {name}")
    return LabelledImage(path, width, height, regions, exhaustive)
