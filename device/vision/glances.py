"""The cheap look at every frame taken: how the camera moved, and whether the frame is any use."""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np

from signcrf.arrays import Array, Image

from ..camera.frames import Frame
from .geometry import Lens, Pose

THUMBNAIL_SIDE = 256
CORNERS = 48
FEWEST_CORNERS = 12
"""With fewer, the view is too plain to show motion, and is taken as steady."""
FEWEST_FOLLOWED = 0.25
FIT_DEGREES = 0.5
CHANGED_LEVELS = 10
DARK_LEVEL = 32
BLANK_LEVELS = 4


@dataclass(frozen=True, eq=False)
class Glance:
    frame: Frame
    thumbnail: Array
    pose: Pose
    sharpness: float

    @property
    def lens(self) -> Lens:
        return Lens(self.frame.image.shape[1], self.frame.image.shape[0], self.frame.fov)

    def differs_from(self, other: "Glance") -> bool:
        """Whether any small part of the picture has changed by more than noise would."""
        if self.pose.breaks != other.pose.breaks:
            return True
        change = cv2.blur(cv2.absdiff(self.thumbnail, other.thumbnail), (3, 3))
        return bool(change.max() > CHANGED_LEVELS)

    @property
    def dark(self) -> bool:
        """Whether nearly all of it is too dim to read."""
        return int(np.count_nonzero(self.thumbnail > DARK_LEVEL)) < 0.01 * self.thumbnail.size

    @property
    def blank(self) -> bool:
        """Whether it shows nothing at all, as behind a finger or a coat."""
        smooth = cv2.blur(self.thumbnail, (3, 3))
        if self.dark:
            return int(smooth.max()) - int(smooth.min()) < BLANK_LEVELS
        edges = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return bool(edges.max() < 2 * BLANK_LEVELS)


def glance_at(frame: Frame, previous: Glance | None) -> Glance:
    thumbnail = _thumbnail(frame.image)
    pose = Pose() if previous is None else _followed(previous, thumbnail, frame.shot)
    # The weaker direction, since motion smears along one only.
    sharpness = min(
        cv2.norm(cv2.Sobel(thumbnail, cv2.CV_16S, 2 * x, 2 - 2 * x, ksize=1)) for x in (0, 1)
    )
    return Glance(frame, thumbnail, pose, sharpness)


def _thumbnail(image: Image) -> Array:
    scale = THUMBNAIL_SIDE / max(image.shape[:2])
    width, height = (max(round(side * scale), 8) for side in image.shape[1::-1])
    double = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    grey = cv2.cvtColor(double, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)


def _followed(previous: Glance, thumbnail: Array, shot: int) -> Pose:
    """The pose after the motion between two thumbnails."""
    pose = previous.pose
    broken = Pose(pose.shift, pose.growth, pose.breaks + 1)
    if shot != previous.frame.shot or thumbnail.shape != previous.thumbnail.shape:
        return broken
    starts = _corners(previous.thumbnail)
    if len(starts) < FEWEST_CORNERS:
        return pose
    lens = Lens(thumbnail.shape[1], thumbnail.shape[0], previous.frame.fov)
    motion = _fit(previous.thumbnail, thumbnail, starts, 0, lens)
    if motion is None:  # A fast turn needs a first guess.
        slide, _ = cv2.phaseCorrelate(previous.thumbnail.astype("f4"), thumbnail.astype("f4"))
        motion = _fit(previous.thumbnail, thumbnail, starts, np.array(slide, "f4"), lens)
    if motion is None:
        return broken
    factor, shift = motion
    return Pose(pose.shift + shift, pose.growth + cmath.log(factor), pose.breaks)


def _corners(thumbnail: Array) -> Array:
    """(corners, 2), well spread. They are found at half size, which is four times as quick."""
    found = cv2.goodFeaturesToTrack(cv2.pyrDown(thumbnail), CORNERS, 0.02, 7)
    return np.empty((0, 2), "f4") if found is None else 2 * found.reshape(-1, 2)


def _fit(
    before: Array, after: Array, starts: Array, slide: Array | int, lens: Lens
) -> tuple[complex, complex] | None:
    """The factor and shift that take most corners' directions from `before` to `after`."""
    ends, followed, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        starts,
        starts + slide,
        winSize=(11, 11),
        maxLevel=3,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    needed = max(FEWEST_FOLLOWED * len(starts), FEWEST_CORNERS / 2)
    kept = followed.ravel() == 1
    if kept.sum() < needed:
        return None
    source, target = (
        lens.direction(*points[kept].T).astype("c8").view("f4").reshape(-1, 2)
        for points in (starts, ends)
    )
    matrix, agreeing = cv2.estimateAffinePartial2D(
        source, target, ransacReprojThreshold=FIT_DEGREES, maxIters=100
    )
    if matrix is None or agreeing.sum() < needed:
        return None
    factor = complex(*matrix[:, 0])
    return (factor, complex(*matrix[:, 2])) if abs(factor - 1) < 0.3 else None
