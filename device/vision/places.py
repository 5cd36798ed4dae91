"""Gives each sign a number that lasts while it is followed, whatever its text does."""

from dataclasses import dataclass
from itertools import count

from .geometry import Pose, Spot

KEPT_SECONDS = 1.5
"""Long enough for a display to go blank between messages."""
KEPT_TRAVEL = 0.25
LEAST_OVERLAP = 0.1
APART_HEIGHTS = 2.0


@dataclass(eq=False)
class Place:
    number: int
    spot: Spot
    first_seen: float
    seen: float
    looks: int = 0
    travel: float = 0.0
    """How far the wearer has walked since it was seen, as the logarithm of the zoom."""


class Places:
    def __init__(self) -> None:
        self._known: list[Place] = []
        self._numbers = count()

    def carry(self, then: Pose, now: Pose, last_look: float) -> None:
        self._known = [
            place
            for place in self._known
            if then.breaks == now.breaks
            and last_look - place.seen < KEPT_SECONDS
            and place.travel < KEPT_TRAVEL
        ]
        for place in self._known:
            place.spot = place.spot.carried(then, now)
            place.travel += (now.growth - then.growth).real

    def identify(self, signs: list[tuple[Spot, list[Place]]], time: float) -> list[Place]:
        """The place of each sign in a frame, given its spot and its words' earlier places.

        Signs that merge take the oldest place. When a sign splits, the parts share its place
        only while they stay together.
        """
        places: list[Place] = []
        for spot, earlier in signs:
            claims = zip(signs, places, strict=False)
            taken = {place for (other, _), place in claims if _apart(spot, other)}
            free = [place for place in earlier or self._under(spot) if place not in taken]
            oldest = min(free, key=lambda place: place.number, default=None)
            places.append(oldest or Place(next(self._numbers), spot, time, time))
        for place in dict.fromkeys(places):
            place.spot = Spot.around(
                s for (s, _), p in zip(signs, places, strict=True) if p is place
            )
            place.seen, place.travel = time, 0.0
            place.looks += 1
        self._known = list(dict.fromkeys(self._known + places))
        return places

    def _under(self, spot: Spot) -> list[Place]:
        return [place for place in self._known if place.spot.overlap(spot) >= LEAST_OVERLAP]


def _apart(one: Spot, other: Spot) -> bool:
    return max(one.gaps(other)) > APART_HEIGHTS * min(one.height, other.height)
