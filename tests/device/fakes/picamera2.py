"""A strict stand-in for picamera2 0.3.38, with its signatures, its quirks and its failures.

FAKE_CAMERA names a folder whose files set the mood: `missing`, `busy`, `loose` (captures time
out), `stuck` (they block for ever), `bare` (no metadata) and `module2`.
"""

import os
import time
from pathlib import Path

import numpy as np

MODULE_3 = {
    "model": "imx708",
    "controls": ("AfMode", "AeExposureMode", "FrameDurationLimits", "ScalerCrop"),
    "modes": (
        ((1536, 864), 120.0, (768, 432, 3072, 1728)),
        ((2304, 1296), 56.0, (0, 0, 4608, 2592)),
        ((4608, 2592), 14.3, (0, 0, 4608, 2592)),
    ),
}
MODULE_2 = {
    "model": "imx219",
    "controls": ("AeExposureMode", "FrameDurationLimits", "ScalerCrop"),
    "modes": (
        ((640, 480), 206.0, (1000, 752, 1280, 960)),
        ((1640, 1232), 41.8, (0, 0, 3280, 2464)),
        ((1920, 1080), 47.5, (680, 692, 1920, 1080)),
        ((3280, 2464), 21.1, (0, 0, 3280, 2464)),
    ),
}
BYTE_ORDER = {"RGB888": [0, 1, 2], "BGR888": [2, 1, 0], "XBGR8888": [2, 1, 0, 0]}
SCENE_BGR = np.array([200, 120, 40], np.uint8)


def mood(name):
    return (Path(os.environ["FAKE_CAMERA"]) / name).exists()


class Picamera2:
    latest = None

    def __init__(self, camera_num=0):
        if mood("missing"):
            raise IndexError("list index out of range")
        if mood("busy"):
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self._module = MODULE_2 if mood("module2") else MODULE_3
        self.camera_properties = {"Model": self._module["model"]}
        self.camera_controls = dict.fromkeys(self._module["controls"], (0, 1, 0))
        self.started = self.closed = self.job_pending = False
        self.config, self.held, self.crop = None, 0, None
        Picamera2.latest = self

    @property
    def sensor_modes(self):
        if self.started:
            raise RuntimeError("Camera must be stopped before configuring")
        return [
            {"size": size, "fps": fps, "crop_limits": crop, "bit_depth": 10}
            for size, fps, crop in self._module["modes"]
        ]

    def create_video_configuration(
        self, main=(), *, buffer_count=6, controls=(), queue=True, sensor=()
    ):
        return {
            "main": {"format": "XBGR8888", "size": (1280, 720), **dict(main)},
            "buffer_count": buffer_count,
            "controls": dict(controls),
            "queue": queue,
            "sensor": dict(sensor),
        }

    def configure(self, camera_config):
        for name in camera_config["controls"].keys() - self.camera_controls:
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        wanted = camera_config["sensor"].get("output_size", camera_config["main"]["size"])
        self.crop = next(crop for size, _, crop in self._module["modes"] if size >= wanted)
        width, height = camera_config["main"]["size"]
        camera_config["main"]["size"] = width - width % 32, height
        self.config = camera_config

    def start(self):
        if self.config is None:
            raise RuntimeError("Camera has not been configured")
        self.started = True

    def capture_request(self, wait=None, signal_function=None, flush=None):
        assert self.started
        assert wait, "without a time limit a loose cable would block for ever"
        while mood("stuck"):
            time.sleep(1000)
        if mood("loose") or self.held >= self.config["buffer_count"]:
            self.job_pending = True
            raise TimeoutError
        time.sleep(0.005)
        self.held += 1
        return _Request(self)

    def cancel_all_and_flush(self):
        self.job_pending = False

    def stop(self):
        assert not self.job_pending, "stop() would queue behind the stuck capture"
        self.started = False

    def close(self):
        self.closed = True


class _Request:
    def __init__(self, camera):
        self._camera, self._released = camera, False

    def make_array(self, name):
        assert not self._released
        (width, height), order = (
            self._camera.config[name]["size"],
            self._camera.config[name]["format"],
        )
        row = np.tile(SCENE_BGR[BYTE_ORDER[order]], (width + 16, 1))
        return np.tile(row, (height, 1, 1))[:, :width]

    def get_metadata(self):
        assert not self._released
        return {} if mood("bare") else {"ScalerCrop": self._camera.crop, "ExposureTime": 9000}

    def release(self):
        if self._released:
            raise RuntimeError("CompletedRequest: lock now has negative ref_count")
        self._released = True
        self._camera.held -= 1
