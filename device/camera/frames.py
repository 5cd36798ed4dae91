"""What every camera gives the loop."""

from dataclasses import dataclass
from typing import Protocol

from signcrf.arrays import Image


@dataclass(frozen=True, eq=False)
class Frame:
    """`time` is when it was taken, on the loop's clock. `fov` is horizontal, in degrees.

    `shot` changes between pictures that have nothing to do with each other.
    """

    image: Image
    time: float
    fov: float
    shot: int = 0


class Camera(Protocol):
    def newest(self, now: float) -> Frame | None:
        """The latest frame, or None if there is no new one yet. It never waits for one."""

    def ended(self, now: float) -> bool:
        """Whether a clip has run out. A live camera never ends."""

    def close(self) -> None: ...
