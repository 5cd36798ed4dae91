"""Finds what may hide part of a sign: the frame's edge, or a pillar in front of it."""

import math

import cv2
import numpy as np

from signcrf.arrays import Array, Image
from signcrf.signs import Box, Word

CUT_LETTERS, CUT_DIGITS = 0.2, 0.6
"""A word with less room than this beside it, in lettering heights, may have lost a character."""
LEAST_CLEAR_HEIGHT = 0.009
"""A share of the frame's diagonal. Beside smaller lettering, whole words go unnoticed."""
UNIT = 12
"""Pixels to the lettering's height in the strip that is searched for a pillar."""
REACH = 1.0
"""How far beyond each end of a word to search, in heights of its lettering."""
BOARD_MARGIN = 1.3
"""How far a board may reach above and below its words, in the same heights."""
BEYOND_BOARD = np.array([0.0, 1.0, 2.0])
"""A pillar's side shows at the first of these heights above and below, and at all on one side."""
EVEN = 0.2
BOARD_CONTRAST = 20
WALL_CONTRAST = 10


def lettering_height(word: Word) -> float:
    """In pixels. Unlike its box's height, this does not grow when the word slopes."""
    return max(float(np.hypot(*(word.ribbon[:, 1] - word.ribbon[:, 0]).T).mean()), 1.0)


def touches_edge(image: Image, word: Word) -> bool:
    """Whether it is too near the frame's edge to be worth reading."""
    across, down = _edge_gaps(image, word)
    return across < CUT_LETTERS or down <= 0


def is_cut(image: Image, word: Word, sign: Box, *, numeric: bool) -> bool:
    """Whether it may have lost a character. Nothing in the rest of a number would show that."""
    across, down = _edge_gaps(image, word)
    room = min(across, pillar_gap(image, word, sign))
    if numeric:  # Without its top, a 7 is a 1.
        return room < CUT_DIGITS or down < CUT_LETTERS
    return room < CUT_LETTERS


def is_clear(image: Image, word: Word, sign: Box, *, thorough: bool) -> bool:
    """Whether another word beside it would have been seen."""
    diagonal = math.hypot(*image.shape[:2]) / (2 if thorough else 1)
    if lettering_height(word) < LEAST_CLEAR_HEIGHT * diagonal:
        return False
    return min(*_edge_gaps(image, word), pillar_gap(image, word, sign)) >= REACH


def _edge_gaps(image: Image, word: Word) -> tuple[float, float]:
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
        return math.inf
    height = lettering_height(word)
    along = (end - start) / abs(end[0] - start[0])
    above = (word.box.y - sign.y) / height + 1 + BOARD_MARGIN
    below = (sign.bottom - word.box.bottom) / height + 1 + BOARD_MARGIN
    levels = np.concatenate([[0], -above - BEYOND_BOARD, below + BEYOND_BOARD])
    (before, one_colour), (after, other_colour) = (
        _first_pillar(_profiles(image, tip, outwards, height, levels))
        for tip, outwards in ((start, -along), (end, along))
    )
    # The same at both ends is the margin of a tall board, or of a plate on a door.
    even = abs(before - after) < EVEN and np.abs(one_colour - other_colour).max() < BOARD_CONTRAST
    return math.inf if even else min(before, after)


def _profiles(image: Image, tip: Array, outwards: Array, height: float, levels: Array) -> Array:
    """(levels, steps, 3) colours, from half a height inside the word's tip outwards."""
    steps = np.arange(-UNIT // 2, round((REACH + 0.5) * UNIT)) / UNIT * height
    offsets = (levels[:, None] + np.linspace(-0.45, 0.45, 7)).reshape(-1, 1) * height
    xs = np.broadcast_to(tip[0] + steps * outwards[0], (len(offsets), len(steps)))
    ys = tip[1] + steps * outwards[1] + offsets
    strip = cv2.remap(
        image, xs.astype("f4"), ys.astype("f4"), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return strip.reshape(len(levels), -1, len(steps), 3).mean(axis=1)


def _first_pillar(profiles: Array) -> tuple[float, Array]:
    """Its distance from the word's tip, and its colour."""
    span = UNIT // 4
    inner, outer = profiles[:, :-span], profiles[:, span:]
    step = np.abs(outer - inner).max(axis=2)
    # A leaning camera moves the edge sideways a little, above and below.
    edge = cv2.dilate(step[1:], np.ones((1, 3), np.uint8)) > WALL_CONTRAST
    tolerance = np.clip(0.4 * step[0], WALL_CONTRAST, 2 * WALL_CONTRAST)
    same_colour = np.abs(outer[1:] - outer[0]).max(axis=2) < tolerance
    sides = (edge & same_colour).reshape(2, len(BEYOND_BOARD), -1)
    runs_on = sides[:, 0].all(axis=0) & sides.all(axis=1).any(axis=0)
    found = np.flatnonzero((step[0] > BOARD_CONTRAST) & runs_on)
    if not len(found):
        return math.inf, outer[0, -1]
    return float(found[0] + span - 1 - UNIT // 2) / UNIT, profiles[0, found[0] + span :][:2][-1]
