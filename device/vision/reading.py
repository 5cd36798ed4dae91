"""Spends a look's reading on the words that need it most."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from signcrf.arrays import Image
from signcrf.signs import Box, Sign, Word

from .cuts import is_cut, touches_edge
from .pieces import Piece
from .sightings import Certainty
from .spelling import has_digits
from .tracker import Outline
from .votes import CREDIBLE, HOPELESS, Reading

WORDS_PER_LOOK = 8
WORDS_PER_THOROUGH_LOOK = 40
SECOND_READINGS = 3


class SignReader(Protocol):
    """The part of signcrf's Detector that the device uses."""

    @property
    def reads(self) -> bool: ...

    def locate(self, image: Image, *, thorough: bool = False) -> list[Sign]: ...

    def read(self, image: Image, sign: Sign) -> Sign: ...


def read_due(detector: SignReader, image: Image, outlines: list[Outline], *, thorough: bool) -> int:
    """Read a limited number of words, and return how many were read."""
    due = []
    for outline in outlines:
        outline.track.at_edge = at_edge = touches_edge(image, outline.word)
        if not at_edge and outline.track.needs_reading(
            image, outline.word, outline.size, thorough=thorough
        ):
            due.append(outline)
    read = 0
    for outline in sorted(due, key=_promise, reverse=True):
        if read >= (WORDS_PER_THOROUGH_LOOK if thorough else WORDS_PER_LOOK):
            break
        read += _read(detector, image, outline)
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
            read += _read(detector, earlier, replace(outline, word=found, sign_box=sign_box))
    return read


def _read(detector: SignReader, image: Image, outline: Outline) -> int:
    """Add one reading to the outline's track. The result is 0 if it was too poor to try."""
    whole = outline.word
    words = detector.read(image, Sign(whole.box, 1.0, ((whole,),))).words
    outline.track.add(image, whole.box, [_piece(image, word, outline) for word in words])
    return int(any(word.text for word in words))


def _piece(image: Image, word: Word, outline: Outline) -> Piece:
    """A word that is cut keeps its text, but gets no vote."""
    numeric, box = has_digits(word.text), outline.word.box
    cut = word.score >= HOPELESS and is_cut(image, word, outline.sign_box, numeric=numeric)
    cut = cut or (numeric and word.text.endswith("-"))  # The first half of a range.
    start, end = ((x - box.x) / max(box.width, 1) for x in (word.box.x, word.box.right))
    return Piece(Reading(word.text, 0.0 if cut else word.score, outline.size), start, end, cut)


def _is_promising(outline: Outline) -> bool:
    return not outline.track.at_edge and any(
        certainty in (Certainty.PENDING, Certainty.LIKELY) and score >= CREDIBLE and not piece.cut
        for piece, (_, score, certainty) in outline.track.words
    )


def _promise(outline: Outline) -> float:
    """Large, legible words come first, and those that one more reading may settle."""
    _, score, certainty = outline.track.verdict
    settled = certainty in (Certainty.AGREED, Certainty.ILLEGIBLE)
    return math.sqrt(outline.size) * outline.word.legibility * (0.5 if settled else 1 + score)
