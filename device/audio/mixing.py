"""From mono samples to what the two ears hear."""

import math

import numpy as np

from signcrf.arrays import Array

SAMPLE_RATE = 22_050
QUIET = 0.004
DECIBELS_PER_STEP = 3.0
LOUDEST = 10


def silence(seconds: float) -> Array:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def tone(hertz: float, seconds: float, level: float) -> Array:
    """A note that fades in and out, so that it does not click."""
    times = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    fade = np.minimum(np.minimum(times, seconds - times) / 0.008, 1)
    return (level * fade * np.sin(2 * np.pi * hertz * times)).astype(np.float32)


def trimmed(speech: Array) -> Array:
    """Without the silence that voices put before and after."""
    loud = np.flatnonzero(np.abs(speech) > QUIET)
    return speech[loud[0] : loud[-1] + 1] if len(loud) else speech[:0]


def stereo(samples: Array, pan: float, volume: int) -> Array:
    """(samples, 2) int16. `pan` runs from -1, left, to 1, and keeps the loudness constant."""
    angle = (pan + 1) * math.pi / 4
    gain = 32767 * 10 ** ((volume - LOUDEST) * DECIBELS_PER_STEP / 20)
    ears = np.array([math.cos(angle), math.sin(angle)], np.float32) * gain
    return (np.clip(samples, -1, 1)[:, None] * ears).astype("<i2")
