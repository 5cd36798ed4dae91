"""Positions as angles, which survive a turn of the head and do not depend on the frame's size.

A direction is a complex number of degrees: the real part to the right, the imaginary part down.
"""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from signcrf.signs import Box


@dataclass(frozen=True)
class Pose:
    """How far the picture has moved since the start, summed frame by frame.

    `growth` holds the logarithm of the zoom, which rises as the wearer walks, and the roll.
    `breaks` counts the times that the motion could not be followed.
    """

    shift: complex = 0j
    growth: complex = 0j
    breaks: int = 0


@dataclass(frozen=True)
class Lens:
    """Turns pixels into directions, and back."""

    width: int
    height: int
    fov: float

    @property
    def focal(self) -> float:
        """In pixels."""
        return self.width / 2 / math.tan(math.radians(self.fov / 2))

    def direction(self, x: Any, y: Any) -> Any:
        """Of one point, or of arrays of them."""
        across, down = x - self.width / 2, y - self.height / 2
        turn, tilt = np.arctan2(across, self.focal), np.arctan2(down, np.hypot(across, self.focal))
        return np.degrees(turn) + 1j * np.degrees(tilt)

    def spot(self, box: Box) -> "Spot":
        x, y = box.centre
        width = self.direction(box.right, y) - self.direction(box.x, y)
        height = self.direction(x, box.bottom) - self.direction(x, box.y)
        return Spot(complex(self.direction(x, y)), float(width.real), float(height.imag))

    def box(self, spot: "Spot") -> Box:
        """The inverse of `spot`."""
        turns = np.radians(np.clip(spot.bearing + np.array([-0.5, 0, 0.5]) * spot.width, -85, 85))
        tilts = np.radians(np.clip(spot.centre.imag + np.array([-0.5, 0.5]) * spot.height, -85, 85))
        left, _, right = self.width / 2 + self.focal * np.tan(turns)
        top, bottom = self.height / 2 + self.focal / np.cos(turns[1]) * np.tan(tilts)
        return Box(round(left), round(top), round(right - left), round(bottom - top))


@dataclass(frozen=True)
class Spot:
    """A rectangle of directions."""

    centre: complex
    width: float
    height: float

    @classmethod
    def around(cls, spots: Iterable["Spot"]) -> "Spot":
        corners = [
            s.centre + side * complex(s.width, s.height) / 2 for s in spots for side in (-1, 1)
        ]
        left, right = min(c.real for c in corners), max(c.real for c in corners)
        top, bottom = min(c.imag for c in corners), max(c.imag for c in corners)
        return cls(complex(left + right, top + bottom) / 2, right - left, bottom - top)

    @property
    def bearing(self) -> float:
        return self.centre.real

    def carried(self, then: Pose, now: Pose) -> "Spot":
        """Where the camera's motion has taken it."""
        factor = cmath.exp(now.growth - then.growth)
        centre = self.centre * factor + now.shift - then.shift
        return Spot(centre, self.width * abs(factor), self.height * abs(factor))

    def gaps(self, other: "Spot") -> tuple[float, float]:
        """The clear space between the two, across and down; negative where they overlap."""
        offset = other.centre - self.centre
        return (
            abs(offset.real) - (self.width + other.width) / 2,
            abs(offset.imag) - (self.height + other.height) / 2,
        )

    def overlap(self, other: "Spot") -> float:
        """Intersection over union."""
        across, down = self.gaps(other)
        if across >= 0 or down >= 0:
            return 0.0
        shared = min(-across, self.width, other.width) * min(-down, self.height, other.height)
        return shared / (self.width * self.height + other.width * other.height - shared + 1e-9)
