"""Turns the recogniser's probabilities into words, each with its rival spellings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array

BEAM = 12
LEAST_PROBABILITY = 0.004
ARROWS = re.compile("[\u2190-\u21ff\u2794-\u27bf\u2b05-\u2b0d]")
O_IN_A_NUMBER = re.compile(r"(?<=\d)[Oo]+(?![^\W\d_])|(?<![^\W\d_])O+(?=\d)")


@dataclass(frozen=True)
class Token:
    """One word as the recogniser saw it, from `start` to `end` as shares of its crop.

    `spellings` gives the probability of each likely `spelling()`, summed over alignments.
    """

    text: str
    spellings: dict[str, float]
    weakest: float
    start: float
    end: float


def spelling(text: str) -> str:
    """The letters and digits, in lower case."""
    return "".join(filter(str.isalnum, text.lower()))


def decode(probabilities: Array, alphabet: Sequence[str]) -> Iterator[Token]:
    """Split the likeliest path at its spaces. Pieces without a letter or digit are left out."""
    best = probabilities.argmax(axis=1)
    spaces = np.flatnonzero(best == len(alphabet) - 1).tolist()
    for first, last in zip([-1, *spaces], [*spaces, len(best)], strict=True):
        steps = [
            t for t in range(first + 1, last) if best[t] and (t == 0 or best[t] != best[t - 1])
        ]
        seen = "".join(alphabet[best[t]] for t in steps)
        text = zeros_in_numbers(_without_strays(seen))
        if spelling(text) or text == "&":
            spellings = _spellings(probabilities[first + 1 : last], alphabet)
            spellings[spelling(text)] = max(
                spellings[spelling(text)], spellings.pop(spelling(seen), 0)
            )
            weakest = min(probabilities[t, best[t]] for t in steps)
            start, end = max(first + 0.5, 0) / len(best), min((last + 0.5) / len(best), 1)
            yield Token(text, dict(spellings), float(weakest), start, end)


def zeros_in_numbers(text: str) -> str:
    """2O1 is 201. Nothing ever turns a digit into anything else."""
    return O_IN_A_NUMBER.sub(lambda match: "0" * len(match[0]), text)


def _without_strays(text: str) -> str:
    """Drop arrows, and the odd wide (CJK) character from a word that is otherwise Latin."""
    text = ARROWS.sub("", text)
    narrow = "".join(c for c in text if unicodedata.east_asian_width(c) not in "WF")
    mostly_latin = sum(c.isascii() and c.isalpha() for c in text) > 2 * (len(text) - len(narrow))
    return narrow if mostly_latin else text


def _spellings(probabilities: Array, alphabet: Sequence[str]) -> defaultdict[str, float]:
    """CTC prefix search, with the cases merged and punctuation counted as blank."""
    beam: dict[tuple[str, str], float] = {("", ""): 1.0}
    for step in probabilities:
        choices: defaultdict[str, float] = defaultdict(float)
        for index in np.flatnonzero(step > LEAST_PROBABILITY):
            choices[spelling(alphabet[index])] += float(step[index])
        grown: defaultdict[tuple[str, str], float] = defaultdict(float)
        for (prefix, previous), chance in beam.items():
            for letter, probability in choices.items():
                grown[prefix if letter == previous else prefix + letter, letter] += (
                    chance * probability
                )
        beam = dict(sorted(grown.items(), key=lambda entry: -entry[1])[: 2 * BEAM])
    totals: defaultdict[str, float] = defaultdict(float)
    for (prefix, _), chance in beam.items():
        totals[prefix] += chance
    return totals
