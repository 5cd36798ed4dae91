"""Builds the word-frequency prior from an English word list and the training labels."""

from collections import Counter
from collections.abc import Iterable
from importlib import resources

from ..reading.decoding import spelling
from ..reading.lexicon import Lexicon
from .labels import LabelledImage

ENGLISH = "frequency_dictionary_en_82_765.txt"
ENGLISH_WORDS = 60_000
SIGHTING = 1e-5
"""The frequency that a word gains from each photograph that it is labelled in."""


def build_lexicon(images: Iterable[LabelledImage]) -> Lexicon:
    lines = (resources.files("symspellpy") / ENGLISH).read_text("utf-8-sig").splitlines()
    counts = {word: int(count) for word, count in map(str.split, lines[:ENGLISH_WORDS])}
    total = sum(counts.values())
    frequencies = Counter({word: count / total for word, count in counts.items()})
    for image in images:
        words = {spelling(word) for region in image.regions for word in region.text.split()}
        frequencies.update(dict.fromkeys(sorted(words), SIGHTING))
    return Lexicon(word for word, _ in frequencies.most_common() if word.isalpha())
