import pytest

from signcrf.signs import Box, Line, Sign, Word, bearing


def test_an_unsure_word_breaks_its_line_and_is_not_reported():
    words = [("Gates", 0.9), ("1", 0.8), ("tu", 0.2), ("9", 0.95)]
    row = tuple(
        Word(Box(20 * i, 0, 15, 10), None, 1, text, score, score > 0.5)
        for i, (text, score) in enumerate(words)
    )
    sign = Sign(Box(0, 0, 75, 10), 1, (row,))
    assert sign.lines == [
        Line(Box(0, 0, 35, 10), "Gates 1", 0.8),
        Line(Box(60, 0, 15, 10), "9", 0.95),
    ]
    assert sign.text == "Gates 1 9"


def test_bearings_follow_the_lens():
    assert [bearing(x, 1280) for x in (0, 640, 832, 1280)] == pytest.approx(
        [-33, 0, 11.03, 33], abs=0.01
    )


def test_overlap_is_the_shared_area():
    assert Box(0, 0, 10, 10).overlap(Box(6, 7, 10, 10)) == 12
    assert Box(0, 0, 10, 10).overlap(Box(20, 20, 5, 5)) == 0
