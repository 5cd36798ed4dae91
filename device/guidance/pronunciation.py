"""A sign's words as they are printed, and as the voice should be given them."""

import re
import unicodedata
from collections.abc import Sequence

from ..vision.spelling import OUTER_MARKS, has_digits, key
from .language import Language

LONGEST_SPEECH = 240
"""In characters. One very long sentence can take most of a Pi's memory in Piper."""
SAYABLE_MARKS = " .,:'&%/-+@"
CODE = re.compile(r"([a-z]{0,3})-?(\d+)-?([a-z]{0,3})")
RANGE = re.compile(r"([a-z]?\d+)-([a-z]?\d+)")
ORDINAL = re.compile(r"\d+(st|nd|rd|th)")


def printed(words: Sequence[str], language: Language) -> str:
    """The sign's spelling, but not shouted: FOOTPATH CLOSED becomes "Footpath closed"."""
    shown = [word.strip(OUTER_MARKS) for word in words]
    calmed = [
        word.lower() if word.isupper() and not _keeps_capitals(shown, index, language) else word
        for index, word in enumerate(shown)
    ]
    text = " ".join(calmed)
    return text[:1].upper() + text[1:]


def spoken(words: Sequence[str], language: Language) -> str:
    shown = [word.strip(OUTER_MARKS) for word in words]
    return " ".join(_said(shown, index, language) for index in range(len(shown))).strip(", ")


def plain(text: str) -> str:
    """Without anything that a voice could take for markup, phonemes or a control code."""
    kept = (
        c
        if c.isalnum() or c in SAYABLE_MARKS or unicodedata.category(c) in ("Sc", "Mn", "Mc")
        else " "
        for c in text.replace("\u2019", "'")
    )
    return " ".join("".join(kept).split())[:LONGEST_SPEECH]


def _keeps_capitals(words: Sequence[str], index: int, language: Language) -> bool:
    spelled = key(words[index])
    if has_digits(spelled):
        return not ORDINAL.fullmatch(spelled)
    if len(spelled) == 1:
        return _is_label(words, index, language)
    abbreviated = any(spelled in table for table in language.spoken.values())
    no_vowel = spelled.isascii() and not re.search("[aeiouy]", spelled)
    return spelled in language.words["initials"] or (no_vowel and not abbreviated)


def _is_label(words: Sequence[str], index: int, language: Language) -> bool:
    """The A of "Exit A" or "214 A", not that of "Not a door"."""
    if key(words[index]) not in language.words["bridges"] or index + 1 == len(words):
        return True
    before = key(words[index - 1]) if index else ""
    return before in language.words["wayfinding"] or has_digits(before + words[index + 1])


def _said(words: Sequence[str], index: int, language: Language) -> str:
    tables, spelled = language.spoken, key(words[index])
    before = key(words[index - 1]) if index else ""
    after = key(words[index + 1]) if index + 1 < len(words) else ""
    if has_digits(spelled):
        quantity = after in tables["units"]
        number = spelled if quantity else _number(words[index], language)
        return f"{number}," if has_digits(after) else number
    if before[-1:].isdigit() and spelled in tables["units"]:
        return tables["units"][spelled]
    if spelled in language.words["negating_before"] and spelled in language.words["rooms"]:
        return language.say("number") if after[:1].isdigit() else spelled
    named = before and not before.isdigit() and before not in language.words["minor"]
    for table in (
        tables["after_name" if named or not after else "before_name"],
        tables["anywhere"],
    ):
        if spelled in table:
            return table[spelled]
    if words[index].isupper() and _keeps_capitals(words, index, language):
        return _spelled_out(spelled, language)
    return words[index].lower()


def _number(word: str, language: Language) -> str:
    """Three digits or more go one by one, since "fourteen" and "forty" blur in traffic."""
    spelled = key(word).removeprefix("#")
    if ends := RANGE.fullmatch(spelled):
        low, high = (_number(end, language) for end in ends.groups())
        rising = ends[1][0] != "0" and (len(ends[1]), ends[1]) < (len(ends[2]), ends[2])
        return language.say("range", low=low, high=high) if rising else f"{low}, {high}"
    code = CODE.fullmatch(spelled)
    if not code or ORDINAL.fullmatch(spelled):
        return spelled
    prefix, digits, suffix = code.groups()
    if suffix in language.spoken["units"] and word.endswith(suffix):
        return f"{digits} {language.spoken['units'][suffix]}"
    counted = digits if len(digits) < 3 and digits[0] != "0" else " ".join(digits)
    return f"{_spelled_out(prefix, language)} {counted} {_spelled_out(suffix, language)}".strip()


def _spelled_out(letters: str, language: Language) -> str:
    return " ".join(language.spoken["letters"].get(letter, letter.upper()) for letter in letters)
