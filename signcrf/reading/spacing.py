"""Puts back spaces that the recogniser half saw, where they turn a non-word into words."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from ..arrays import Array
from .decoding import character_steps, spelling, word_spans
from .lexicon import Lexicon

FAINT_SPACE = 0.005
MOST_SPACES = 4


def respaced(probabilities: Array, alphabet: Sequence[str], lexicon: Lexicon) -> Array:
    """The probabilities with a certain space inserted at each such place."""
    best = probabilities.argmax(axis=1)
    places = []
    for first, last in word_spans(best, alphabet):
        steps = character_steps(best, first, last)
        characters = [alphabet[best[step]] for step in steps]
        hints = [probabilities[a : b + 1, -1].max() for a, b in pairwise(steps)]
        places += [steps[cut] for cut in _cuts(characters, hints, lexicon)]
    return np.insert(
        probabilities, np.array(places, int), np.eye(1, len(alphabet), len(alphabet) - 1), axis=0
    )


def _cuts(characters: list[str], hints: list[float], lexicon: Lexicon) -> tuple[int, ...]:
    """The fewest cuts, among the likeliest few, that leave only known words and numbers."""

    def stands_alone(start: int, end: int) -> bool:
        piece = spelling("".join(characters[start:end]))
        return piece.isdigit() or piece == "a" or (len(piece) > 1 and piece in lexicon)

    if stands_alone(0, len(characters)):
        return ()
    strengths = {
        cut: hint + FAINT_SPACE * (before.islower() and after.isupper())
        for cut, (hint, (before, after)) in enumerate(
            zip(hints, pairwise(characters), strict=True), 1
        )
        if not _inside_a_number(characters, cut)
    }
    likely = sorted(
        (c for c in strengths if strengths[c] >= FAINT_SPACE), key=lambda c: -strengths[c]
    )
    for count in range(1, MOST_SPACES + 1):
        for cuts in map(sorted, combinations(likely[:MOST_SPACES], count)):
            if all(stands_alone(*piece) for piece in pairwise([0, *cuts, len(characters)])):
                return tuple(cuts)
    return ()


def _inside_a_number(characters: list[str], cut: int) -> bool:
    """A number keeps its digits together, and its letter or two: 214A, B12."""
    before, after = "".join(characters[:cut]), "".join(characters[cut:])
    word_before, word_after = (len(s) >= 3 and s.isalpha() for s in (before[-3:], after[:3]))
    return (any(map(str.isdigit, before[-2:])) and not word_after) or (
        any(map(str.isdigit, after[:2])) and not word_before
    )
