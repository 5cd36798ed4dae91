"""A video of what the loop tracked and said, for people improving it."""

from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from signcrf.arrays import Image
from signcrf.errors import SigncrfError
from signcrf.images import shrink

from .app import Observer
from .audio.speaker import Speech
from .vision.geometry import Lens, Pose
from .vision.glances import Glance
from .vision.sightings import Certainty, Sighting, View

FRAME_RATE = 10
LONGEST_SIDE = 1280
COLOURS = {
    Certainty.ILLEGIBLE: "tomato",
    Certainty.CUT: "violet",
    Certainty.PENDING: "yellow",
    Certainty.LIKELY: "cyan",
    Certainty.AGREED: "lime",
}


class Overlay(Observer):
    """Shows the frames that the loop took, with each track where the loop believed it to be."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._font = PIL.ImageFont.load_default(16)
        self._writer: cv2.VideoWriter | None = None
        self._size = 0, 0
        self._written = 0
        self._sightings: tuple[Sighting, ...] = ()
        self._caption = ""

    def saw(self, view: View) -> None:
        self._sightings = view.sightings

    def began(self, speech: Speech) -> None:
        utterance = speech.utterance
        self._caption = f"{utterance.kind}: {utterance.text or utterance.cue}"

    def ended(self, speech: Speech) -> None:
        self._caption = ""

    def glanced(self, glance: Glance) -> None:
        self._writer = self._writer or self._open(glance.frame.image)
        picture = self._drawn(glance)
        while self._written <= glance.frame.time * FRAME_RATE:
            self._writer.write(picture)
            self._written += 1

    def close(self) -> None:
        if self._writer:
            self._writer.release()

    def _open(self, image: Image) -> cv2.VideoWriter:
        scale = min(LONGEST_SIDE / max(image.shape[:2]), 1)
        width, height = (max(round(side * scale / 2) * 2, 16) for side in image.shape[1::-1])
        self._size, codec = (width, height), cv2.VideoWriter.fourcc(*"mp4v")
        writer = cv2.VideoWriter(str(self._path.resolve()), codec, FRAME_RATE, self._size)
        if not writer.isOpened():
            raise SigncrfError(f"{self._path}: the overlay cannot be written there")
        return writer

    def _drawn(self, glance: Glance) -> Image:
        picture = PIL.Image.fromarray(shrink(glance.frame.image, *self._size)[..., ::-1])
        pen, lens = PIL.ImageDraw.Draw(picture), Lens(*self._size, glance.frame.fov)
        for sighting in self._sightings:
            if sighting.pose.breaks == glance.pose.breaks:
                self._mark(pen, lens, sighting, glance.pose)
        self._label(pen, (8, self._size[1] - 28), f"{glance.frame.time:.1f} s  {self._caption}")
        return np.ascontiguousarray(np.asarray(picture)[..., ::-1])

    def _mark(
        self, pen: PIL.ImageDraw.ImageDraw, lens: Lens, sighting: Sighting, pose: Pose
    ) -> None:
        outlines = [(word.spot, COLOURS[word.certainty]) for word in sighting.words]
        for spot, colour in outlines or [(sighting.spot, "white")]:
            box = lens.box(spot.carried(sighting.pose, pose))
            pen.rectangle((box.x, box.y, box.right, box.bottom), outline=colour, width=2)
        box = lens.box(sighting.spot.carried(sighting.pose, pose))
        text = " / ".join(" ".join(word.text for word in row) for row in sighting.rows)
        self._label(pen, (box.x, box.bottom + 4), f"#{sighting.place} {text}")

    def _label(self, pen: PIL.ImageDraw.ImageDraw, at: tuple[int, int], text: str) -> None:
        pen.text(at, text, "white", self._font, stroke_width=2, stroke_fill="black")
