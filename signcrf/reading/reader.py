"""Reads an outlined word, and says how likely the reading is to be right."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Image
from ..features.network import sigmoid
from ..signs import Word
from . import ribbons
from .decoding import Token, decode, spelling
from .lexicon import Lexicon
from .recogniser import Recogniser

MARGIN_HEIGHT, MARGIN_ENDS = 1.0, 0.1
EVIDENCE = (
    "share", "unaided", "weakest", "legibility", "known", "commonness", "length",
    "one character", "two characters", "number", "mixed", "bias",
)  # fmt: skip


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
        if word.legibility < self.least_legibility:
            return []
        probabilities = self.recogniser(
            image, ribbons.resized(word.ribbon, MARGIN_HEIGHT, MARGIN_ENDS)
        )
        return [
            self._reading(token, word) for token in decode(probabilities, self.recogniser.alphabet)
        ]

    def _reading(self, token: Token, word: Word) -> Reading:
        text, share = self.lexicon.choose(token)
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
            1,
        ]
        ribbon = ribbons.sample(word.ribbon, np.linspace(token.start, token.end, ribbons.RUNGS))
        return Reading(text, ribbon, np.array(evidence))


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))
