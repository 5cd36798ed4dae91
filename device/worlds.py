"""Everything outside the loop: the clock, the camera, the controls, and time spent looking.

A live run and a run on a file's clock differ only in their world and their sound sink.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from typing import NamedTuple, Protocol

from signcrf.console import report
from signcrf.errors import SigncrfError

from .audio.sinks import Sink
from .camera.frames import Camera, Frame
from .controls.actions import Controls, Press
from .guidance.faults import Fault
from .vision.sightings import View

TICK_SECONDS = 0.02
SENSOR_SECONDS = 1.0
FAILURE_REPORT_SECONDS = 60.0


class Moment(NamedTuple):
    """One tick of the loop. `notices` name phrases that are to be said once, as faults."""

    now: float
    presses: Sequence[Press] = ()
    symptoms: Sequence[Fault] = ()
    sound_failed: bool = False
    notices: Sequence[str] = ()


class World(Protocol):
    def moments(self) -> Iterator[Moment]:
        """Ends when a clip does."""

    def frame(self, now: float) -> Frame | None: ...

    def start_look(self, look: Callable[[], View], now: float) -> None:
        """Only one look is ever under way, so a slow board lags by a frame, never a queue."""

    def finished_look(self, now: float) -> View | None: ...


class ClipWorld:
    """Runs as fast as it can, and repeatably. Each look takes `frame_cost` of the clip's time."""

    def __init__(
        self,
        camera: Camera,
        frame_cost: float = 0.0,
        presses: Callable[[float], Sequence[Press]] = lambda now: (),
    ) -> None:
        self._camera, self._frame_cost, self._presses = camera, frame_cost, presses
        self._look: Future[View] | None = None
        self._ready_at = 0.0

    def moments(self) -> Iterator[Moment]:
        for now in self._clock():
            if self._camera.ended(now):
                return
            yield self._moment(now)

    def frame(self, now: float) -> Frame | None:
        return self._camera.newest(now)

    def start_look(self, look: Callable[[], View], now: float) -> None:
        self._look, self._ready_at = self._submit(look), now + self._frame_cost

    def finished_look(self, now: float) -> View | None:
        if self._look is None or not self._look.done() or now < self._ready_at - 1e-6:
            return None
        look, self._look = self._look, None
        return look.result()

    def _clock(self) -> Iterator[float]:
        return (round(tick * TICK_SECONDS, 3) for tick in count())

    def _moment(self, now: float) -> Moment:
        return Moment(now, self._presses(now))

    def _submit(self, look: Callable[[], View]) -> Future[View]:
        done: Future[View] = Future()
        done.set_result(look())
        return done


class LiveWorld(ClipWorld):
    """Runs on the real clock. Looks happen on another thread, so buttons and speech never wait."""

    def __init__(
        self,
        camera: Camera,
        sink: Sink,
        controls: Sequence[Controls] = (),
        sensors: Callable[[], list[Fault]] = list,
        frame_cost: float = 0.0,
    ) -> None:
        super().__init__(camera, frame_cost)
        self._sink, self._controls, self._sensors = sink, controls, sensors
        self._worker = ThreadPoolExecutor(1)
        self._symptoms: list[Fault] = []
        self._sense_at = self._report_at = 0.0

    def close(self) -> None:
        self._worker.shutdown()

    def _clock(self) -> Iterator[float]:
        start = time.monotonic()
        while True:
            yield round(time.monotonic() - start, 3)
            time.sleep(TICK_SECONDS - (time.monotonic() - start) % TICK_SECONDS)

    def _moment(self, now: float) -> Moment:
        if now >= self._sense_at:
            self._symptoms, self._sense_at = self._sensors(), now + SENSOR_SECONDS
        failure = self._sink.failure()
        if failure and now >= self._report_at:
            report(SigncrfError(f"no sound ({failure}); still trying"))
            self._report_at = now + FAILURE_REPORT_SECONDS
        presses = [press for control in self._controls for press in control.poll()]
        return Moment(now, presses, self._symptoms, bool(failure))

    def _submit(self, look: Callable[[], View]) -> Future[View]:
        return self._worker.submit(look)
