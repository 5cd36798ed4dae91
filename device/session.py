"""Puts one run together from its options, and takes it apart again."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

from signcrf.console import report
from signcrf.detector import Detector
from signcrf.errors import SigncrfError

from .app import App, Observer
from .audio.sinks import Aplay, Nowhere, Sink, WavFile
from .audio.speaker import Speaker
from .audio.voices import Voice, open_voice
from .camera.clips import Photographs
from .camera.frames import Camera
from .controls.actions import Controls
from .controls.buttons import Buttons
from .controls.keyboard import Keyboard, in_background
from .controls.signals import Signals
from .guidance.answers import Identity
from .guidance.guide import Guide
from .guidance.language import Language
from .guidance.phrasing import Phrasing
from .options import Options
from .overlay import Overlay
from .recording import Opening, Recorder, Replay, is_recording
from .sensors import BoardSensors
from .settings import Settings
from .settingsfile import Problem, SettingsFile
from .sources import PI, is_live, open_camera
from .transcript import EventWriter, Printer
from .vision.lookout import Lookout
from .worlds import ClipWorld, LiveWorld, World


class _Closes(Protocol):
    def close(self) -> None: ...


Closeable = TypeVar("Closeable", bound=_Closes)


class Session:
    """`camera`, if given, stands in for `options.source`, and is treated as a clip."""

    def __init__(self, options: Options, camera: Camera | None = None) -> None:
        self._options, self._camera = options, camera
        self._live = camera is None and is_live(options.source)
        self._file = SettingsFile.usual()
        self._stack = ExitStack()
        self._replay: Replay | None = None
        self._problems: list[str] = []

    def run(self) -> bool:
        """Whether every input could be read."""
        with self._stack:
            self._load_settings()
            self._voice = self._open_voice()
            with self._failing_aloud("no_camera"):
                source = self._replay or self._open_camera()
            with self._failing_aloud("no_model"):
                detector = self._load_detector()
            with self._failing_aloud("crashed"):
                self._assemble(detector, source).run()
        return not (isinstance(source, Photographs) and source.unreadable)

    def _assemble(self, detector: Detector, source: Camera | Replay) -> App:
        sink = self._open_sink()
        world: World
        if isinstance(source, Replay):
            world, opening = source, source.opening
        else:
            controls = self._open_controls()
            world, opening = (
                self._open_world(source, sink, controls),
                self._opening(detector, controls),
            )
        if folder := self._options.record:
            world = self._closing(Recorder(world, folder, opening))
        guide = Guide(opening.settings, self._language, opening.identity)
        if opening.greets:
            guide.greet()
        for problem in opening.problems:
            guide.notify(problem)
        speaker = Speaker(self._voice, sink)
        return App(world, Lookout(detector), guide, speaker, self._open_observers(guide))

    def _load_settings(self) -> None:
        options = self._options
        problems: list[Problem] = []
        if self._camera is None and is_recording(Path(options.source)):
            if options.audio_out is None:
                raise SigncrfError(f"{options.source}: a recording replays into --audio-out FILE")
            self._replay = Replay(Path(options.source))
            settings = self._replay.opening.settings
        else:
            settings, problems = self._file.load()
        self._language = Language.load(settings.language)
        for problem in problems:
            self._warn(problem.worded(self._language), f"{self._file.path}: ")
        # Only a live run announces a remembered search, so only a live run resumes it.
        remembered = settings.find if self._live or self._replay else ""
        find = remembered if options.find is None else options.find.strip()
        self._settings = replace(settings, find=find, voice=options.voice or settings.voice)

    def _open_voice(self) -> Voice:
        """A bad voice in the settings must not leave the wearer in silence."""
        try:
            return self._tried_voice(self._settings.voice)
        except SigncrfError as error:
            if self._options.voice or self._settings.voice == Settings.voice:
                raise
            self._warn(self._language.say("no_voice"), f"{error}. ")
            return self._tried_voice(Settings.voice)

    def _tried_voice(self, name: str) -> Voice:
        voice = open_voice(name, self._language.voice)
        voice.speak(self._language.say("ready"), self._settings.rate)
        return voice

    def _load_detector(self) -> Detector:
        options = self._options
        detector = Detector.load(options.model, threads=options.threads, reader=options.reader)
        if self._settings.find and not detector.reads:
            if options.find:
                raise SigncrfError(f"--find needs a model that reads, and {options.model} does not")
            self._warn(self._language.say("cannot_read"))
            self._settings = replace(self._settings, find="")
        return detector

    def _open_camera(self) -> Camera:
        return self._closing(self._camera or open_camera(self._options.source, self._options.fov))

    def _open_sink(self) -> Sink:
        """A live run waits for a headset that is not there yet. A clip would be over by then."""
        if path := self._options.audio_out:
            return WavFile(path)
        player = Aplay(self._settings.sound_device)
        if self._live or player.works():
            return player
        report(SigncrfError("no sound device, so only printing; --audio-out FILE.wav saves it"))
        return Nowhere()

    def _open_controls(self) -> list[Controls]:
        if not self._in_real_time:
            return []
        controls: list[Controls] = [self._closing(Signals())]
        if sys.stdin and sys.stdin.isatty() and not in_background(sys.stdin.fileno()):
            controls.append(self._closing(Keyboard(sys.stdin.fileno())))
        if self._on_pi:
            try:
                controls.append(self._closing(Buttons()))
            except SigncrfError as error:
                self._warn(self._language.say("no_buttons"), f"{error}. ")
        return controls

    def _opening(self, detector: Detector, controls: list[Controls]) -> Opening:
        if self._options.record and self._live:
            self._problems.append(self._language.say("recording"))
        kinds = {type(control) for control in controls}
        toured = "buttons" if Buttons in kinds else "keyboard" if Keyboard in kinds else ""
        identity = Identity(detector.reads, controls=toured)
        return Opening(self._settings, identity, self._live, tuple(self._problems))

    def _open_world(self, camera: Camera, sink: Sink, controls: list[Controls]) -> World:
        if not self._in_real_time:
            return ClipWorld(camera, self._options.frame_cost)
        sensors = BoardSensors() if self._on_pi else list
        return self._closing(LiveWorld(camera, sink, controls, sensors, self._options.frame_cost))

    def _open_observers(self, guide: Guide) -> list[Observer]:
        observers: list[Observer] = [Printer()]
        if path := self._options.events:
            observers.append(EventWriter(self._stack.enter_context(path.open("w"))))
        if path := self._options.overlay:
            observers.append(self._closing(Overlay(path)))
        if self._in_real_time:
            observers.append(_Saver(self._file, guide))
        return observers

    @property
    def _in_real_time(self) -> bool:
        return self._live or self._options.audio_out is None

    @property
    def _on_pi(self) -> bool:
        return self._live and self._options.source == PI

    def _closing(self, thing: Closeable) -> Closeable:
        self._stack.callback(thing.close)
        return thing

    def _warn(self, problem: str, cause: str = "") -> None:
        """Print it now, and say it once the loop has started."""
        report(SigncrfError(cause + problem))
        self._problems.append(problem)

    @contextmanager
    def _failing_aloud(self, phrase: str) -> Iterator[None]:
        """The wearer cannot see the error message, so say that the device is stopping."""
        try:
            yield
        except Exception:
            if self._live and self._options.audio_out is None:
                speaker = Speaker(self._voice, Aplay(self._settings.sound_device))
                notice = Phrasing(self._language).fault(self._language.say(phrase))
                speaker.say(notice, self._settings, 0.0)
                speaker.close(0.0)
            raise


@dataclass
class _Saver(Observer):
    file: SettingsFile
    guide: Guide

    def changed(self, before: Settings, after: Settings) -> None:
        try:
            self.file.save(before, after)
        except (SigncrfError, OSError) as error:
            report(error)
            self.guide.notify(self.guide.language.say("not_saved"))
