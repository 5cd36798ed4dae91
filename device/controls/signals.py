"""Ctrl-C and a service manager's stop, as the same audible shut-down that a button gives."""

import signal
from types import FrameType

from .actions import Action, Press

STOPPING = signal.SIGINT, signal.SIGTERM


class Signals:
    def __init__(self) -> None:
        self._received = False
        self._usual = {number: signal.signal(number, self._receive) for number in STOPPING}

    def poll(self) -> list[Press]:
        if not self._received:
            return []
        self._received = False
        return [Action.SHUT_DOWN]

    def close(self) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)

    def _receive(self, number: int, frame: FrameType | None) -> None:
        self._received = True
        self.close()  # A second signal stops the program at once.
