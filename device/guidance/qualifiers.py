"""How "no", "only" and "closed" attach to words, and when one of them may have been missed."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from ..vision.sightings import LETTERING_SCORE, Certainty
from ..vision.spelling import has_digits, key
from .language import Language
from .tokens import Token, keys_of

NEGATION_REACH = 4
"""How many words back in its row a "no" still counts, as in "No access to the exit"."""
LOOSE_ROWS = 3
SIMILAR_SIZE = 1.8
QUALIFIER_LIKENESS = 50


def qualified(tokens: Sequence[Token], span: range, language: Language) -> range:
    """The span widened over its qualifiers, across rows too."""
    keys, words = keys_of(tokens), language.words
    start, stop = span.start, span.stop
    before = {
        each.stop - 1: each.start
        for each in words["before"].spans(keys[:start])
        if not means_number([t.text for t in tokens], each.start, language)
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


def in_context(tokens: Sequence[Token], span: range, language: Language) -> range:
    """Wider still: over the rows of nearby qualifiers that plainly belong to nothing else.

    Grammar cannot be trusted to find the "not" of "This door is not to be used as an exit".
    """
    keys, words, texts = keys_of(tokens), language.words, [token.text for token in tokens]
    whole = qualified(tokens, span, language)
    others = (each for each in words["wayfinding"].spans(keys) if not set(each) & set(span))
    taken = {i for each in others for i in qualified(tokens, each, language)}
    taken |= {i for each in words["unrelated"].spans(keys) for i in each}
    rows = {
        tokens[index].row
        for each in words["qualifiers"].spans(keys)
        for index in each
        if index not in span
        and (index in whole or index not in taken)
        and not means_number(texts, index, language)
        and abs(tokens[index].row - tokens[span.start].row) <= LOOSE_ROWS
    }
    inside = [*whole, *(i for i, token in enumerate(tokens) if token.row in rows)]
    return range(min(inside), max(inside) + 1)


def means_number(words: Sequence[str], index: int, language: Language) -> bool:
    """The "No" of "No. 12", but not that of "No 24 hour access"."""
    following = words[index + 1 :]
    if key(words[index]) not in language.words["number_signs"] or not following:
        return False
    return following[0][:1].isdigit() and (words[index].endswith(".") or len(following) == 1)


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
        code = 0 < len(neighbour.key) <= 2 and neighbour.word.score >= LETTERING_SCORE
        return neighbour.row == token.row and across < (1.5 if code else 0.3) * token.word.size
    if not neighbour.key:
        letter = token.word.spot.width / max(len(token.word.text), 1)
        return side == "before" and 1.4 * letter < neighbour.word.spot.width < 5 * letter
    spelled = neighbour.key.replace("0", "o")
    return any(
        fuzz.ratio(spelled, each) >= QUALIFIER_LIKENESS for each in language.words[side].keys
    )
