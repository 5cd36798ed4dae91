"""Decides which frames deserve the expensive look. Work not done is battery saved."""

import math
from collections import deque
from statistics import median

from .vision.glances import Glance
from .vision.sightings import View

EAGER_SECONDS = 0.2
HOPEFUL_SECONDS = 0.25
IDLE_SECONDS = 0.6
STANDING_SECONDS = 1.0
UNCHANGED_SECONDS = 4.0
"""The time between looks: with a word to settle, with only guesses in view, walking, standing,
and with no change."""
BLURRED = 0.7
"""A frame is blurred below this share of the recent frames' sharpness."""
BLURRED_SECONDS = 0.3
STILL_AFTER_SECONDS = 1.5
STILL_DEGREES = 1.0
STILL_ZOOM = 0.015
SLOW_SECONDS = 0.7
"""When a look takes this long, a walker may get only one of each sign."""
EFFORT_PER_SECOND = 4.5
EFFORT_BURST = 20.0


class Pacer:
    """Counts work done rather than seconds used, so that a replay is repeatable."""

    def __init__(self) -> None:
        self.slow = False
        self._looked: Glance | None = None
        self._started = -math.inf
        self._unsettled = self._hopeful = False
        self._credit, self._credited = EFFORT_BURST, 0.0
        self._sharpness: deque[float] = deque(maxlen=8)
        self._latest: Glance | None = None
        self._resting: Glance | None = None

    @property
    def standing(self) -> bool:
        """Whether the wearer has kept still, which earns a thorough look."""
        if self._latest is None or self._resting is None:
            return False
        return self._latest.frame.time - self._resting.frame.time >= STILL_AFTER_SECONDS

    def notice(self, glance: Glance) -> None:
        self._latest = glance
        self._sharpness.append(glance.sharpness)
        if self._resting is None or _moved(self._resting, glance):
            self._resting = glance

    def due(self, now: float, *, searching: bool) -> bool:
        """Whether it is time for another look. A search is not held to the effort limit."""
        return self._overdue(now, searching) >= 0 and (searching or self._credit_at(now) > 0)

    def worthwhile(self, glance: Glance, now: float, *, searching: bool) -> bool:
        """Blurred and unchanged frames are passed over, but never for long."""
        if self._looked is None:
            return True
        if glance.sharpness < BLURRED * median(self._sharpness):
            return self._overdue(now, searching) >= BLURRED_SECONDS
        return (
            self._unsettled
            or now - self._started >= UNCHANGED_SECONDS
            or glance.differs_from(self._looked)
        )

    def started(self, glance: Glance, now: float) -> None:
        self._looked, self._started = glance, now

    def finished(self, view: View, now: float) -> None:
        self._unsettled, self._hopeful = view.unsettled, view.only_guesses
        self._credit, self._credited = (
            max(self._credit_at(now) - view.effort, -EFFORT_BURST / 2),
            now,
        )
        if not view.thorough:
            self.slow = now - self._started >= SLOW_SECONDS

    def _overdue(self, now: float, searching: bool) -> float:
        if self._unsettled or self._view_is_new():
            interval = EAGER_SECONDS
        elif self.standing:
            interval = STANDING_SECONDS
        elif searching:
            interval = EAGER_SECONDS
        else:
            interval = HOPEFUL_SECONDS if self._hopeful else IDLE_SECONDS
        return now - self._started - interval + 1e-6

    def _view_is_new(self) -> bool:
        latest, looked = self._latest, self._looked
        return (
            latest is not None and looked is not None and latest.pose.breaks != looked.pose.breaks
        )

    def _credit_at(self, now: float) -> float:
        return min(self._credit + (now - self._credited) * EFFORT_PER_SECOND, EFFORT_BURST)


def _moved(then: Glance, now: Glance) -> bool:
    return (
        abs(now.pose.shift - then.pose.shift) > STILL_DEGREES
        or abs(now.pose.growth.real - then.pose.growth.real) > STILL_ZOOM
        or now.pose.breaks != then.pose.breaks
    )
