from dataclasses import replace

import numpy as np
import pytest

from device.vision.widening import STRETCH, read_widened
from signcrf.signs import Box
from tests.device.fakes.stage import word_at


@pytest.mark.parametrize("box", [Box(100, 50, 30, 20), Box(3, 2, 30, 20)])
def test_the_reader_sees_a_wider_word_and_its_outline_comes_back_in_place(box):
    image = np.zeros((100, 200, 3), np.uint8)
    image[box.y : box.bottom, box.x : box.right] = 255

    def read(picture, word):
        seen = word.box
        inside = picture[seen.y : seen.bottom, seen.x : seen.right]
        assert seen.width == STRETCH * box.width
        assert inside.mean() > 250
        return [replace(word, text="Rooms")]

    [word] = read_widened(read, image, word_at(box))
    assert word.text == "Rooms"
    assert word.box == pytest.approx(box, abs=1)
