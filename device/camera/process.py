"""Runs a live camera in a child process, so that a hung driver cannot silence the voice.

The child captures all the time, and copies a frame into shared memory only when asked. Asking
and answering alternate strictly, so the memory needs no lock that a dead child could keep.
"""

import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from multiprocessing.shared_memory import SharedMemory
from typing import Protocol

import numpy as np

from signcrf.arrays import Image
from signcrf.errors import SigncrfError

from .frames import Frame

LARGEST_FRAME_BYTES = 4096 * 2304 * 3
OPENING_SECONDS = 20.0
"""The longest that a camera may take to open and give its first frame."""
STALLED_SECONDS = 3.0


class Driver(Protocol):
    """A camera as the child sees it. Any call may block, or raise SigncrfError."""

    def wait(self) -> None:
        """Let one frame arrive."""

    def fetch(self) -> tuple[Image, float]:
        """The frame that arrived last, and its horizontal field of view."""

    def close(self) -> None: ...


class CameraProcess:
    """A live camera. Its child is replaced whenever it stops answering."""

    def __init__(self, open_driver: Callable[[], Driver]) -> None:
        self._open_driver = open_driver
        self._memory = SharedMemory(create=True, size=LARGEST_FRAME_BYTES)
        self._asked = False
        self._deadline = OPENING_SECONDS
        self._start()
        try:
            self._await_first_frame()
        except BaseException:
            self.close()
            raise

    def newest(self, now: float) -> Frame | None:
        try:
            if self._asked and self._pipe.poll():
                return self._receive(now)
            if not self._asked:
                self._pipe.send(None)
                self._asked, self._deadline = True, now + STALLED_SECONDS
        except (SigncrfError, EOFError, OSError):
            self._asked, self._deadline = True, min(self._deadline, now + STALLED_SECONDS)
        if now > self._deadline:
            self._stop()
            self._start()
            self._deadline = now + OPENING_SECONDS
        return None

    def ended(self, now: float) -> bool:
        return False

    def close(self) -> None:
        self._pipe.close()
        self._child.join(1.0)
        self._stop()
        self._memory.close()
        self._memory.unlink()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._child = context.Process(
            target=_serve, args=(self._open_driver, theirs, self._memory.name), daemon=True
        )
        self._child.start()
        theirs.close()
        self._asked = True  # A new child sends its first frame unasked.

    def _stop(self) -> None:
        """Does not wait: a process stuck in the kernel may never die."""
        self._child.kill()
        self._pipe.close()

    def _await_first_frame(self) -> None:
        if not self._pipe.poll(OPENING_SECONDS):
            raise SigncrfError("the camera sends no frames; check its cable")
        try:
            self._receive(0.0)
        except EOFError:
            raise SigncrfError("the camera's driver crashed while opening it") from None

    def _receive(self, now: float) -> Frame:
        answer = self._pipe.recv()
        if isinstance(answer, SigncrfError):
            raise answer
        shape, fov, taken = answer
        self._asked = False
        image: Image = np.ndarray(shape, np.uint8, self._memory.buf).copy()
        return Frame(image, now - (time.monotonic() - taken), fov)


def _serve(open_driver: Callable[[], Driver], pipe: Connection, memory_name: str) -> None:
    """The child. It ends when the parent closes the pipe, and leaves Ctrl-C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError), closing(SharedMemory(memory_name)) as memory:
        try:
            with closing(open_driver()) as driver:
                _answer_requests(driver, pipe, memory)
        except SigncrfError as error:
            pipe.send(error)


def _answer_requests(driver: Driver, pipe: Connection, memory: SharedMemory) -> None:
    driver.wait()
    while True:
        taken = time.monotonic()
        image, fov = driver.fetch()
        if image.nbytes > LARGEST_FRAME_BYTES:
            raise SigncrfError(f"the camera's frames, {image.shape[1]} pixels wide, are too large")
        np.ndarray(image.shape, np.uint8, memory.buf)[:] = image
        pipe.send((image.shape, fov, taken))
        driver.wait()
        while not pipe.poll():
            driver.wait()
        pipe.recv()
