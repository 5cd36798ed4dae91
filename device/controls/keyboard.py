"""The same controls from a terminal, one key at a time."""

import os
import re
import select
import termios
import tty
from contextlib import suppress

from .actions import Action, Press

KEYS: dict[str, Press] = {
    " ": Action.MUTE,
    "\n": Action.REPEAT,
    "r": Action.READ_ALL,
    "x": Action.END_SEARCH,
    "m": Action.MENU,
    "s": Action.STATUS,
    "q": Action.SHUT_DOWN,
    "t": Action.TOUR,
    "\x7f": Action.UNDO,
    "\b": Action.UNDO,
    "+": Action.LOUDER,
    "=": Action.LOUDER,
    "-": Action.QUIETER,
    ".": Action.FASTER,
    ",": Action.SLOWER,
} | {digit: digit for digit in "0123456789"}
SPECIAL_KEY = re.compile(r"\x1b[\[O][0-9;]*.")
"""Arrows and function keys arrive as sequences that hold letters and digits."""


def in_background(terminal: int) -> bool:
    """A background job that touches its terminal is stopped by the kernel."""
    with suppress(OSError):
        return os.tcgetpgrp(terminal) not in (0, os.getpgrp())
    return False


class Keyboard:
    def __init__(self, terminal: int) -> None:
        self._terminal = terminal
        self._usual_mode = termios.tcgetattr(terminal)
        tty.setcbreak(terminal)

    def poll(self) -> list[Press]:
        if not select.select([self._terminal], [], [], 0)[0]:
            return []
        typed = SPECIAL_KEY.sub("", os.read(self._terminal, 256).decode(errors="ignore"))
        return [KEYS[key] for key in typed.lower().replace("\r", "\n") if key in KEYS]

    def close(self) -> None:
        termios.tcsetattr(self._terminal, termios.TCSANOW, self._usual_mode)
