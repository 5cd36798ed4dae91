"""Where sound goes: a sound device, or a WAV file of what would have been heard."""

import subprocess
import threading
import wave
from pathlib import Path
from typing import Protocol

import numpy as np

from signcrf.arrays import Array

from .mixing import SAMPLE_RATE

BUFFER_MICROSECONDS = 80_000
"""Short, since a sound server may play out what it holds after a mute."""
GRACE_SECONDS = 3.0


class Sink(Protocol):
    def play(self, sound: Array, now: float) -> None:
        """Start (samples, 2) int16, without waiting for it."""

    def stop(self, now: float) -> None: ...

    def failure(self) -> str | None:
        """Why the last sound was not heard. Each failure is given once."""

    def close(self, now: float) -> None:
        """Let the last sound finish."""


class Aplay:
    """One aplay for each sound, so the device is opened afresh and a replugged headset works."""

    def __init__(self, device: str) -> None:
        self._command = [
            *("aplay", "--quiet", "--file-type=raw", "--format=S16_LE", "--channels=2"),
            *(f"--rate={SAMPLE_RATE}", f"--buffer-time={BUFFER_MICROSECONDS}"),
            f"--device={device}",
        ]
        self._playback: _Playback | None = None

    def play(self, sound: Array, now: float) -> None:
        self._playback = _Playback(self._command, sound, self._playback)
        self._playback.start()

    def stop(self, now: float) -> None:
        if self._playback:
            self._playback.cancel()

    def failure(self) -> str | None:
        if self._playback is None or self._playback.is_alive():
            return None
        playback, self._playback = self._playback, None
        return playback.failure

    def close(self, now: float) -> None:
        if self._playback:
            self._playback.join()

    def works(self) -> bool:
        """Whether a moment of silence can be played."""
        self.play(np.zeros((SAMPLE_RATE // 20, 2), "<i2"), 0.0)
        self.close(0.0)
        return self.failure() is None


class _Playback(threading.Thread):
    """Feeds one aplay, after the one before has let go of the device."""

    def __init__(self, command: list[str], sound: Array, previous: "_Playback | None") -> None:
        super().__init__(daemon=True)
        self.failure: str | None = None
        self._command, self._sound, self._previous = command, sound, previous
        self._lock = threading.Lock()
        self._cancelled = False
        self._process: subprocess.Popen[bytes] | None = None

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            if self._process:
                self._process.kill()
        if previous := self._previous:
            previous.cancel()

    def run(self) -> None:
        if self._previous:
            self._previous.join()
            self._previous = None
        try:
            failure = self._feed()
        except OSError as error:
            failure = f"aplay: {error.strerror}"
        self.failure = None if self._cancelled else failure

    def _feed(self) -> str | None:
        with self._lock:
            if self._cancelled:
                return None
            self._process = process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0
            )
        deadline = len(self._sound) / SAMPLE_RATE + GRACE_SECONDS
        with process:
            try:
                _, errors = process.communicate(self._sound.tobytes(), deadline)
            except subprocess.TimeoutExpired:
                process.kill()
                return "aplay: the sound device stopped taking sound"
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        return (cause or "aplay failed") if process.returncode else None


class Nowhere:
    """For when only the words matter."""

    def play(self, sound: Array, now: float) -> None: ...

    def stop(self, now: float) -> None: ...

    def failure(self) -> None: ...

    def close(self, now: float) -> None: ...


class WavFile:
    """Written as it goes, so that a long run takes no more memory than a short one."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._writer = wave.Wave_write(self._file)
        self._writer.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
        self._playing: Array = np.zeros((0, 2), "<i2")

    def play(self, sound: Array, now: float) -> None:
        self.stop(now)
        self._playing = sound

    def stop(self, now: float) -> None:
        self._writer.writeframes(self._playing[: self._missing(now)].tobytes())
        self._playing = self._playing[:0]
        while missing := self._missing(now):
            self._writer.writeframes(bytes(4 * min(missing, SAMPLE_RATE)))

    def failure(self) -> str | None:
        return None

    def close(self, now: float) -> None:
        self.stop(max(now, (self._writer.tell() + len(self._playing)) / SAMPLE_RATE))
        self._writer.close()
        self._file.close()

    def _missing(self, now: float) -> int:
        return max(round(now * SAMPLE_RATE) - self._writer.tell(), 0)
