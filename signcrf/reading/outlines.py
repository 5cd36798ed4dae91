"""Grows the word cores that the network marks back into ribbons."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Array
from ..features.network import (
    CELL_STRIDE,
    CORE_STRIDE,
    SHAPE_STRIDE,
    TYPICAL_HEIGHT,
    Maps,
    sigmoid,
)
from ..regions import Regions
from . import ribbons

CORE_LOGIT = 0.4
FAINTEST = 0.15
"""Outlines less legible than this are nearly all false."""
BRIDGE, BRIDGE_LOGIT = 7, -1.5
"""Cores up to so many points apart along a row are one word, if the gap is this doubtful."""
FEWEST_CORE_POINTS = 4
STATIONS = np.linspace(-1, 1, ribbons.RUNGS)
BEND = 0.15
"""A centre line is taken as curved when it leaves the straight by this many word heights."""


@dataclass(frozen=True, eq=False)
class Outline:
    """A ribbon in the picture's own pixels; the other fields are probabilities."""

    ribbon: Array
    legibility: float
    region_score: float


def outline_words(maps: Maps, regions: Regions, lowest: float = 0) -> Iterator[Outline]:
    """The words whose cores lie mostly in cells that the CRF labelled sign.

    Those under `lowest` high, in the picture's pixels, are passed over.
    """
    count, index, boxes, _ = cv2.connectedComponentsWithStats(_marked(maps.cores), connectivity=4)
    for word in range(1, count):
        left, top, width, height, area = boxes[word]
        if area < FEWEST_CORE_POINTS:
            continue
        rows, columns = np.nonzero(index[top : top + height, left : left + width] == word)
        rows, columns = rows + top, columns + left
        cells = rows * CORE_STRIDE // CELL_STRIDE, columns * CORE_STRIDE // CELL_STRIDE
        if np.count_nonzero(regions.index[cells]) * 2 <= area:
            continue
        shapes = maps.shapes[
            :, rows * CORE_STRIDE // SHAPE_STRIDE, columns * CORE_STRIDE // SHAPE_STRIDE
        ].T
        strength = sigmoid(maps.cores[rows, columns])
        legibility = float(sigmoid(shapes[:, 3]).mean() * strength.mean())
        if (
            legibility < FAINTEST
            or TYPICAL_HEIGHT * np.exp(shapes[:, 0].mean()) < lowest * maps.scale[1]
        ):
            continue
        points = (np.column_stack([columns, rows]) + 0.5) * CORE_STRIDE
        ribbon = _ribbon(points, strength, shapes[:, :3]) / maps.scale
        yield Outline(ribbon, legibility, float(regions.scores[cells].mean()))


def _marked(cores: Array) -> Array:
    sure = cores > CORE_LOGIT
    bridged = cv2.morphologyEx(sure.view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, BRIDGE), np.uint8))
    return (bridged.view(bool) & (cores > BRIDGE_LOGIT)).view(np.uint8)


def _ribbon(points: Array, strength: Array, shapes: Array) -> Array:
    weights = strength / strength.sum()
    centre, mean_shape = weights @ points, weights @ shapes
    rung = _rungs(mean_shape[None])[0]
    height = float(np.hypot(*rung))
    axes = np.stack([_direction(points - centre, weights, rung / height), rung / height])
    along, across = ((points - centre) @ np.linalg.inv(axes)).T
    middle, reach = (along.max() + along.min()) / 2, (np.ptp(along) + CORE_STRIDE) / 2
    # Longer words can show more: first a taper and a bend, then a second bend.
    terms = 1 if reach < 0.6 * height else 3 if reach < 3 * height else 4
    basis = np.vander((along - middle) / reach, terms, increasing=True)
    fit = _least_squares(basis, np.column_stack([across, shapes]), weights)
    if np.abs(fit[2:, 0]).sum() < BEND * height:
        fit = _least_squares(basis[:, :2], np.column_stack([across, shapes]), weights)
    fitted = np.vander(STATIONS, len(fit), increasing=True) @ fit
    line = centre + np.column_stack([middle + reach * STATIONS, fitted[:, 0]]) @ axes
    halves = _rungs(fitted[:, 1:]) / 2
    halves *= np.where(halves @ rung < 0, -1, 1)[:, None]
    core = ribbons.upright(np.stack([line - halves, line + halves], axis=1))
    return ribbons.regrown(core)


def _rungs(shapes: Array) -> Array:
    angles = np.arctan2(shapes[:, 2], shapes[:, 1]) / 2
    heights = TYPICAL_HEIGHT * np.exp(np.clip(shapes[:, :1], -3, 4))
    return np.column_stack([np.sin(angles), np.cos(angles)]) * heights


def _direction(offsets: Array, weights: Array, down: Array) -> Array:
    """The core's long axis; for a core too short to have one, square to its strokes."""
    (xx, xy), (_, yy) = offsets.T @ (offsets * weights[:, None])
    angle = np.arctan2(2 * xy, xx - yy) / 2
    long_axis = np.array([np.cos(angle), np.sin(angle)])
    elongation = np.hypot(2 * xy, xx - yy) / (xx + yy)
    if elongation > 0.6 and abs(long_axis @ down) < 0.85:
        return long_axis
    return np.array([down[1], -down[0]])


def _least_squares(basis: Array, values: Array, weights: Array) -> Array:
    weighted = basis.T * weights
    return np.linalg.solve(weighted @ basis + 1e-5 * np.eye(basis.shape[1]), weighted @ values)
