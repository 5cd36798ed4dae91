"""A language's phrases and word lists, from its file in `languages`."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise, product

from ..vision.spelling import has_digits, key
from . import languages

LONGEST_TERM = 4


class Terms:
    """Words and short phrases, matched however their spaces fell: WAYOUT is WAY OUT."""

    def __init__(self, terms: Iterable[str]) -> None:
        joined = {"".join(key(word) for word in term.split()) for term in terms} - {""}
        plurals = {f"{term}s" for term in joined if len(term) > 2 and not has_digits(term)}
        self.keys = frozenset(joined | plurals)

    def __contains__(self, spelled: str) -> bool:
        return spelled in self.keys

    def spans(self, keys: Sequence[str]) -> Iterator[range]:
        """Where the terms occur, the longest at each place."""
        start = 0
        while start < len(keys):
            stops = range(min(start + LONGEST_TERM, len(keys)), start, -1)
            stop = next((stop for stop in stops if self._joins(keys[start:stop])), None)
            if stop:
                yield range(start, stop)
            start = stop or start + 1

    def _joins(self, keys: Sequence[str]) -> bool:
        if "".join(keys) not in self.keys or not all(keys):
            return False
        return not any(has_digits(a) and has_digits(b) for a, b in pairwise(keys))


@dataclass(frozen=True, eq=False)
class Language:
    voice: str
    phrases: dict[str, str]
    tours: dict[str, list[str]]
    synonyms: dict[str, list[str]]
    words: dict[str, Terms]
    spoken: dict[str, dict[str, str]]
    compounds: dict[str, list[str]]

    @classmethod
    def load(cls, code: str = "en") -> "Language":
        table = tomllib.loads((files(languages) / f"{code}.toml").read_text("utf-8"))
        lists, synonyms = table["words"], table["synonyms"]
        lists["wayfinding"] += [term for name, same in synonyms.items() for term in (name, *same)]
        lists["before"] = lists["negating_before"] + lists["limiting_before"]
        lists["after"] = lists["negating_after"] + lists["limiting_after"]
        lists["qualifiers"] = lists["before"] + lists["after"]
        lists["minor"] = lists["qualifiers"] + lists["bridges"] + lists["slight"]
        words = {name: Terms(terms) for name, terms in lists.items()}
        phrases, tours, spoken = table["phrases"], table["tours"], table["spoken"]
        return cls(table["voice"], phrases, tours, synonyms, words, spoken, _compounds(lists))

    def respaced(self, word: str) -> list[str]:
        """The words of a known phrase whose spaces the reader lost: NOEXIT is NO EXIT."""
        return self.compounds.get(word.lower(), [word])

    def say(self, phrase: str, /, **values: object) -> str:
        return self.phrases[phrase].format(**values)


def _compounds(lists: dict[str, list[str]]) -> dict[str, list[str]]:
    phrases = [
        *lists["warnings"],
        *lists["wayfinding"],
        *map(" ".join, product(lists["before"], lists["reversible"])),
        *map(" ".join, product(lists["reversible"], lists["after"])),
    ]
    return {phrase.replace(" ", ""): phrase.split() for phrase in phrases if " " in phrase}


def language_codes() -> list[str]:
    names = (file.name for file in files(languages).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))
