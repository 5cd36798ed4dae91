import cv2
import numpy as np
import pytest

from device.camera.frames import Frame
from device.simulation.walker import noisy, smeared
from device.vision.geometry import Lens
from device.vision.glances import glance_at
from signcrf.signs import Box
from tests.device.fakes.stage import FOV, HEIGHT, WIDTH, backdrop

LENS = Lens(WIDTH, HEIGHT, FOV)


def turned(degrees, zoom=1.0, seed=0):
    """The backdrop as a panorama, seen after a turn to the right."""
    seen = LENS.direction(*np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))) / zoom + degrees
    xs, ys = 1.5 * WIDTH + 8 * seen.real, HEIGHT / 2 + 8 * seen.imag
    return cv2.remap(backdrop(seed), xs.astype("f4"), ys.astype("f4"), cv2.INTER_LINEAR)


def glance(*images):
    latest = None
    for time, image in enumerate(images):
        latest = glance_at(Frame(noisy(image, time), time, FOV), latest)
    return latest


@pytest.mark.parametrize("step", [0, 2, -7, 13])
def test_turns_are_followed_up_to_a_hundred_degrees_a_second(step):
    pose = glance(*(turned(step * n) for n in range(4))).pose
    assert pose.breaks == 0
    assert pose.shift == pytest.approx(-3 * step, abs=0.7)


def test_walking_shows_as_zoom():
    pose = glance(*(turned(0, 1.04**n) for n in range(6))).pose
    assert pose.growth.real == pytest.approx(5 * np.log(1.04), abs=0.03)


def test_a_passer_by_is_not_a_turn():
    frames = [turned(0) for _ in range(4)]
    for n, frame in enumerate(frames):
        frame[:, 30 * n : 30 * n + 200] = backdrop(1)[:, :200]
    assert glance(*frames).pose.shift == pytest.approx(0, abs=0.5)


def test_another_scene_or_another_size_is_a_break():
    assert glance(turned(0), turned(0, seed=1)).pose.breaks == 1
    assert glance(turned(0), turned(0)[:, :300]).pose.breaks == 1


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2)])
def test_odd_frames_do_no_harm(shape):
    assert glance(*[np.zeros((*shape, 3), np.uint8)] * 2).pose.breaks == 0


def test_noise_is_no_change_but_a_small_new_sign_is():
    before, signed = glance(turned(0)), turned(0)
    signed[100:110, 100:130] = 255
    assert not glance(turned(0), turned(0)).differs_from(before)
    assert glance(signed).differs_from(before)


def test_blur_lowers_sharpness():
    assert (
        glance(smeared(turned(0), np.array([20, 0]))).sharpness < 0.6 * glance(turned(0)).sharpness
    )


def test_covered_dark_and_usable_frames_are_told_apart():
    finger = (
        np.linspace((10, 20, 90), (30, 50, 160), WIDTH).astype(np.uint8)[None].repeat(HEIGHT, 0)
    )
    images = turned(0), turned(0) // 10, turned(0) * 0, finger
    states = [(each.dark, each.blank) for each in map(glance, images)]
    assert states == [(False, False), (True, False), (True, True), (False, True)]


def test_a_box_survives_becoming_angles():
    assert LENS.box(LENS.spot(Box(500, 40, 60, 20))) == pytest.approx((500, 40, 60, 20), abs=1)
