"""A sighting's text as single words in reading order, and how qualifiers attach to them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from ..vision.sightings import Certainty, SeenWord, Sighting
from ..vision.spelling import has_digits, key
from .language import Language

SPACED_RANGE = re.compile(r"(?<=\d)\s*[-\u2013\u2014]\s*(?=\d)")
SEPARATORS = re.compile(
    r"""\s+
    | (?<=[^\W\d]) [/|,] (?=[^\W\d])  # Toilets/Exit
    | (?<=[^\W\d]{2}) \. (?=\d)       # No.12
    | (?<=[^\W\d]{4}) (?=\d)          # Room214
    """,
    re.VERBOSE,
)
NEGATION_REACH = 4
"""How many words back in its row a "no" still counts, as in "No access to the exit"."""
SIMILAR_SIZE = 1.8
QUALIFIER_LIKENESS = 50


@dataclass(frozen=True, eq=False)
class Token:
    """An outline that could not be read at all is one token with no text."""

    text: str
    key: str
    word: SeenWord
    row: int

    @property
    def trusted(self) -> bool:
        return self.word.certainty >= Certainty.LIKELY and bool(self.key)


def tokens_of(sighting: Sighting, language: Language) -> list[Token]:
    """Every word of the sign, trusted or not, except those of a pedestrian signal."""
    tokens = [
        Token(text, key(text), word, number)
        for number, row in enumerate(sighting.rows)
        for word in row
        for piece in SEPARATORS.split(SPACED_RANGE.sub("-", word.text.strip()))
        for text in language.respaced(piece)
        if key(text) or word.certainty < Certainty.LIKELY
    ]
    signals = {i for span in language.words["signals"].spans(keys_of(tokens)) for i in span}
    banned = {tokens[i].row for i in signals} | {
        number
        for number in range(len(sighting.rows))
        if _trusted_letters(tokens, number) in language.words["signal_rows"]
    }
    return [token for token in tokens if token.row not in banned]


def keys_of(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def qualified(tokens: Sequence[Token], span: range, language: Language) -> range:
    """The span widened over its qualifiers, across rows too."""
    keys, words = keys_of(tokens), language.words
    start, stop = span.start, span.stop
    before = {
        each.stop - 1: each.start
        for each in words["before"].spans(keys[:start])
        if not _means_number(tokens, each.start, language)
    }
    bridged = True
    for index in range(span.start - 1, -1, -1):
        close = tokens[index].row == tokens[start].row and start - index <= NEGATION_REACH
        if index in before and (bridged or (close and keys[index] in words["negating_before"])):
            start, bridged = before[index], True
        elif keys[index] not in words["bridges"]:
            bridged = False
    reach = stop
    for each in words["after"].spans(keys[span.stop :]):
        between = keys[reach : span.stop + each.start]
        if all(k in words["bridges"] or k in words["limiting_before"] for k in between):
            stop = reach = span.stop + each.stop
    return range(start, stop)


def is_negated(tokens: Sequence[Token], span: range, language: Language) -> bool:
    whole, keys = qualified(tokens, span, language), keys_of(tokens)
    return any(language.words["negating_before"].spans(keys[whole.start : span.start])) or any(
        language.words["negating_after"].spans(keys[span.stop : whole.stop])
    )


def is_whole(tokens: Sequence[Token], span: range, language: Language) -> bool:
    """Whether nothing hidden, missed or unread beside the span could change its meaning."""
    inside = [tokens[index] for index in span]
    if not all(token.trusted and token.word.clear for token in inside):
        return False
    nearby = [key(part) for token in inside for text in token.word.nearby for part in text.split()]
    if any(language.words["qualifiers"].spans(nearby)):
        return False
    if span.start > 0 and _may_qualify(tokens[span.start - 1], inside[0], "before", language):
        return False
    return span.stop == len(tokens) or not _may_qualify(
        tokens[span.stop], inside[-1], "after", language
    )


def _may_qualify(neighbour: Token, token: Token, side: str, language: Language) -> bool:
    """An unread neighbour blocks for good only if it could be a qualifier, or part of a number.

    Arrows and other scripts never become readable, and must not silence the words beside them.
    """
    if neighbour.trusted or neighbour.word.size * SIMILAR_SIZE < token.word.size:
        return False
    if neighbour.word.certainty in (Certainty.CUT, Certainty.PENDING):
        return True
    if has_digits(token.key):
        across, _ = neighbour.word.spot.gaps(token.word.spot)
        return neighbour.row == token.row and across < 0.3 * token.word.size
    if not neighbour.key:
        letter = token.word.spot.width / max(len(token.word.text), 1)
        return side == "before" and 1.4 * letter < neighbour.word.spot.width < 5 * letter
    spelled = neighbour.key.replace("0", "o")
    return any(
        fuzz.ratio(spelled, each) >= QUALIFIER_LIKENESS for each in language.words[side].keys
    )


def _means_number(tokens: Sequence[Token], index: int, language: Language) -> bool:
    """As in "No. 12"."""
    following = tokens[index + 1].key if index + 1 < len(tokens) else ""
    return tokens[index].key in language.words["rooms"] and following[:1].isdigit()


def _trusted_letters(tokens: Sequence[Token], row: int) -> str:
    """Without digits, since a signal may show a countdown."""
    return "".join(t.key for t in tokens if t.row == row and t.trusted and not has_digits(t.key))
