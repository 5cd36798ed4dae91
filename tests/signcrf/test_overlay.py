from pathlib import Path

import numpy as np

from signcrf.overlay import OverlayFolder, draw_signs
from signcrf.signs import Box, Sign, Word

BLUE = np.full((300, 400, 3), (255, 0, 0), np.uint8)


def test_boxes_surround_the_sign_and_leave_it_visible():
    word = Word(Box(120, 110, 30, 20), np.empty(0), text="Café\n出口", score=1, sure=True)
    picture = draw_signs(BLUE, [Sign(Box(100, 100, 80, 50), 0.9, ((word,),))])
    assert picture.getpixel((99, 140)) == (255, 255, 0)
    assert picture.getpixel((119, 120)) == (0, 255, 255)
    assert picture.getpixel((100, 140)) == picture.getpixel((130, 120)) == (0, 0, 255)
    assert (np.asarray(picture)[80:97, 100:130] == 0).all(axis=-1).any()


def test_large_and_tiny_photographs_are_drawn():
    for shape, size in [((1, 1), (1, 1)), ((1, 4000), (1920, 1)), ((3840, 200), (100, 1920))]:
        sign = Sign(Box(0, 0, *shape[::-1]), 0.5)
        assert draw_signs(np.zeros((*shape, 3), np.uint8), [sign]).size == size


def test_overlays_replace_neither_inputs_nor_each_other(tmp_path):
    kept = [tmp_path / "a.signs.jpg", tmp_path / "b.signs.jpg"]
    for path in kept:
        path.write_bytes(b"precious")
    (tmp_path / "link.jpg").symlink_to(kept[1])
    sources = [Path("x/a.jpg"), Path("y/A.png"), Path("b.jpg"), Path("é" * 125 + ".jpg")]
    folder = OverlayFolder(tmp_path, [*sources, kept[0], tmp_path / "link.jpg"])
    names = [folder.save(source, BLUE, []).name for source in sources]
    assert names == ["a-2.signs.jpg", "A-3.signs.jpg", "b-2.signs.jpg", "é" * 100 + ".signs.jpg"]
    assert [path.read_bytes() for path in kept] == [b"precious"] * 2
