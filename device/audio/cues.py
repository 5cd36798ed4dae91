"""Short sounds, told apart by their rhythm and direction of pitch."""

import numpy as np

from signcrf.arrays import Array

from ..guidance.utterances import Cue
from .mixing import silence, tone

NOTES: dict[Cue, tuple[float, float, tuple[int, ...]]] = {
    # level, seconds a note, pitches
    Cue.START: (0.3, 0.09, (523, 659, 784)),
    Cue.STOP: (0.3, 0.09, (784, 659, 523)),
    Cue.FOUND: (0.4, 0.07, (988, 1480)),
    Cue.WARNING: (0.4, 0.04, (1175, 1175, 1175)),
    Cue.FAULT: (0.45, 0.13, (415, 294)),
    Cue.UNREAD: (0.08, 0.05, (700,)),
    Cue.HELD: (0.2, 0.03, (1320,)),
    Cue.WORKING: (0.2, 0.05, (587, 740)),
    Cue.TICK: (0.06, 0.02, (1800,)),
    Cue.MUTED_TICK: (0.06, 0.02, (900, 900)),
}


def sound_of(cue: Cue) -> Array:
    level, seconds, pitches = NOTES[cue]
    return np.concatenate(
        [part for pitch in pitches for part in (tone(pitch, seconds, level), silence(0.025))]
    )


def lead_in(seconds: float) -> Array:
    """A faint hum. Pure silence would not wake a wireless headset."""
    return tone(120, seconds, 0.004)
