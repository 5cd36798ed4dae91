"""A sighting's text as single words in reading order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..vision.geometry import Spot
from ..vision.sightings import Certainty, SeenWord, Sighting
from ..vision.spelling import has_digits, key
from .language import Language

SPACED_RANGE = re.compile(r"(?<=\d)\s*[-\u2013\u2014]\s*(?=\d)")
SEPARATORS = re.compile(
    r"""\s+
    | (?<=[^\W\d]) [/|,] (?=[^\W\d])  # Toilets/Exit
    | (?<=\d{3}) / (?=\d{3})          # 214/216
    | (?<=[^\W\d]{2}\.) (?=\d)        # No.12
    | (?<=[^\W\d]{4}) (?=\d)          # Room214
    """,
    re.VERBOSE,
)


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
        for word in _with_ranges_joined(row)
        for piece in SEPARATORS.split(SPACED_RANGE.sub("-", word.text.strip()))
        for text in language.respaced(piece)
        if key(text) != "-" and (key(text) or word.certainty < Certainty.LIKELY)
    ]
    banned = _signal_rows(tokens, language)
    return [token for token in tokens if token.row not in banned]


def keys_of(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def _with_ranges_joined(row: Sequence[SeenWord]) -> Iterator[SeenWord]:
    """ "201", "-" and "220" are one word. A dash never reads surely, so only the numbers count."""
    index = 0
    while index < len(row):
        runs = (row[index : index + count] for count in (3, 2))
        run = next(filter(_is_range, runs), row[index : index + 1])
        weaker = min(run[0], run[-1], key=lambda word: word.certainty)
        text = " ".join(word.text for word in run)
        yield (
            replace(weaker, text=text, spot=Spot.around(w.spot for w in run)) if run[1:] else weaker
        )
        index += len(run)


def _is_range(run: Sequence[SeenWord]) -> bool:
    text = " ".join(word.text for word in run)
    dash = SPACED_RANGE.search(text)
    return bool(dash and dash[0].count(" ") == len(run) - 1 > 0)


def _signal_rows(tokens: Sequence[Token], language: Language) -> set[int]:
    """Rows that could be taken for permission to cross. "Do not walk on the grass" is not one."""
    words = language.words
    letters = [token for token in tokens if token.trusted and not has_digits(token.key)]
    keys = keys_of(letters)
    if "".join(keys) in words["waiting_signals"]:
        return {token.row for token in tokens}
    rows = {
        row: [i for i, t in enumerate(letters) if t.row == row] for row in {t.row for t in letters}
    }
    signals = [list(span) for span in words["signals"].spans(keys)]
    signals += [
        row for row in rows.values() if "".join(keys[i] for i in row) in words["signal_rows"]
    ]
    return {
        letters[index].row
        for signal in signals
        if signal[0] == 0 or keys[signal[0] - 1] not in words["negating_before"]
        for index in signal
    }
