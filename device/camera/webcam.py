"""A webcam, through OpenCV."""

import cv2

from signcrf.arrays import Image
from signcrf.errors import SigncrfError

WANTED_SIZE = 1920, 1080


class Webcam:
    def __init__(self, number: int, fov: float) -> None:
        self._capture = cv2.VideoCapture(number)
        if not self._capture.isOpened():
            raise SigncrfError(f"webcam {number} is missing, or another program is using it")
        # Most webcams reach their full size at a usable rate only when they compress.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        self._number, self._fov = number, fov

    def wait(self) -> None:
        if not self._capture.grab():
            raise SigncrfError(f"webcam {self._number} sends no frames")

    def fetch(self) -> tuple[Image, float]:
        decoded, image = self._capture.retrieve()
        if not decoded:
            raise SigncrfError(f"webcam {self._number} sent a damaged frame")
        return image, self._fov

    def close(self) -> None:
        self._capture.release()
