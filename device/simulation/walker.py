"""How a chest-worn camera moves when its wearer walks, and what that does to the picture."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np

from signcrf.arrays import Array, Image

WALKING_SPEED = 1.2
STEPS_PER_SECOND = 1.8
SWAY_DEGREES, BOUNCE_DEGREES, ROLL_DEGREES = 2.0, 0.7, 1.0
EXPOSURE_SECONDS = 0.01
NOISE_LEVELS = 3.0


def gait(time: float) -> tuple[float, float, float]:
    """Yaw, pitch and roll in degrees. The body sways once for two steps, and bounces with each."""
    stride = math.pi * STEPS_PER_SECOND * time
    return (
        SWAY_DEGREES * math.sin(stride),
        BOUNCE_DEGREES * math.sin(2 * stride),
        ROLL_DEGREES * math.cos(stride),
    )


@dataclass
class Walker:
    """Walks straight on, except during `pauses`, each a start and an end."""

    speed: float = WALKING_SPEED
    pauses: list[tuple[float, float]] = field(default_factory=list)

    def walked(self, time: float) -> float:
        """The seconds spent moving so far."""
        return time - sum(min(max(time, start), end) - start for start, end in self.pauses)

    def distance(self, time: float) -> float:
        return self.speed * self.walked(time)

    def camera(self, time: float) -> tuple[Array, Array]:
        """Its position, and the matrix that turns the world into its view."""
        yaw, pitch, roll = gait(self.walked(time))
        tremor = 0.15 * math.sin(5 * time)
        rotation, _ = cv2.Rodrigues(np.radians([pitch, yaw + tremor, roll]))
        return np.array([0.0, 0.0, self.distance(time)]), rotation


def smeared(image: Image, motion: Array) -> Image:
    """Blurred along `motion`, the pixels moved while the shutter was open."""
    reach = math.ceil(float(np.abs(motion).max()) / 2)
    if np.hypot(*motion) < 1:
        return image
    points = reach + np.outer(np.linspace(-0.5, 0.5, 8 * reach + 1), motion)
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    np.add.at(kernel, tuple(np.rint(points[:, ::-1]).astype(int).T), 1 / len(points))
    return cv2.filter2D(image, -1, kernel, borderType=cv2.BORDER_REPLICATE)


def noisy(image: Image, time: float) -> Image:
    """With sensor noise that differs from one frame to the next."""
    lighter, darker = _noise(image.shape)
    start = round(time * 1000) * 7919 % (len(lighter) - image.size)
    part = slice(start, start + image.size)
    return cv2.subtract(
        cv2.add(image, lighter[part].reshape(image.shape)), darker[part].reshape(image.shape)
    )


@lru_cache(maxsize=2)
def _noise(shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Drawing it afresh for each frame would cost more than the rest of the rendering."""
    noise = np.random.default_rng(0).standard_normal(math.prod(shape) + 100_003, np.float32)
    lighter, darker = (np.rint(np.maximum(s * NOISE_LEVELS * noise, 0)) for s in (1, -1))
    return lighter.astype(np.uint8), darker.astype(np.uint8)
