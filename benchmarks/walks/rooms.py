"""Room numbers, each walked past once, through the real loop."""

import math
from collections.abc import Iterator

import numpy as np

from device.app import Observer
from device.audio.speaker import Speech
from device.simulation.boards import BLACK, BLUE, GREEN, RED, WHITE, YELLOW, Board
from device.simulation.corridor import RenderedCamera, Route
from device.vision.reading import SignReader

from .harness import Figure, sign_words, walk

START_METRES, END_METRES = 3.0, 1.0
COLOURS = (
    (WHITE, BLACK),
    (BLACK, WHITE),
    (BLUE, WHITE),
    (YELLOW, BLACK),
    (GREEN, WHITE),
    (WHITE, RED),
)


def plates(count: int, seed: int) -> Iterator[Board]:
    """Two to four digits, one in seven with a letter, 5 to 8 cm high, at any angle to the path."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        digits = random.choice([2, 3, 3, 3, 4])
        number = random.integers(10 ** (digits - 1), 10**digits)
        letter = random.choice(list("ABCDE")) if random.random() < 1 / 7 else ""
        paper, ink = COLOURS[random.integers(len(COLOURS))]
        yield Board(
            f"{number}{letter}",
            x=random.choice([-1, 1]) * random.uniform(0.7, 1.0),
            z=START_METRES,
            letters=random.uniform(0.05, 0.08),
            up=random.uniform(-0.1, 0.3),
            turn=random.uniform(0, 90),
            paper=paper,
            ink=ink,
            weight=int(random.integers(4)),
        )


class _Ear(Observer):
    """Ends the walk as soon as the plate has been spoken."""

    def __init__(self, camera: RenderedCamera) -> None:
        self._walker = camera.walker

    def began(self, speech: Speech) -> None:
        if speech.utterance.text:
            self._walker.speed = math.inf


def heard(plate: Board, detector: SignReader) -> str:
    camera = RenderedCamera(Route((plate,), START_METRES - END_METRES, abs(plate.x) + 0.2))
    result = walk(camera, detector, frame_cost=0.25, observers=[_Ear(camera)])
    return sign_words(result.speeches[0]) if result.speeches else ""


def measure(detector: SignReader, count: int, seed: int) -> list[Figure]:
    pairs = [(plate.text, heard(plate, detector)) for plate in plates(count, seed)]
    spoken = sum(bool(said) for _, said in pairs) / count
    wrong = [f"{text} as {said}" for text, said in pairs if said and said != text]
    listed = f" ({', '.join(wrong[:12])})" if wrong else ""
    return [
        Figure("room numbers spoken", f"{spoken:.1%} of {count}", "90% or more", spoken >= 0.9),
        Figure(
            "spoken wrong",
            f"{len(wrong) / count:.1%}{listed}",
            "1% at most",
            len(wrong) <= count / 100,
        ),
    ]
