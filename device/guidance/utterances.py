"""What guidance hands to the speaker."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from signcrf.signs import Box


class Kind(StrEnum):
    SIGN = "sign"
    FOUND = "found"
    STATUS = "status"
    FAULT = "fault"


class Cue(Enum):
    START = auto()
    STOP = auto()
    FOUND = auto()
    WARNING = auto()
    FAULT = auto()
    UNREAD = auto()
    HELD = auto()
    WORKING = auto()
    TICK = auto()
    MUTED_TICK = auto()


@dataclass(frozen=True)
class Utterance:
    """`text` keeps a sign's spelling and `spoken` is for the voice. A bare cue has neither.

    `box` is the sign's, in the frame where it was last seen.
    """

    kind: Kind
    text: str = ""
    spoken: str = ""
    cue: Cue | None = None
    bearing: float | None = None
    pan: float = 0.0
    box: Box | None = None
