"""Turns outlines into labels for the cells of a grid that is stretched over the image."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Array
from ..crf import BACKGROUND, SIGN, UNKNOWN
from .labels import Region

TOUCHING = 1e-7
"""The share of a cell that counts as more than rounding error."""


def cell_labels(
    regions: Sequence[Region],
    width: float,
    height: float,
    rows: int,
    columns: int,
    exhaustive: bool = True,
) -> Array:
    """(rows, columns) int8. A cell is sign if a legible region touches it, and unknown if only
    illegible ones do. The rest is background if the labels are `exhaustive`, else unknown."""
    labels = np.full((rows, columns), BACKGROUND if exhaustive else UNKNOWN, np.int8)
    for legible, label in ((False, UNKNOWN), (True, SIGN)):
        polygons = (region.polygon for region in regions if region.legible == legible)
        labels[coverage(polygons, width, height, rows, columns) > TOUCHING] = label
    return labels


def coverage(
    polygons: Iterable[Array], width: float, height: float, rows: int, columns: int
) -> Array:
    """(rows, columns): the exact share of each cell inside each polygon, summed, up to 1."""
    covered = np.zeros((rows, columns))
    for polygon in polygons:
        points = np.asarray(polygon, float) * (columns, rows) / (width, height)
        left, top = np.clip(np.floor(points.min(axis=0)), 0, (columns, rows)).astype(int)
        right, bottom = np.clip(np.ceil(points.max(axis=0)), 0, (columns, rows)).astype(int)
        covered[top:bottom, left:right] += _areas(points - (left, top), bottom - top, right - left)
    return np.minimum(covered, 1)


def _areas(points: Array, rows: int, columns: int) -> Array:
    """By Green's theorem, each side adds the signed area of a unit cell that lies to its left."""
    (x0, y0), (x1, y1) = (p.T[..., None, None] for p in (points, np.roll(points, -1, axis=0)))
    tops, lefts = np.arange(rows)[:, None], np.arange(columns)
    enters, leaves = np.clip(y0, tops, tops + 1), np.clip(y1, tops, tops + 1)
    slope = (x1 - x0) / np.where(y1 == y0, 1, y1 - y0)
    start, end = (x0 + slope * (y - y0) - lefts for y in (enters, leaves))
    upright = np.abs(end - start) < 1e-6
    mean_width = np.where(
        upright,
        np.clip(start, 0, 1),
        (_ramp_integral(end) - _ramp_integral(start)) / np.where(upright, 1, end - start),
    )
    return np.abs(((leaves - enters) * mean_width).sum(axis=0))


def _ramp_integral(x: Array) -> Array:
    """The integral of clip(x, 0, 1)."""
    return np.clip(x, 0, 1) ** 2 / 2 + np.maximum(x - 1, 0)
