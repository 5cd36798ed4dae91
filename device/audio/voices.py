"""Voices turn text into samples. None of them plays anything."""

import io
import json
import shutil
import subprocess
import sys
import tempfile
import wave
from pathlib import Path
from typing import Protocol

import numpy as np

from signcrf.arrays import Array
from signcrf.errors import SigncrfError

from .mixing import SAMPLE_RATE

SYNTHESIS_SECONDS = 20.0
PIPER_WORDS_PER_MINUTE = 160


class Voice(Protocol):
    def speak(self, text: str, rate: int) -> Array:
        """Mono float32 samples at SAMPLE_RATE. `rate` is in words a minute."""


def open_voice(name: str, language: str) -> Voice:
    """`name` is auto, espeak-ng, pyttsx3, or the path of a Piper voice."""
    kind = name.lower()
    if kind == "auto":
        kind = "espeak-ng" if shutil.which("espeak-ng") else "pyttsx3"
    if kind in ("espeak-ng", "espeak"):
        return Espeak(language)
    if kind == "pyttsx3":
        return Pyttsx3()
    if kind.endswith(".onnx"):
        return Piper(Path(name).expanduser())
    raise SigncrfError(f"no voice called {name}: use espeak-ng, pyttsx3 or a Piper .onnx file")


class Espeak:
    def __init__(self, language: str) -> None:
        self._language = language

    def speak(self, text: str, rate: int) -> Array:
        # The text goes on standard input, where it cannot be taken for an option.
        options = ["--stdin", "--stdout", "-b", "1", "-v", self._language, "-s", str(rate)]
        return _decode(_run("espeak-ng", ["espeak-ng", *options], text), "espeak-ng")


class Pyttsx3:
    """The system's voices. Each phrase gets a fresh process, since a reused engine can hang."""

    def speak(self, text: str, rate: int) -> Array:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "phrase.wav"
            script = Path(__file__).with_name("pyttsx3_child.py")
            _run("pyttsx3", [sys.executable, "-P", str(script), str(file), str(rate)], text)
            return _decode(file.read_bytes() if file.exists() else b"", "pyttsx3")


class Piper:
    def __init__(self, path: Path) -> None:
        from signcrf.runtime import onnxruntime  # Before Piper, to turn telemetry off.

        try:
            import piper
        except ImportError:
            raise SigncrfError("Piper is not installed: install signcrf's piper extra") from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        try:
            config = piper.PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
            session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise SigncrfError(f"{path}: not a Piper voice with its .json file ({error})") from None
        self._voice = piper.PiperVoice(session=session, config=config)
        self._settings = piper.SynthesisConfig

    def speak(self, text: str, rate: int) -> Array:
        # Without noise a phrase always sounds the same, and so a replay does too.
        settings = self._settings(
            length_scale=PIPER_WORDS_PER_MINUTE / rate, noise_scale=0.0, noise_w_scale=0.0
        )
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text, settings)]
        if not chunks:
            raise SigncrfError("Piper made no sound")
        return _resampled(np.concatenate(chunks), self._voice.config.sample_rate)


def _run(name: str, command: list[str], text: str) -> bytes:
    try:
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=SYNTHESIS_SECONDS
        )
    except FileNotFoundError:
        raise SigncrfError(f"{name} is not installed") from None
    except subprocess.TimeoutExpired:
        raise SigncrfError(f"{name} did not answer") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SigncrfError(f"{name} failed: {cause}")
    return done.stdout


def _decode(wav: bytes, name: str) -> Array:
    try:
        with wave.open(io.BytesIO(wav)) as reader:
            # A streamed header holds no true length, so ask for more than there can be.
            samples = np.frombuffer(reader.readframes(len(wav)), "<i2")[:: reader.getnchannels()]
            rate = reader.getframerate()
    except (EOFError, wave.Error):
        raise SigncrfError(f"{name} made no sound") from None
    return _resampled(samples / 32768, rate)


def _resampled(samples: Array, rate: int) -> Array:
    if rate != SAMPLE_RATE and len(samples):
        positions = np.arange(0, len(samples), rate / SAMPLE_RATE)
        samples = np.interp(positions, np.arange(len(samples)), samples)
    return samples.astype(np.float32)
