"""Reads an outlined word, and says how likely the reading is to be right."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Image
from ..features.network import sigmoid
from ..signs import Word
from . import ribbons
from .decoding import Token, decode, softened, spelling
from .lexicon import Lexicon
from .recogniser import Recogniser

MARGIN_HEIGHT, MARGIN_ENDS = 1.0, 0.1
DOUBT = (0.05, 0.7)
DIG = True
EVIDENCE = (
    "share", "unaided", "weakest", "legibility", "known", "commonness", "length",
    "one character", "two characters", "number", "mixed", "seen twice", "seen otherwise", "bias",
)  # fmt: skip


class Choice(NamedTuple):
    """The lexicon's verdict on a token."""

    token: Token
    text: str
    share: float


@dataclass(frozen=True, eq=False)
class Reading:
    """One word's text and outline, with the `EVIDENCE` for it."""

    text: str
    ribbon: Array
    evidence: Array


@dataclass(frozen=True)
class WordReader:
    """`calibration` weighs the evidence into log odds; `sure` is the score needed to speak."""

    recogniser: Recogniser
    lexicon: Lexicon
    calibration: Array
    least_legibility: float
    sure: float

    def __post_init__(self) -> None:
        if self.calibration.shape != (len(EVIDENCE),):
            raise ValueError(f"its calibration does not have {len(EVIDENCE)} weights")

    def read(self, image: Image, word: Word) -> list[Word]:
        """The words in this outline: usually one, and the unread word itself if none."""
        words = []
        for reading in self.readings(image, word):
            score = float(sigmoid(reading.evidence @ self.calibration))
            box = ribbons.box(reading.ribbon, image)
            words.append(
                Word(box, reading.ribbon, word.legibility, reading.text, score, score >= self.sure)
            )
        return words or [word]

    def readings(self, image: Image, word: Word) -> list[Reading]:
        """A quick look, and then a careful one at numbers and at words left in doubt."""
        if word.legibility < self.least_legibility:
            return []
        look = first = self._look(image, word, quick=True)
        if self.recogniser.any_height and any(map(_needs_second_look, first)):
            look = self._look(image, word, quick=False)
        earlier = None if look is first else {spelling(choice.text) for choice in first}
        return [self._reading(choice, word, earlier) for choice in look]

    def _look(self, image: Image, word: Word, quick: bool) -> list[Choice]:
        ribbon = ribbons.resized(word.ribbon, MARGIN_HEIGHT, MARGIN_ENDS)
        probabilities = softened(self.recogniser(image, ribbon, quick=quick))
        tokens = decode(probabilities, self.recogniser.alphabet)
        return [Choice(token, *self.lexicon.choose(token)) for token in tokens]

    def _reading(self, choice: Choice, word: Word, earlier: set[str] | None) -> Reading:
        token, text, share = choice
        letters = spelling(text)
        odds = self.lexicon.odds(letters) if len(letters) > 1 else 1
        evidence = [
            _logit(share),
            _logit(token.spellings[letters]),
            _logit(token.weakest),
            _logit(word.legibility),
            odds > 1,
            math.log(odds),
            math.log(max(len(letters), 1)),
            len(letters) == 1,
            len(letters) == 2,
            letters.isdigit(),
            not letters.isdigit() and not letters.isalpha(),
            earlier is not None and letters in earlier,
            earlier is not None and letters not in earlier,
            1,
        ]
        ribbon = ribbons.sample(word.ribbon, np.linspace(token.start, token.end, ribbons.RUNGS))
        return Reading(text, ribbon, np.array(evidence))


def _needs_second_look(choice: Choice) -> bool:
    hopeless, settled = DOUBT
    return choice.share > hopeless and (
        choice.share < settled or (DIG and any(map(str.isdigit, choice.text)))
    )


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))
