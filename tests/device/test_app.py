"""The whole loop, with a painted scene in place of a camera and a model."""

import threading
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.walks.harness import ENGLISH, Walk, walk
from device.app import App
from device.audio.sinks import WavFile
from device.audio.speaker import Speaker
from device.controls.actions import Action
from device.guidance.answers import Identity
from device.guidance.guide import Guide
from device.settings import Settings
from device.simulation.walker import smeared
from device.vision.lookout import Lookout
from device.worlds import LiveWorld
from tests.device.fakes.stage import Hum, Painted, Stage

BAKERY = Painted("BAKERY")


def run(stage, **options):
    return walk(stage, stage, voice=Hum(), **options)


def at(times):
    return lambda now: [press for time, press in times.items() if now == time]


def drifting(now):
    return 12 * now


def test_a_sign_is_said_promptly_and_once():
    result = run(Stage(lambda now: [BAKERY], 10))
    assert result.texts == ["Bakery, left"]
    assert result.speeches[0].start < 0.5


def test_an_unchanged_view_is_rarely_looked_at_but_a_new_sign_is_noticed():
    stage = Stage(lambda now: [BAKERY] if now > 20 else [], 23)
    assert run(stage).texts == ["Bakery, left"]
    assert len([time for time, _ in stage.looks if time <= 20]) <= 6


def test_standing_still_and_asking_earn_a_thorough_look_and_walking_does_not():
    standing, walking, asking = (
        Stage(lambda now: [], 6, pan) for pan in (lambda now: 0, drifting, drifting)
    )
    run(standing)
    run(walking)
    assert run(asking, presses=at({3.0: Action.READ_ALL})).texts == ["No signs seen"]
    assert [any(thorough for _, thorough in s.looks) for s in (standing, walking, asking)] == [
        True,
        False,
        True,
    ]


def test_blurred_frames_are_passed_over_but_lasting_blur_is_not():
    def blurred(now):
        return now > 6 or now % 1 > 0.75

    def effect(image, now):
        return smeared(image, np.array([25, 0])) if blurred(now) else image

    stage = Stage(lambda now: [], 9, drifting, effect)
    run(stage)
    assert not any(blurred(time) for time, _ in stage.looks if time < 6)
    assert sum(time > 6 for time, _ in stage.looks) >= 4


def test_a_slow_board_reads_a_number_twice_in_the_one_look_that_it_gets():
    stage = Stage(lambda now: [Painted("214", 300)] if 1.7 < now < 2.3 else [], 5, drifting)
    assert run(stage, frame_cost=1).texts == ["214, ahead"]
    assert stage.readings == ["214", "214"]


def test_a_number_in_one_frame_alone_is_never_spoken():
    stage = Stage(lambda now: [Painted("214", 300)] if 1.99 < now < 2.3 else [], 5, drifting)
    assert run(stage, frame_cost=1).texts == []
    assert stage.readings == ["214"]


@pytest.mark.parametrize("cost", [0.8, 3.0])
def test_a_slow_board_lags_by_one_frame_and_still_speaks(cost):
    stage = Stage(lambda now: [Painted("214", 300)], 10, drifting)
    result = run(stage, frame_cost=cost)
    assert result.texts == ["214, ahead"]
    assert result.speeches[0].start == pytest.approx(2 * cost, abs=0.1)
    assert all(b - a == pytest.approx(cost, abs=0.05) for (a, _), (b, _) in pairwise(stage.looks))


def test_a_slow_board_corrects_for_a_turn_made_while_it_was_looking():
    stage = Stage(lambda now: [Painted("214", 150)], 6, lambda now: -300 * np.clip(now - 2.5, 0, 1))
    assert run(stage, frame_cost=2).texts == ["214, right"]


def test_looking_away_and_back_does_not_repeat_a_sign():
    stage = Stage(
        lambda now: [Painted("EXIT")],
        14,
        lambda now: np.interp(now, [2, 4, 9, 11], [0, 600, 600, 0]),
    )
    assert run(stage).texts == ["Exit, left"]


def test_mute_cuts_speech_on_the_same_tick():
    [speech] = run(Stage(lambda now: [BAKERY]), presses=at({0.5: Action.MUTE})).speeches
    assert (speech.end, speech.whole) == (pytest.approx(0.5), False)


@pytest.mark.parametrize(
    ("effect", "fault"),
    [
        (lambda image: image * 0, "covered"),
        (lambda image: image // 10, "dark"),
        (lambda image: None, "camera"),
    ],
)
def test_faults_of_sight_are_spoken_and_so_is_their_end(effect, fault):
    stage = Stage(
        lambda now: [], 12, effect=lambda image, now: effect(image) if 1 < now < 8 else image
    )
    result = run(stage)
    assert result.texts == [ENGLISH.say(fault), ENGLISH.say(f"{fault}_cleared")]
    assert result.speeches[0].start < 3.5


def test_live_buttons_are_answered_while_a_look_is_stuck(tmp_path):
    release, looking = threading.Event(), threading.Event()

    class Stuck(Stage):
        def locate(self, image, *, thorough=False):
            looking.set()
            assert release.wait(60)
            return []

    class ShutDown:
        def poll(self):
            if not looking.is_set():
                return []
            looking.clear()
            return [Action.SHUT_DOWN]

    stage, sink, result = Stuck(lambda now: [], 60), WavFile(tmp_path / "heard.wav"), Walk()
    guide = Guide(Settings(), ENGLISH, Identity())
    with closing(LiveWorld(stage, sink, [ShutDown()])) as world:
        App(world, Lookout(stage), guide, Speaker(Hum(), sink), [result]).run()
        release.set()
    assert result.texts == ["Shutting down"]
    assert result.speeches[0].whole
