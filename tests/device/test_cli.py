"""The command, with the shipped models and the real voice."""

import json
import os
import pty
import signal
import subprocess
import sys
import wave
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.walks import clips
from benchmarks.walks.harness import walk
from device.audio.mixing import SAMPLE_RATE
from device.camera.clips import Video
from device.cli import app
from device.simulation.boards import Board
from device.simulation.corridor import RenderedCamera, Route
from signcrf.detector import Detector

COMMAND = [sys.executable, "-c", "from signcrf_device.cli import main; main()"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, state):
    """Work in an empty folder, with a sound device that does not exist."""
    monkeypatch.chdir(tmp_path)
    state.mkdir()
    (state / "settings.toml").write_text('sound_device = "unplugged"\n')


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "-my walk; $(x).mp4"
    boards = Board("PHARMACY", -1.7, 6, 0.2, turn=0), Board("BAKERY", 1.7, 6, 0.2, turn=0)
    camera = RenderedCamera(Route(boards, 9, 3.0), size=(640, 360))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (640, 360))
    for frame in range(15):
        writer.write(camera.newest(frame / 10).image)
    writer.release()
    return path


def invoke(*arguments):
    result = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def replay(source, *arguments):
    invoke(
        "run", "--source", source, "--events", "said.jsonl", "--audio-out", "heard.wav", *arguments
    )
    return [json.loads(line) for line in Path("said.jsonl").read_text().splitlines()]


def loudness(path, start=0.0, duration=1e4):
    """Of the left ear and the right."""
    with wave.open(str(path)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
    return sound[round(start * SAMPLE_RATE) : round((start + duration) * SAMPLE_RATE)].std(axis=0)


def test_a_video_gives_events_sound_an_overlay_and_a_recording_that_replays(video):
    [event] = replay(video, "--find", "chemist", "--overlay", "seen.mp4", "--record", "walk")
    assert event.keys() == {"event", "t", "duration", "kind", "text", "bearing"}
    assert (event["event"], event["kind"], event["text"]) == ("say", "found", "Pharmacy, left")
    assert -22 < event["bearing"] < -12
    left, right = loudness("heard.wav", event["t"], event["duration"])
    assert left > 2 * right > 200
    assert not loudness("heard.wav", 0, event["t"] - 0.01).any()
    assert cv2.VideoCapture("seen.mp4").get(cv2.CAP_PROP_FRAME_COUNT) >= 13
    heard = Path("heard.wav").read_bytes()
    assert replay("walk") == [event]
    assert Path("heard.wav").read_bytes() == heard


def test_without_a_sound_device_a_clip_is_printed_and_the_cause_named():
    writer = cv2.VideoWriter("dark.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 48))
    writer.write(np.zeros((48, 64, 3), np.uint8))
    writer.release()
    assert "no sound device" in invoke("run", "--source", "dark.mp4").stderr


def test_a_bad_setting_is_named_aloud_and_in_print_and_the_run_goes_on(video, state):
    (state / "settings.toml").write_text('volume = 99\nvoice = "gone.onnx"\nfind = "lift"\n')
    result = invoke("run", "--source", video, "--audio-out", "heard.wav", "--events", "said.jsonl")
    assert "Setting volume cannot be 99" in result.stderr
    assert "chosen voice is not working" in result.stderr
    event = json.loads(Path("said.jsonl").read_text().splitlines()[0])
    assert event["kind"] == "fault"
    assert "volume" in event["text"]
    assert "bearing" not in event


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--source gone.mp4", "gone.mp4: no such video or folder"),
        ("--source notes.txt", "notes.txt: not a readable video"),
        ("--source 999", "webcam 999 is missing"),
        ("--source a.png --model notes.txt", "notes.txt"),
        ("--source notes.txt --events ./notes.txt", "would be overwritten"),
        ("--source notes.txt --audio-out gone/a.wav", "folder does not exist"),
        ("--source notes.txt --record .", "needs an empty folder"),
        ("--source a.png --model paper --find exit", "needs a model that reads"),
        ("--voice siri", "no voice called siri"),
        ("--fov nan", "--fov must be"),
        ("--frame-cost -1", "--frame-cost must be"),
        ("--find ???", "needs a word or a number"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(arguments, cause):
    for name in ("notes.txt", "old.wav"):
        Path(name).write_text("precious")
    cv2.imwrite("a.png", np.zeros((8, 8, 3), np.uint8))
    command = [*COMMAND, "run", "--audio-out", "old.wav", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert cause in line
    assert Path("notes.txt").read_text() == Path("old.wav").read_text() == "precious"


def test_the_demo_reads_its_street_and_says_where_the_sound_is(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    printed = invoke("demo").stdout
    assert "Pharmacy, left" in printed
    assert "Footpath closed, ahead" in printed
    assert "Sale" not in printed
    assert "Station, " not in printed
    assert loudness(printed.split()[-1]).min() > 100


@pytest.mark.slow
def test_the_demo_speaks_with_the_paper_model():
    assert "Sign, " in invoke("demo", "--model", "paper", "--audio-out", "heard.wav").stdout


def test_a_live_run_greets_obeys_keys_remembers_and_says_goodbye(state, tmp_path):
    (state / "settings.toml").write_text('sound_device = "null"\n')
    typist, terminal = pty.openpty()
    fakes = {"PYTHONPATH": str(Path(__file__).parent / "fakes"), "FAKE_CAMERA": str(tmp_path)}
    environment = os.environ | fakes | {"GPIOZERO_PIN_FACTORY": "mock"}
    with subprocess.Popen(
        [*COMMAND, "run"], stdin=terminal, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            assert process.stdout.readline().endswith("Ready\n")
            os.write(typist, b"214\n")
            assert any(line.endswith("Finding 214\n") for line in process.stdout)
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.stdout.read().endswith("Shutting down\n")
    os.close(typist)
    os.close(terminal)
    assert process.returncode == 0
    assert 'find = "214"' in (state / "settings.toml").read_text()


def test_footpath_closed_is_said_once_and_is_in_the_sound(data):
    [event] = [each for each in replay(data / clips.FOOTPATH) if "ootpath" in each["text"]]
    assert "footpath closed" in event["text"].lower()
    assert loudness("heard.wav", event["t"], event["duration"]).max() > 500


def test_the_paper_model_announces_the_footpath_board(data):
    result = walk(Video(data / clips.FOOTPATH, 66), Detector.load("paper"))
    assert clips.points_at_the_board(result)
