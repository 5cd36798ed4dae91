import multiprocessing
import time
from contextlib import closing

import pytest

from device.camera.pi import PiCamera
from device.camera.process import STALLED_SECONDS, CameraProcess
from signcrf.errors import SigncrfError


def next_frame(camera, now):
    deadline = time.monotonic() + 60
    while (frame := camera.newest(now)) is None:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return frame


def opened():
    """A camera and its child process."""
    others = set(multiprocessing.active_children())
    camera = CameraProcess(PiCamera)
    [child] = set(multiprocessing.active_children()) - others
    return camera, child


def test_frames_cross_from_the_child_and_nothing_is_left_running(moods):
    camera, child = opened()
    with closing(camera):
        first, second = next_frame(camera, 100.0), next_frame(camera, 200.0)
    assert first.image[-1, -1].tolist() == [200, 120, 40]
    assert first.time <= 100 < second.time <= 200
    child.join(30)
    assert not child.is_alive()


def test_the_childs_error_reaches_the_parent(moods):
    (moods / "missing").touch()
    with pytest.raises(SigncrfError, match="camera is missing"):
        CameraProcess(PiCamera)


@pytest.mark.parametrize("mood", ["stuck", "loose"])
def test_a_failed_camera_never_blocks_the_loop_and_is_replaced(moods, mood):
    camera, child = opened()
    with closing(camera):
        (moods / mood).touch()
        quiet_polls = 0
        while quiet_polls < 40:
            quiet_polls = quiet_polls + 1 if camera.newest(0.0) is None else 0
            time.sleep(0.005)
        later = 0.0
        while child.is_alive():
            later += STALLED_SECONDS + 1
            camera.newest(later)
            child.join(0.5)
        (moods / mood).unlink()
        camera.newest(later + 100)
        assert next_frame(camera, later + 100).image.shape == (1296, 2304, 3)
