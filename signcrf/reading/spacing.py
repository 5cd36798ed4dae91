"""Puts back spaces that the recogniser half saw."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from ..arrays import Array
from .decoding import (
    character_steps,
    gaps_in_numbers,
    has_digits,
    space_hints,
    spelling,
    word_spans,
)
from .lexicon import Lexicon

FAINT_SPACE = 0.005
"""Enough, where the space turns a non-word into words."""
SPACE_BETWEEN_NUMBERS = 0.06
"""Inside a true number the recogniser sees far less than this: "1 2" must not become 12."""
MOST_SPACES = 4
RANGE_DASH = re.compile(r"(?<=\d)[_ ]*-+[_ ]*(?=\d)")


def respaced(probabilities: Array, alphabet: Sequence[str], lexicon: Lexicon) -> Array:
    """The probabilities with a certain space inserted at each such place."""
    probabilities = _ranges_closed(probabilities, alphabet)
    best = probabilities.argmax(axis=1)
    places = []
    for first, last in word_spans(best, alphabet):
        steps = character_steps(best, first, last)
        characters = [alphabet[best[step]] for step in steps]
        hints = space_hints(probabilities, steps)
        gaps = gaps_in_numbers(characters, hints)
        places += [steps[cut] for cut, hint in gaps.items() if hint >= SPACE_BETWEEN_NUMBERS]
        places += [steps[cut] for cut in _cuts_between_words(characters, hints, lexicon)]
    if not places:
        return probabilities
    space = np.eye(1, len(alphabet), len(alphabet) - 1)
    return np.insert(probabilities, places, space, axis=0)


def _ranges_closed(probabilities: Array, alphabet: Sequence[str]) -> Array:
    """201 - 220 is one word, and no part of it is minus 220."""
    path = "".join(alphabet[index][:1] or "_" for index in probabilities.argmax(axis=1).tolist())
    spaces = [
        t for dash in RANGE_DASH.finditer(path) for t in range(*dash.span()) if path[t] == " "
    ]
    if spaces:
        probabilities = probabilities.copy()
        probabilities[spaces] = np.eye(1, len(alphabet))
    return probabilities


def _cuts_between_words(
    characters: list[str], hints: dict[int, float], lexicon: Lexicon
) -> list[int]:
    """The fewest cuts, among the likeliest few, that leave only known words and numbers."""

    def stands_alone(start: int, end: int) -> bool:
        piece = spelling("".join(characters[start:end]))
        return piece.isdigit() or piece == "a" or (len(piece) > 1 and piece in lexicon)

    def strength(cut: int) -> float:
        capital = characters[cut - 1].islower() and characters[cut].isupper()
        return 0 if _inside_a_number(characters, cut) else hints[cut] + FAINT_SPACE * capital

    if stands_alone(0, len(characters)):
        return []
    likely = sorted((cut for cut in hints if strength(cut) >= FAINT_SPACE), key=strength)
    for count in range(1, MOST_SPACES + 1):
        for cuts in map(sorted, combinations(likely[::-1][:MOST_SPACES], count)):
            if all(stands_alone(*piece) for piece in pairwise([0, *cuts, len(characters)])):
                return cuts
    return []


def _inside_a_number(characters: list[str], cut: int) -> bool:
    """A number keeps its marks, and its letter or two: 21-4, 214A, B12."""
    before, after = "".join(characters[:cut])[::-1], "".join(characters[cut:])
    return any(
        has_digits(near[:2]) and not (len(far) >= 3 and far[:3].isalpha())
        for near, far in ((before, after), (after, before))
    )
