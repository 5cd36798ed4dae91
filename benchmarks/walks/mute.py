"""How long sound goes on after the Quiet button, on a private PulseAudio null sink.

The press goes through gpiozero's mock pins into the live loop, on the demo's street.
"""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from gpiozero.pins.mock import MockFactory

from device.app import App
from device.audio.sinks import Aplay
from device.audio.speaker import Speaker
from device.audio.voices import Espeak
from device.controls.buttons import MENU_PIN, QUIET_PIN, Buttons
from device.guidance.answers import Identity
from device.guidance.guide import Guide
from device.settings import Settings
from device.simulation.corridor import RenderedCamera, Route
from device.simulation.street import STREET
from device.simulation.walker import Walker
from device.vision.lookout import Lookout
from device.vision.reading import SignReader
from device.worlds import LiveWorld
from signcrf.arrays import Array

from .harness import ENGLISH, Figure

CHUNK_BYTES = 4 * 110
"""Five milliseconds."""
AUDIBLE = 30


class NullSink:
    """A PulseAudio server of our own, which can be stopped and started like a headset."""

    def __init__(self, folder: Path) -> None:
        self._socket = folder / "socket"
        names = "HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"
        self.environment = dict.fromkeys(names, str(folder)) | {
            "PULSE_SERVER": f"unix:{self._socket}",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        self.heard_at = 0.0
        """When sound last came out."""
        self._processes: list[subprocess.Popen[bytes]] = []

    def start(self) -> None:
        self._spawn(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
            "--load=module-null-sink rate=22050 norewinds=1",
            f"--load=module-native-protocol-unix auth-anonymous=1 socket={self._socket}",
        )
        deadline = time.monotonic() + 20
        while not self._socket.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        recorder = self._spawn("parec", "--device=null.monitor", "--rate=22050", "--latency-msec=5")
        threading.Thread(target=self._listen, args=(recorder,), daemon=True).start()

    def stop(self) -> None:
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()
        self._socket.unlink(missing_ok=True)

    def _spawn(self, *command: str) -> subprocess.Popen[bytes]:
        output = subprocess.PIPE if command[0] == "parec" else subprocess.DEVNULL
        process = subprocess.Popen(
            command, env=os.environ | self.environment, stdout=output, stderr=subprocess.DEVNULL
        )
        self._processes.append(process)
        return process

    def _listen(self, recorder: subprocess.Popen[bytes]) -> None:
        with recorder.stdout as stream:  # type: ignore[union-attr]
            while len(chunk := stream.read(CHUNK_BYTES)) == CHUNK_BYTES:
                if np.frombuffer(chunk, "<i2").max() > AUDIBLE:
                    self.heard_at = time.monotonic()


@contextmanager
def null_sink() -> Iterator[NullSink]:
    """While it lasts, ALSA's `pulse` device leads to it."""
    with tempfile.TemporaryDirectory() as folder:
        sink = NullSink(Path(folder))
        with patch.dict(os.environ, sink.environment):
            try:
                sink.start()
                yield sink
            finally:
                sink.stop()


class _Drone(Espeak):
    """A voice with no gaps, so that a pause between words cannot pass for the mute."""

    def speak(self, text: str, rate: int) -> Array:
        speech = np.resize(super().speak(text, rate), 5 * 22050)
        return speech + 0.05 * np.sin(np.arange(len(speech), dtype=np.float32) / 8)


def latencies(detector: SignReader, trials: int) -> list[float]:
    pins, walker = MockFactory(), Walker(speed=0.3)
    camera = RenderedCamera(Route(STREET.boards, 100.0, STREET.wall), walker)
    with null_sink() as heard, closing(Buttons(pins, bounce=None)) as buttons:
        sink = Aplay("pulse")
        with closing(LiveWorld(camera, sink, [buttons])) as world:
            guide = Guide(Settings(), ENGLISH, Identity())
            app = App(world, Lookout(detector), guide, Speaker(_Drone(ENGLISH.voice), sink))
            loop = threading.Thread(target=app.run)
            loop.start()
            try:
                return [_trial(pins, heard, 0.7 + 0.013 * trial) for trial in range(trials)]
            finally:
                walker.speed = np.inf
                loop.join()


def _trial(pins: MockFactory, heard: NullSink, speaking_seconds: float) -> float:
    _press(pins, MENU_PIN)
    time.sleep(speaking_seconds)
    pressed = time.monotonic()
    if pressed - heard.heard_at > 0.1:
        return np.inf  # Nothing was playing, which must not count as a quick mute.
    _press(pins, QUIET_PIN)
    time.sleep(0.6)
    return heard.heard_at - pressed


def _press(pins: MockFactory, number: int) -> None:
    pins.pin(number).drive_low()
    pins.pin(number).drive_high()


def measure(detector: SignReader, trials: int = 20) -> list[Figure]:
    delays = 1000 * np.array(latencies(detector, trials))
    measured = f"median {np.median(delays):.0f} ms, worst {delays.max():.0f} ms of {trials}"
    return [Figure("button to silence", measured, "150 ms at most", bool(delays.max() <= 150))]
