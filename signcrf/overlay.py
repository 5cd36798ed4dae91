"""Draws what was found onto a copy of the photograph."""

import io
import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from .arrays import Image
from .atomic import write_atomically
from .images import shrink
from .signs import Box, Sign

LONGEST_SIDE = 1920
SIGN_COLOUR, WORD_COLOUR = "yellow", "cyan"
SUFFIX = ".signs.jpg"
_LONGEST_STEM = 200


class OverlayFolder:
    """Saves overlays under names that replace neither an input nor one another."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        # Case is folded because memory sticks ignore it.
        self._taken = {
            name.casefold() for path in inputs for name in (path.name, os.path.realpath(path))
        }

    def save(self, source: Path, image: Image, signs: Sequence[Sign]) -> Path:
        stem = os.fsencode(source.stem)[:_LONGEST_STEM].decode(errors="ignore")
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        paths = (self._folder / f"{stem}{ending}{SUFFIX}" for ending in endings)
        path = next(filter(self._is_free, paths))
        self._taken.add(path.name.casefold())
        encoded = io.BytesIO()
        draw_signs(image, signs).save(encoded, "JPEG", quality=90)
        write_atomically(path, encoded.getvalue(), durable=False)
        return path

    def _is_free(self, path: Path) -> bool:
        return self._taken.isdisjoint((path.name.casefold(), os.path.realpath(path).casefold()))


def draw_signs(image: Image, signs: Sequence[Sign]) -> PIL.Image.Image:
    """Each sign's box under its text, or its score if unread, and a thin box round each word."""
    height, width = image.shape[:2]
    scale = min(LONGEST_SIDE / max(width, height), 1)
    small = shrink(image, max(round(width * scale), 1), max(round(height * scale), 1))
    picture = PIL.Image.fromarray(small[..., ::-1])
    draw = PIL.ImageDraw.Draw(picture)
    pen = max(round(max(picture.size) / 600), 1)
    font = PIL.ImageFont.load_default(8 + 5 * pen)

    def frame(box: Box, colour: str, thickness: int) -> None:
        # A dark edge keeps the line visible on a sign of its own colour.
        left, top, right, bottom = (v * scale for v in (box.x, box.y, box.right, box.bottom))
        for ink, reach in (("black", thickness + 1), (colour, thickness)):
            corners = left - reach, top - reach, right + reach - 1, bottom + reach - 1
            draw.rectangle(corners, outline=ink, width=thickness)

    for sign in signs:
        for word in sign.words:
            frame(word.box, WORD_COLOUR, 1)
        frame(sign.box, SIGN_COLOUR, pen)
    for sign in signs:
        caption = " ".join(sign.text.split()) or f"{sign.score:.0%}"
        *_, caption_width, caption_height = (side + pen for side in font.getbbox(caption))
        x = max(min(sign.box.x * scale - pen, picture.width - caption_width - pen), 0)
        y = max(sign.box.y * scale - caption_height - pen, 0)
        draw.rectangle((x, y, x + caption_width + pen, y + caption_height), fill="black")
        draw.text((x + pen, y), caption, SIGN_COLOUR, font)
    return picture
