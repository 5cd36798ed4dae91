import sys

import pytest

from device.camera.pi import PiCamera
from signcrf.errors import SigncrfError


def fake():
    return sys.modules["picamera2"].Picamera2.latest


def first_frame(camera):
    camera.wait()
    return camera.fetch()


def test_module_3_gives_its_whole_view_in_opencv_colours(moods):
    image, fov = first_frame(PiCamera())
    assert image.shape == (1296, 2304, 3)
    assert image[0, 0].tolist() == [200, 120, 40]
    assert fov == pytest.approx(66)
    assert fake().config["controls"].keys() == {"AfMode", "AeExposureMode", "FrameDurationLimits"}
    assert not fake().config["queue"]


def test_module_2_is_not_asked_to_focus_nor_left_in_a_cropping_mode(moods):
    (moods / "module2").touch()
    image, fov = first_frame(PiCamera())
    assert image.shape == (1232, 1632, 3)
    assert fov == pytest.approx(62.2)


def test_the_field_of_view_follows_the_crop_and_survives_missing_metadata(moods):
    camera = PiCamera(lens_fov=102)
    fake().crop = (1152, 648, 2304, 1296)
    assert first_frame(camera)[1] == pytest.approx(63.4, abs=0.1)
    (moods / "bare").touch()
    assert first_frame(camera)[1] == pytest.approx(102)


def test_every_request_is_released(moods):
    camera = PiCamera()
    for _ in range(10):
        camera.wait()
    camera.close()
    assert fake().held == 0
    assert fake().closed


def test_a_loose_cable_is_named_and_does_not_block_closing(moods):
    camera = PiCamera()
    (moods / "loose").touch()
    with pytest.raises(SigncrfError, match="cable"):
        camera.wait()
    camera.close()
    assert fake().closed


@pytest.mark.parametrize("mood", ["missing", "busy"])
def test_an_unavailable_camera_is_named(moods, mood):
    (moods / mood).touch()
    with pytest.raises(SigncrfError, match="missing, or another program"):
        PiCamera()


def test_without_picamera2_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(SigncrfError, match="python3-picamera2"):
        PiCamera()
