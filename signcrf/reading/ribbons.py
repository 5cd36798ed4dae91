"""A word's outline as a ribbon, which can follow oblique and curved lettering.

A ribbon is a (rungs, 2, 2) float64 array: from the word's start to its end, each rung holds the
(x, y) of its top and of its bottom.
"""

import numpy as np

from ..arrays import Array, Image
from ..compiled import kernel
from ..signs import Box

RUNGS = 7
CORE_HEIGHT = 0.45
"""The share of a word's height that the network marks, so that neighbours stay apart."""
CORE_INSET, MOST_INSET = 0.25, 0.15
"""The core stops short of each end by so many word heights, up to this share of the length."""


@kernel("f8(f8[:, :, :])")
def height(ribbon: Array) -> float:
    """The mean length of the rungs."""
    total = 0.0
    for rung in ribbon:
        total += np.hypot(rung[1, 0] - rung[0, 0], rung[1, 1] - rung[0, 1])
    return total / len(ribbon)


@kernel("f8(f8[:, :, :])")
def length(ribbon: Array) -> float:
    """The length of the centre line."""
    total = 0.0
    for i in range(1, len(ribbon)):
        a, b = ribbon[i - 1], ribbon[i]
        x, y = b[0, 0] + b[1, 0] - a[0, 0] - a[1, 0], b[0, 1] + b[1, 1] - a[0, 1] - a[1, 1]
        total += np.hypot(x, y) / 2
    return total


def aspect(ribbon: Array) -> float:
    """The length in word heights."""
    return max(length(ribbon), 1e-3) / max(height(ribbon), 1e-3)


def polygon(ribbon: Array) -> Array:
    """The outline, (2 * rungs, 2), along the top and back along the bottom."""
    return np.concatenate([ribbon[:, 0], ribbon[::-1, 1]])


def box(ribbon: Array, image: Image) -> Box:
    """The upright box around the part that lies in `image`."""
    xs, ys = ribbon.reshape(-1, 2).T.tolist()
    (x, width), (y, tall) = _span(xs, image.shape[1]), _span(ys, image.shape[0])
    return Box(x, y, width, tall)


def _span(places: list[float], size: int) -> tuple[int, int]:
    first = min(max(round(min(places)), 0), size - 1)
    return first, min(max(round(max(places)), first + 1), size) - first


@kernel("f8[:, :, ::1](f8[:, :, :], f8, f8, i8)")
def section(ribbon: Array, start: float, end: float, rungs: int) -> Array:
    """Even rungs from `start` to `end`, as shares of the ribbon. Past its ends it runs straight."""
    result = np.empty((rungs, 2, 2))
    for i in range(rungs):
        step = (start + (end - start) * i / (rungs - 1)) * (len(ribbon) - 1)
        before = min(max(int(step), 0), len(ribbon) - 2)
        for side in range(2):
            for axis in range(2):
                a, b = ribbon[before, side, axis], ribbon[before + 1, side, axis]
                result[i, side, axis] = a + (b - a) * (step - before)
    return result


def lengthened(ribbon: Array, ends: float) -> Array:
    """Move each end outwards by `ends` word heights."""
    reach = ends / aspect(ribbon)
    return section(ribbon, -reach, 1 + reach, len(ribbon))


def core(ribbon: Array) -> Array:
    """The part of a word that the network marks."""
    short = lengthened(ribbon, -min(CORE_INSET, MOST_INSET * aspect(ribbon)))
    centre = short.mean(axis=1, keepdims=True)
    return centre + (short - centre) * CORE_HEIGHT


def regrown(ribbon: Array) -> Array:
    """Give back the ends that `core` took from a ribbon of full height."""
    return lengthened(ribbon, min(CORE_INSET, MOST_INSET / (1 - 2 * MOST_INSET) * aspect(ribbon)))


def joined(first: Array, second: Array) -> Array:
    """One ribbon from the start of `first` to the end of `second`."""
    rungs = np.concatenate([first[:-1], second[1:]])
    return np.stack([_evenly(rungs[:, 0]), _evenly(rungs[:, 1])], axis=1)


def from_polygon(points: Array, characters: int = 0) -> Array:
    """The ribbon of a labelled outline that holds so many characters (0 when unknown)."""
    given = np.asarray(points, float)
    points = given[np.any(given != np.roll(given, 1, axis=0), axis=1)]
    if len(points) < 4:
        (left, top), (right, bottom) = given.min(axis=0), given.max(axis=0)
        points = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    first, second = _quad_ends(points, characters) if len(points) == 4 else _curve_ends(points)
    points = np.roll(points, -first - 1, axis=0)
    split = (second - first) % len(points)
    return upright(np.stack([_evenly(points[:split]), _evenly(points[split:][::-1])], axis=1))


def upright(ribbon: Array) -> Array:
    """The same ribbon running rightwards (downwards if upright), and not mirrored."""
    along_x, along_y = (ribbon[-1] - ribbon[0]).sum(axis=0)
    if (along_x if abs(along_x) > 0.15 * abs(along_y) else along_y) < 0:
        ribbon, along_x, along_y = ribbon[::-1], -along_x, -along_y
    down_x, down_y = (ribbon[:, 1] - ribbon[:, 0]).sum(axis=0)
    return ribbon if along_x * down_y >= along_y * down_x else ribbon[:, ::-1]


def _quad_ends(points: Array, characters: int) -> tuple[int, int]:
    """The upright pair of edges, unless the word clearly runs up or down."""
    edges = np.abs(np.roll(points, -1, axis=0) - points)
    pairs = edges[:2] + edges[2:]
    sizes = np.hypot(*pairs.T) + 1e-6
    ends = int(np.argmax(pairs[:, 1] / sizes))
    if characters not in (1, 2) and sizes[ends] > 1.5 * sizes[1 - ends]:
        ends = 1 - ends
    return ends, ends + 2


def _curve_ends(points: Array) -> tuple[int, int]:
    """The two edges at which the outline most nearly turns back on itself."""
    edges = np.roll(points, -1, axis=0) - points
    sizes = np.hypot(*edges.T) + 1e-6
    directions = edges / sizes[:, None]
    turn = (np.roll(directions, 1, axis=0) * np.roll(directions, -1, axis=0)).sum(axis=1)
    cost = turn + 2 * sizes / sizes.sum()
    count = len(points)
    pairs = [(a, b) for a in range(count) for b in range(a + 2, count) if b - a < count - 1]
    return min(pairs, key=lambda p: cost[p[0]] + cost[p[1]] + abs(2 * (p[1] - p[0]) / count - 1))


def _evenly(chain: Array) -> Array:
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(chain, axis=0).T))])
    stops = np.linspace(0, along[-1], RUNGS)
    return np.stack([np.interp(stops, along, chain[:, axis]) for axis in (0, 1)], axis=1)
