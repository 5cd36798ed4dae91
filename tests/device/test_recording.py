import json
from contextlib import closing

import numpy as np
import pytest

from benchmarks.walks.harness import ENGLISH, Walk
from device.app import App
from device.audio.sinks import WavFile
from device.audio.speaker import Speaker
from device.controls.actions import Action
from device.guidance.faults import Fault
from device.guidance.guide import Guide
from device.recording import JOURNAL, Opening, Recorder, Replay
from device.settings import Settings
from device.simulation.corridor import RenderedCamera
from device.simulation.street import STREET
from device.vision.lookout import Lookout
from device.worlds import ClipWorld, LiveWorld
from signcrf.errors import SigncrfError
from tests.device.fakes.stage import Hum, Stage


def run(world, detector, sink, opening):
    result, guide = Walk(), Guide(opening.settings, ENGLISH, opening.identity)
    App(world, Lookout(detector), guide, Speaker(Hum(), sink), [result]).run()
    return result


@pytest.fixture
def recorded(tmp_path):
    stage = Stage(lambda now: [], 1)
    with closing(Recorder(ClipWorld(stage), tmp_path / "walk", Opening())) as world:
        run(world, stage, WavFile(tmp_path / "heard.wav"), Opening())
    return tmp_path / "walk"


def test_a_live_run_with_its_jitter_presses_and_faults_replays_exactly(tmp_path, detector):
    class Impatient:
        """Presses two keys, and soon ends the walk."""

        polls = 0

        def poll(self):
            self.polls += 1
            camera.walker.speed = np.inf if self.polls > 90 else 1.2
            return {50: [Action.LOUDER], 60: [Action.REPEAT]}.get(self.polls, [])

    camera, sink = RenderedCamera(STREET, size=(640, 360)), WavFile(tmp_path / "live.wav")
    opening = Opening(Settings(volume=3, recent=("exit",)))
    with (
        closing(LiveWorld(camera, sink, [Impatient()], lambda: [Fault.HOT])) as live,
        closing(Recorder(live, tmp_path / "walk", opening)) as world,
    ):
        heard = run(world, detector, sink, opening)
    replay = Replay(tmp_path / "walk")
    again = run(replay, detector, WavFile(tmp_path / "again.wav"), replay.opening)
    assert {"Too hot", "Volume 4"} <= set(heard.texts)
    assert again.speeches == heard.speeches
    assert (tmp_path / "again.wav").read_bytes() == (tmp_path / "live.wav").read_bytes()


def test_a_journal_cut_short_by_a_power_cut_replays_as_far_as_it_goes(recorded):
    journal = recorded / JOURNAL
    journal.write_bytes(journal.read_bytes()[:-4])
    assert len(list(Replay(recorded).moments())) == 49


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (0, json.dumps({"version": 2}), "format 1"),
        (0, json.dumps({"version": 1}), "line 1 is damaged"),
        (3, "{", "line 4 is damaged"),
        (3, "{}", "line 4 is damaged"),
        (3, json.dumps({"now": 1, "frame": {"number": "../x"}}), "line 4 is damaged"),
    ],
)
def test_a_damaged_or_newer_recording_is_named(recorded, number, line, message):
    lines = (recorded / JOURNAL).read_text().splitlines()
    lines[number] = line
    (recorded / JOURNAL).write_text("\n".join(lines) + "\n")
    with pytest.raises(SigncrfError, match=message):
        list(Replay(recorded).moments())


def test_when_the_disk_fails_the_walk_goes_on_and_the_wearer_is_told(tmp_path, capsys):
    stage = Stage(lambda now: [], 3)
    with closing(Recorder(ClipWorld(stage), tmp_path / "walk", Opening())) as world:
        (tmp_path / "walk/000003.jpg").mkdir()
        result = run(world, stage, WavFile(tmp_path / "heard.wav"), Opening())
    assert result.texts == ["Recording stopped"]
    assert "recording stopped" in capsys.readouterr().err
