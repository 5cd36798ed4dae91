"""Puts remarks and messages into words, with a direction that the stereo position agrees with."""

import math
from dataclasses import dataclass, replace

from ..vision.spelling import has_digits
from .language import Language
from .pronunciation import plain, printed, spoken
from .remarks import Rank, Remark
from .utterances import Cue, Kind, Utterance

AHEAD_DEGREES = 10.0
LEAST_PAN, MOST_PAN = 0.55, 0.85
"""A sign to one side is plainly in that ear, but never lost to someone deaf in it."""
CUES = {Rank.UNREAD: Cue.UNREAD, Rank.FOUND: Cue.FOUND, Rank.WARNING: Cue.WARNING}


@dataclass(frozen=True)
class Phrasing:
    language: Language

    def message(
        self, text: str, kind: Kind = Kind.STATUS, cue: Cue | None = None, said: str = ""
    ) -> Utterance:
        return Utterance(kind, text, plain(said or text), cue)

    def phrase(self, name: str, cue: Cue | None = None, **values: object) -> Utterance:
        return self.message(self.language.say(name, **values), cue=cue)

    def fault(self, text: str) -> Utterance:
        return self.message(text, Kind.FAULT, Cue.FAULT)

    def about_target(self, name: str, target: str) -> Utterance:
        text = self.language.say(name, target=target)
        said = self.language.say(name, target=spoken(target.split(), self.language))
        return self.message(text[:1].upper() + text[1:], said=said)

    def remark(self, remark: Remark, bearing: float, *, clock_face: bool) -> Utterance:
        direction, whereabouts, pan = self._direction(bearing, clock_face)
        if remark.rank is Rank.HOLD:
            numeric = has_digits(remark.tokens[-1].key)
            name = "hold_for_number" if numeric else "hold_for_sign"
            text = said = self.language.say(name, direction=whereabouts)
        else:
            text, said = (
                self.language.say("placed", words=words, direction=direction)
                for words in self._words(remark)
            )
        kind = Kind.FOUND if remark.rank is Rank.FOUND else Kind.SIGN
        cue = CUES.get(remark.rank)
        return Utterance(kind, text, plain(said), cue, bearing, pan, remark.sighting.box)

    def unprompted(self, remark: Remark, bearing: float, *, clock_face: bool) -> Utterance:
        """Unless the wearer asked, an unread sign gets its cue and no words."""
        utterance = self.remark(remark, bearing, clock_face=clock_face)
        return replace(utterance, text="", spoken="") if remark.rank is Rank.UNREAD else utterance

    def out_of_view(self, remark: Remark) -> Utterance:
        text, said = (self.language.say("out_of_view", words=each) for each in self._words(remark))
        return self.message(text, said=said)

    def _words(self, remark: Remark) -> tuple[str, str]:
        """As printed, and as spoken."""
        if not remark.tokens:
            name = self.language.say("unreadable" if remark.rank is Rank.UNREAD else "sign")
            return name, name
        words = [token.text for token in remark.tokens]
        return printed(words, self.language), spoken(words, self.language)

    def _direction(self, bearing: float, clock_face: bool) -> tuple[str, str, float]:
        """ "left", "on the left", and the pan."""
        say = self.language.say
        pan = math.copysign(min(LEAST_PAN + abs(bearing) / 150, MOST_PAN), bearing)
        if clock_face:
            hour = round(bearing / 30) % 12 or 12
            return say("clock", hour=hour), say("at_clock", hour=hour), 0.0 if hour == 12 else pan
        if abs(bearing) <= AHEAD_DEGREES:
            return say("ahead"), say("ahead"), 0.0
        side = "left" if bearing < 0 else "right"
        return say(side), say(f"on_{side}"), pan
