"""When two readings are the same word. Letters may differ a little; digits never."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

OUTER_MARKS = " .,:;!?'\"()[]<>*_|~-\u2013\u2014"
DASHES = re.compile("[\u2013\u2014]")
IDLE_SPACES = re.compile(r"(?<!\d) | (?!\d)")
"""Only a space between two digits changes a number."""


def has_digits(text: str) -> bool:
    return any(character.isdigit() for character in text)


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """Without case, accents or punctuation. A number keeps its inner marks: 2.14 is not 214."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    if has_digits(folded):
        return DASHES.sub("-", IDLE_SPACES.sub("", folded.strip(OUTER_MARKS)))
    return "".join(character for character in folded if character.isalpha())


def alike(first: str, second: str) -> bool:
    """Whether two keys may be readings of one word."""
    if first == second or has_digits(first) or has_digits(second):
        return first == second
    shorter = min(len(first), len(second))
    return Levenshtein.distance(first, second) <= (shorter - 1) // 4
