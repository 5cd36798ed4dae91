import re
from pathlib import Path
from string import Formatter

import pytest

import device
from device.guidance.faults import Fault
from device.guidance.language import Language, language_codes
from device.guidance.pronunciation import LONGEST_SPEECH
from tests.device.fakes.sightings import ENGLISH


def blanks(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


@pytest.mark.parametrize("code", language_codes())
def test_each_language_has_every_phrase_and_all_fit_the_voice(code):
    language = Language.load(code)
    assert {k: blanks(v) for k, v in language.phrases.items()} == {
        k: blanks(v) for k, v in ENGLISH.phrases.items()
    }
    lines = [
        *language.phrases.values(),
        *(line for tour in language.tours.values() for line in tour),
    ]
    assert max(map(len, lines)) <= LONGEST_SPEECH


def test_every_phrase_that_the_code_names_exists():
    source = "".join(path.read_text() for path in Path(device.__file__).parent.rglob("*.py"))
    named = re.findall(r'(?:say|phrase|about_target|Problem|_failing_aloud)\(\s*"(\w+)"', source)
    faults = [f"{fault}{ending}" for fault in Fault for ending in ("", "_cleared")]
    assert len(named) > 30
    assert {*named, *faults} <= ENGLISH.phrases.keys()


def test_no_phrase_promises_safety_or_absence_or_gives_orders_to_walk():
    text = " ".join(ENGLISH.phrases.values()).lower()
    assert not re.search(r"\b(safe|walk|go|towards|metres|there is none)\b", text)
