"""The expensive look at a frame: locate signs, match their words to tracks, read what is new.

Words are tracked one by one, because the detector may group them differently in each frame.
"""

import math
from dataclasses import dataclass, replace
from typing import Protocol

from signcrf.arrays import Image
from signcrf.signs import Sign, Word

from .cuts import REACH, edge_gaps, lettering_height, pillar_gap
from .geometry import Lens, Pose, Spot
from .glances import Glance
from .places import Places
from .sightings import MISSED_SECONDS, Certainty, SeenWord, Sighting, View
from .spelling import alike, has_digits, key
from .tracks import Track

WORDS_PER_LOOK = 8
WORDS_PER_THOROUGH_LOOK = 40
THOROUGH_EFFORT = 4.0
WORD_EFFORT = 0.36
SAME_WORD_OVERLAP = 0.3
SAME_WORD_DEGREES = 22.0
CUT_LETTERS = 0.2
CUT_DIGITS = 0.6
"""A word with less room than this beside it, in lettering heights, may have lost a character."""
CLEAR_SECONDS = 1.0
LEAST_CLEAR_HEIGHT = 0.009
"""A share of the frame's diagonal. Beside smaller lettering, whole words go unnoticed."""


class SignReader(Protocol):
    """The part of signcrf's Detector that the device uses."""

    @property
    def reads(self) -> bool: ...

    def locate(self, image: Image, *, thorough: bool = False) -> list[Sign]: ...

    def read(self, image: Image, sign: Sign) -> Sign: ...


@dataclass(eq=False)
class _Outline:
    """A word in the current frame."""

    word: Word
    sign: Sign
    spot: Spot
    size: float
    track: Track


class Lookout:
    def __init__(self, detector: SignReader) -> None:
        self._detector = detector
        self._tracks: list[Track] = []
        self._places = Places()
        self._pose = Pose()
        self._last = View(0.0, 0.0, ())

    def look(self, glance: Glance, *, thorough: bool = False, slow: bool = False) -> View:
        frame = glance.frame
        lens = Lens(frame.image.shape[1], frame.image.shape[0], frame.fov)
        signs = self._detector.locate(frame.image, thorough=thorough)
        followed = glance.pose.breaks == self._pose.breaks
        self._carry(glance.pose)
        outlines = [_outline(word, sign, lens, frame.time) for sign in signs for word in sign.words]
        if followed:
            self._match_by_position(outlines, frame.time)
        read = self._read(frame.image, outlines, thorough)
        self._match_by_text(outlines, frame.time)
        self._keep_tracks(outlines, frame.time)
        for outline in outlines:
            if outline.track.verdict.text and _is_clear(frame.image, outline, thorough):
                outline.track.clear_at = frame.time
        sightings = self._sightings(signs, outlines, lens, frame.time, slow)
        effort = (THOROUGH_EFFORT if thorough else 1.0) + WORD_EFFORT * read
        sightings += self._lingering(sightings, frame.time)
        self._last = View(frame.time, frame.fov, tuple(sightings), thorough, slow, effort)
        return self._last

    def _carry(self, pose: Pose) -> None:
        for track in self._tracks:
            track.spot = track.spot.carried(self._pose, pose)
        self._places.carry(self._pose, pose, self._last.time)
        self._pose = pose

    def _match_by_position(self, outlines: list[_Outline], time: float) -> None:
        pairs = [
            (overlap, outline, track)
            for outline in outlines
            for track in self._tracks
            if (overlap := outline.spot.overlap(track.spot)) >= SAME_WORD_OVERLAP
        ]
        matched = set()
        for _, outline, track in sorted(pairs, key=lambda pair: -pair[0]):
            if outline not in matched and track.seen != time:
                matched.add(outline)
                outline.track, track.spot, track.seen = track, outline.spot, time

    def _read(self, image: Image, outlines: list[_Outline], thorough: bool) -> int:
        """Read the most promising words that need it, and return how many were read."""
        due = [
            outline
            for outline in outlines
            if min(edge_gaps(image, outline.word)) >= CUT_LETTERS
            and outline.track.needs_reading(image, outline.word, outline.size)
        ]
        read = 0
        for outline in sorted(due, key=_promise, reverse=True):
            if read == (WORDS_PER_THOROUGH_LOOK if thorough else WORDS_PER_LOOK):
                break
            word = self._read_whole(image, outline.word)
            read += bool(word.text)
            if _is_cut(image, word, outline.sign):
                word = replace(word, score=0.0)
            outline.track.add(image, word, outline.size)
        return read

    def _read_whole(self, image: Image, word: Word) -> Word:
        """The reader may split an outline at its spaces, but it stays one track."""
        pieces = self._detector.read(image, Sign(word.box, 1.0, ((word,),))).words
        text = " ".join(piece.text for piece in pieces if piece.text)
        return replace(word, text=text, score=min((piece.score for piece in pieces), default=0.0))

    def _match_by_text(self, outlines: list[_Outline], time: float) -> None:
        """A sign passing close by moves further than the camera's motion says."""
        known = set(self._tracks)
        for outline in outlines:
            spelled = key(outline.track.verdict.text)
            if not spelled or outline.track in known:
                continue
            distances = {
                track: abs(track.spot.centre - outline.spot.centre)
                for track in self._tracks
                if track.seen != time and alike(spelled, key(track.verdict.text))
            }
            nearest = min(distances, key=distances.__getitem__, default=None)
            if nearest and distances[nearest] < SAME_WORD_DEGREES:
                outline.track.absorb(nearest)
                self._tracks.remove(nearest)

    def _keep_tracks(self, outlines: list[_Outline], time: float) -> None:
        """The first miss never drops a track, however slow the board."""
        missed = [
            track
            for track in self._tracks
            if track.seen != time and self._last.time - track.seen < MISSED_SECONDS
        ]
        self._tracks = [outline.track for outline in outlines] + missed

    def _sightings(
        self, signs: list[Sign], outlines: list[_Outline], lens: Lens, time: float, slow: bool
    ) -> list[Sighting]:
        remaining = iter(outlines)
        grouped = [[[next(remaining) for _ in row] for row in sign.rows] for sign in signs]
        tracks = [[outline.track for row in rows for outline in row] for rows in grouped]
        spots = [lens.spot(sign.box) for sign in signs]
        earlier = [[track.place for track in own if track.place] for own in tracks]
        places = self._places.identify(list(zip(spots, earlier, strict=True)), time)
        sightings = []
        for sign, rows, own, spot, place in zip(signs, grouped, tracks, spots, places, strict=True):
            for track in own:
                track.place = place
            others = [track for track in self._tracks if track.verdict.text and track not in own]
            words = tuple(tuple(_seen_word(each, others, slow) for each in row) for row in rows)
            sightings.append(
                Sighting(
                    place.number,
                    words,
                    spot,
                    sign.box,
                    time,
                    self._pose,
                    place.first_seen,
                    place.looks,
                )
            )
        return sightings

    def _lingering(self, sightings: list[Sighting], time: float) -> list[Sighting]:
        """Signs that this frame missed, but that were there a moment ago."""
        present = {sighting.place for sighting in sightings}
        return [
            sighting
            for sighting in self._last.sightings
            if sighting.place not in present
            and time - sighting.time < MISSED_SECONDS
            and sighting.pose.breaks == self._pose.breaks
        ]


