"""Spends a look's reading on the words that need it most."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from signcrf.arrays import Image
from signcrf.signs import Box, Sign, Word

from .cuts import is_cut, touches_edge
from .sightings import Certainty
from .spelling import has_digits
from .tracker import Outline
from .votes import CREDIBLE, HOPELESS

SECOND_READINGS = 3


class SignReader(Protocol):
    """The part of signcrf's Detector that the device uses."""

    @property
    def reads(self) -> bool: ...

    def locate(self, image: Image, *, thorough: bool = False) -> list[Sign]: ...

    def read(self, image: Image, sign: Sign) -> Sign: ...


def read_due(detector: SignReader, image: Image, outlines: list[Outline], most: int) -> int:
    """Read at most so many words, and return how many were read."""
    due = []
    for outline in outlines:
        if touches_edge(image, outline.word):
            outline.track.cut = True
        elif outline.track.needs_reading(image, outline.word, outline.size):
            due.append(outline)
    read = 0
    for outline in sorted(due, key=_promise, reverse=True):
        if read == most:
            break
        word, outline.track.cut = _read(detector, image, outline.word, outline.sign_box)
        outline.track.add(image, word, outline.size)
        read += bool(word.text)
    return read


def reread_pending(
    detector: SignReader,
    earlier: Image,
    outlines: list[Outline],
    find: Callable[[Outline], Word | None],
) -> int:
    """Give promising words a second reading, from an earlier frame in which `find` places them.

    By the next look, a walker may have passed the door.
    """
    waiting = [outline for outline in outlines if _is_promising(outline)]
    read = 0
    for outline in sorted(waiting, key=_promise, reverse=True)[:SECOND_READINGS]:
        if found := find(outline):
            moved = found.box.x - outline.word.box.x, found.box.y - outline.word.box.y
            sign = outline.sign_box
            sign_box = Box(sign.x + moved[0], sign.y + moved[1], sign.width, sign.height)
            word, _ = _read(detector, earlier, found, sign_box)
            outline.track.add(earlier, word, outline.size)
            read += 1
    return read


def _read(detector: SignReader, image: Image, word: Word, sign_box: Box) -> tuple[Word, bool]:
    """The word, and whether it is cut, in which case its text gets no vote.

    The detector may split an outline at its spaces, but it stays one track.
    """
    pieces = detector.read(image, Sign(word.box, 1.0, ((word,),))).words
    text = " ".join(piece.text for piece in pieces if piece.text)
    score = min((piece.score for piece in pieces), default=0.0)
    cut = score >= HOPELESS and is_cut(image, word, sign_box, numeric=has_digits(text))
    return replace(word, text=text, score=0.0 if cut else score), cut


def _is_promising(outline: Outline) -> bool:
    _, score, certainty = outline.track.verdict
    return certainty is Certainty.PENDING and score >= CREDIBLE and not outline.track.cut


def _promise(outline: Outline) -> float:
    """Large, legible words come first, and those that one more reading may settle."""
    _, score, certainty = outline.track.verdict
    settled = certainty in (Certainty.AGREED, Certainty.ILLEGIBLE)
    return math.sqrt(outline.size) * outline.word.legibility * (0.5 if settled else 1 + score)
