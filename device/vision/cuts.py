"""Finds what may hide part of a sign: the frame's edge, or a pillar in front of it."""

import cv2
import numpy as np

from signcrf.arrays import Array, Image
from signcrf.signs import Box, Word

UNIT = 12
"""Pixels to the lettering's height in the strip that is searched for a pillar."""
REACH = 1.0
"""How far beyond each end of a word to search, in heights of its lettering."""
BOARD_MARGIN = 1.3
"""How far a board may reach above and below its words, in the same heights."""
BOARD_CONTRAST = 20
WALL_CONTRAST = 10


def lettering_height(word: Word) -> float:
    """In pixels. Unlike its box's height, this does not grow when the word slopes."""
    return max(float(np.hypot(*(word.ribbon[:, 1] - word.ribbon[:, 0]).T).mean()), 1.0)


def edge_gaps(image: Image, word: Word) -> tuple[float, float]:
    """The room between a word and the frame's edge, across and down, in lettering heights."""
    rows, columns = image.shape[:2]
    box, height = word.box, lettering_height(word)
    return min(box.x, columns - box.right) / height, min(box.y, rows - box.bottom) / height


def pillar_gap(image: Image, word: Word, sign: Box) -> float:
    """The room between a word and an upright edge in front of it, in lettering heights.

    A board's own side stops at its corners. A pillar's side runs on, above and below the board,
    with one colour beyond it all the way. With none in reach the room is infinite.
    """
    start, end = word.ribbon[0].mean(axis=0), word.ribbon[-1].mean(axis=0)
    if abs(end[0] - start[0]) <= abs(end[1] - start[1]):
        return np.inf
    height = lettering_height(word)
    along = (end - start) / abs(end[0] - start[0])
    above = (word.box.y - sign.y) / height + 0.5 + BOARD_MARGIN
    below = (sign.bottom - word.box.bottom) / height + 0.5 + BOARD_MARGIN
    return min(
        _first_pillar(_profiles(image, tip, outwards, height, (-above - 0.5, 0.0, below + 0.5)))
        for tip, outwards in ((start, -along), (end, along))
    )


def _profiles(
    image: Image, tip: Array, outwards: Array, height: float, levels: tuple[float, ...]
) -> Array:
    """(levels, steps, 3) colours, from half a height inside the word's tip outwards."""
    steps = np.arange(-UNIT // 2, round((REACH + 0.5) * UNIT)) / UNIT * height
    offsets = (np.array(levels)[:, None] + np.linspace(-0.45, 0.45, 7)).reshape(-1, 1) * height
    xs = np.broadcast_to(tip[0] + steps * outwards[0], (len(offsets), len(steps)))
    ys = tip[1] + steps * outwards[1] + offsets
    strip = cv2.remap(
        image, xs.astype("f4"), ys.astype("f4"), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return strip.reshape(len(levels), -1, len(steps), 3).mean(axis=1)


def _first_pillar(profiles: Array) -> float:
    span = UNIT // 3
    inner, outer = profiles[:, :-span], profiles[:, span:]
    step = np.abs(outer - inner).max(axis=2)
    # A leaning camera moves the edge sideways a little, above and below.
    runs_on = cv2.dilate(step[::2], np.ones((1, 3), np.uint8)).min(axis=0) > WALL_CONTRAST
    one_colour = np.ptp(outer, axis=0).max(axis=1) < np.maximum(0.4 * step[1], WALL_CONTRAST)
    found = np.flatnonzero((step[1] > BOARD_CONTRAST) & runs_on & one_colour)
    return float(found[0] + span - 1 - UNIT // 2) / UNIT if len(found) else np.inf