def _outline(word: Word, sign: Sign, lens: Lens, time: float) -> _Outline:
    spot = lens.spot(word.box)
    size = spot.height * lettering_height(word) / max(word.box.height, 1)
    return _Outline(word, sign, spot, size, Track(spot, time))


def _promise(outline: _Outline) -> float:
    """Large, legible words come first, and those that one more reading may settle."""
    verdict = outline.track.verdict
    settled = verdict.certainty in (Certainty.AGREED, Certainty.ILLEGIBLE)
    return (
        math.sqrt(outline.size) * outline.word.legibility * (0.5 if settled else 1 + verdict.score)
    )


def _is_cut(image: Image, word: Word, sign: Sign) -> bool:
    if not word.text:
        return False
    room = min(edge_gaps(image, word)[0], pillar_gap(image, word, sign.box))
    return room < (CUT_DIGITS if has_digits(word.text) else CUT_LETTERS)


def _is_clear(image: Image, outline: _Outline, thorough: bool) -> bool:
    word = outline.word
    diagonal = math.hypot(*image.shape[:2]) / (2 if thorough else 1)
    if lettering_height(word) < LEAST_CLEAR_HEIGHT * diagonal:
        return False
    return min(*edge_gaps(image, word), pillar_gap(image, word, outline.sign.box)) >= REACH


def _seen_word(outline: _Outline, others: list[Track], slow: bool) -> SeenWord:
    track, spot = outline.track, outline.spot
    text, score, certainty = track.verdict
    if certainty is Certainty.LIKELY and not slow:
        certainty = Certainty.PENDING
    nearby = tuple(
        other.verdict.text for other in others if max(spot.gaps(other.spot)) < outline.size
    )
    clear = track.seen - track.clear_at <= CLEAR_SECONDS
    return SeenWord(text, certainty, spot, outline.size, score, clear, nearby)
